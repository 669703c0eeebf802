"""A recipe pairs a query planner with a trainer."""

from collections.abc import Callable
from dataclasses import dataclass

from webst_core.corpus.corpus import Corpus
from webst_core.learning import auto, paper
from webst_core.learning.loop import Materials, Trainer
from webst_core.queries.auto import AutoPlanner
from webst_core.queries.paper import PaperPlanner
from webst_core.queries.plan import Budget, Planner
from webst_core.settings import RecipeName


@dataclass(frozen=True)
class Recipe:
    planner: Callable[[Corpus, Budget], Planner]
    trainer: Callable[[Materials], Trainer]
    snippets_per_class: int
    iterations: int


RECIPES: dict[RecipeName, Recipe] = {
    "auto": Recipe(AutoPlanner, auto.AutoTrainer, 150, auto.DEFAULT_ITERATIONS),
    "paper": Recipe(PaperPlanner, paper.PaperTrainer, 1000, paper.DEFAULT_ITERATIONS),
}
