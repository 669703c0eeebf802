"""A recipe pairs a query planner with a trainer."""

from collections.abc import Callable
from dataclasses import dataclass

from webst_core.corpus.corpus import Corpus
from webst_core.learning.loop import Trainer
from webst_core.learning.paper import PaperTrainer
from webst_core.queries import paper
from webst_core.queries.plan import ClassEdits, ClassPlan
from webst_core.queries.word_statistics import WordStatistics
from webst_core.settings import RecipeName, Settings
from webst_core.text.batch import Batch


@dataclass(frozen=True)
class Recipe:
    plan_class: Callable[[WordStatistics, int, ClassEdits, int], ClassPlan]
    trainer: Callable[[Corpus, Batch, Settings], Trainer]
    snippets_per_class: int


RECIPES: dict[RecipeName, Recipe] = {
    "paper": Recipe(paper.plan_class, PaperTrainer, snippets_per_class=1000),
}
