"""The default recipe for topics: ridge regression on words and embeddings, behind a guard."""

from typing import TYPE_CHECKING

from webst_core.recipes.auto.modes import check_modes
from webst_core.recipes.auto.options import (
    ABSTAIN,
    COMPACT,
    EVERYTHING_ELSE,
    GUARD,
    NAMES,
    OWN_TEXTS,
    TEACHER,
    TEACHER_TEXTS,
    THOROUGH,
)
from webst_core.recipes.auto.tuning import Tuning
from webst_core.recipes.common_options import ENCODER, LOOK_UP, SNIPPETS_PER_CLASS, TARGET_FIRST
from webst_core.recipes.recipe import Recipe

if TYPE_CHECKING:
    from webst_core.corpus.corpus import Corpus
    from webst_core.learning.trainer import Trainer, TrainingData
    from webst_core.queries.plan import Budget, Planner
    from webst_core.recipes.settings import Settings


class AutoRecipe(Recipe):
    name, title, learner = "auto", "Automatic", "ridge"
    options = (
        ENCODER,
        NAMES,
        OWN_TEXTS,
        GUARD,
        COMPACT,
        LOOK_UP,
        TARGET_FIRST,
        THOROUGH,
        ABSTAIN,
        EVERYTHING_ELSE,
        TEACHER,
        TEACHER_TEXTS,
    )
    usual_m = "a fifth"

    def __init__(self, tuning: Tuning | None = None) -> None:
        self.tuning = tuning or Tuning()

    def planner(self, examples: Corpus, budget: Budget, settings: Settings) -> Planner:
        from webst_core.recipes.auto.planner import AutoPlanner

        return AutoPlanner(examples, budget, self.tuning.queries)

    def trainer(self, data: TrainingData, settings: Settings) -> Trainer:
        from webst_core.recipes.auto.compact import CompactTrainer
        from webst_core.recipes.auto.trainer import AutoTrainer

        trainer = AutoTrainer(data, settings, self.tuning)
        if settings[COMPACT] and trainer.encoder:  # without one, the model is compact already
            return CompactTrainer(trainer, trainer.encoder, self.tuning.compact)
        return trainer if settings[GUARD] else trainer.unguarded()

    def takes_several_labels(self, settings: Settings) -> bool:
        return True

    def snippets_wanted(self, settings: Settings, classes: int) -> int:
        usual = super().snippets_wanted(settings, classes)
        if settings[COMPACT] and settings[SNIPPETS_PER_CLASS] is None:
            return max(usual, self.tuning.compact.snippets // classes)
        return usual

    def check(self, corpus: Corpus, settings: Settings) -> None:
        check_modes(corpus, settings)

    def usable(self, corpus: Corpus, settings: Settings) -> tuple[Corpus, list[str]]:
        if not settings[OWN_TEXTS] and corpus.documents:
            corpus = corpus.changed(unlabelled=())
        return (corpus if settings[NAMES] else corpus.without_names()), []
