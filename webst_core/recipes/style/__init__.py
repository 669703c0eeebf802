"""The default recipe for authorship. It searches as the one for topics does."""

from typing import TYPE_CHECKING

from webst_core.errors import InputError
from webst_core.recipes.auto.options import GUARD, NAMES
from webst_core.recipes.recipe import AUTHORSHIP, Recipe
from webst_core.recipes.style.tuning import Tuning

if TYPE_CHECKING:
    from webst_core.corpus.corpus import Corpus
    from webst_core.learning.trainer import Trainer, TrainingData
    from webst_core.queries.plan import Budget, Planner
    from webst_core.recipes.settings import Settings


class StyleRecipe(Recipe):
    name, title, kind, learner = "auto", "Automatic", AUTHORSHIP, "style"
    options = (NAMES, GUARD)
    usual_m = "a fifth"
    most_examples = 3000  # its learner compares every pair

    def __init__(self, tuning: Tuning | None = None) -> None:
        self.tuning = tuning or Tuning()

    def planner(self, examples: Corpus, budget: Budget, settings: Settings) -> Planner:
        from webst_core.recipes.auto.planner import AutoPlanner

        return AutoPlanner(examples, budget, self.tuning.queries)

    def trainer(self, data: TrainingData, settings: Settings) -> Trainer:
        from webst_core.recipes.style.trainer import StyleTrainer

        trainer = StyleTrainer(data, settings, self.tuning)
        return trainer if settings[GUARD] else trainer.unguarded()

    def usable(self, corpus: Corpus, settings: Settings) -> tuple[Corpus, list[str]]:
        if not settings[NAMES]:
            corpus = corpus.without_names()
        if missing := sorted(corpus.descriptions.keys() - set(corpus.labels)):
            raise InputError(f"“{missing[0]}” has no example, and a style cannot be described.")
        notes = ["Unlabelled texts are not used for authorship."] if corpus.unlabelled else []
        return corpus.changed(unlabelled=()), notes
