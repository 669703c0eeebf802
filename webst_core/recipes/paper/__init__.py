"""The published method. It has no tuning: every constant is the papers'."""

from typing import TYPE_CHECKING, Any

from webst_core.recipes.common_options import ITERATIONS, SNIPPETS_PER_CLASS
from webst_core.recipes.option import Option
from webst_core.recipes.paper.options import FEATURES, FRESH_POOLS, INFORMATION_GAIN, LEARNER
from webst_core.recipes.recipe import Kind, Recipe

if TYPE_CHECKING:
    from webst_core.corpus.corpus import Corpus
    from webst_core.learning.trainer import Trainer, TrainingData
    from webst_core.queries.plan import Budget, Planner
    from webst_core.recipes.settings import Settings


class PaperRecipe(Recipe):
    name, title = "paper", "Published method"
    options = (LEARNER, FEATURES, INFORMATION_GAIN, FRESH_POOLS)
    has_calibrated_confidence = False
    always_chooses = True

    def __init__(self, kind: Kind, usual_features: str, searches_stop_words: bool = False) -> None:
        self.kind = kind
        self._usual_features, self._searches_stop_words = usual_features, searches_stop_words

    def planner(self, examples: Corpus, budget: Budget, settings: Settings) -> Planner:
        from webst_core.recipes.paper.planner import PaperPlanner

        return PaperPlanner(examples, budget, self._searches_stop_words)

    def trainer(self, data: TrainingData, settings: Settings) -> Trainer:
        from webst_core.recipes.paper.trainer import PaperTrainer

        return PaperTrainer(data, settings)

    def defaults(self) -> dict[Option[Any], Any]:
        return {
            ITERATIONS: 3,
            SNIPPETS_PER_CLASS: 1000,
            LEARNER: "nb",
            FEATURES: self._usual_features,
        }

    def usable(self, corpus: Corpus, settings: Settings) -> tuple[Corpus, list[str]]:
        if not (corpus.descriptions or corpus.unlabelled):
            return corpus, []
        note = "The published recipe uses neither descriptions nor unlabelled texts."
        return corpus.changed(descriptions={}, unlabelled=()), [note]

    def snippets_wanted(self, settings: Settings, classes: int) -> int:
        pools = settings.or_default(ITERATIONS) if settings[FRESH_POOLS] else 1
        return pools * super().snippets_wanted(settings, classes)
