"""A recipe pairs a query planner with a trainer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from webst_core.corpus.corpus import Corpus
from webst_core.learning import auto, paper
from webst_core.learning.loop import Materials, Trainer
from webst_core.learning.style import StyleTrainer
from webst_core.queries.auto import AutoPlanner
from webst_core.queries.paper import PaperPlanner
from webst_core.queries.plan import Budget, Planner
from webst_core.settings import Kind, RecipeName, Settings


@dataclass(frozen=True)
class Recipe:
    planner: Callable[[Corpus, Budget], Planner]
    trainer: Callable[[Materials], Trainer]
    snippets_per_class: int
    iterations: int


_AUTO = Recipe(AutoPlanner, auto.AutoTrainer, 150, auto.DEFAULT_ITERATIONS)
_PAPER = Recipe(PaperPlanner, paper.PaperTrainer, 1000, paper.DEFAULT_ITERATIONS)
_RECIPES: dict[tuple[RecipeName, Kind], Recipe] = {
    ("auto", "topic"): _AUTO,
    ("auto", "authorship"): replace(_AUTO, trainer=StyleTrainer),
    ("paper", "topic"): _PAPER,
    ("paper", "authorship"): replace(_PAPER, planner=partial(PaperPlanner, keep_stop_words=True)),
}


def recipe_for(settings: Settings) -> Recipe:
    return _RECIPES[settings.recipe, settings.kind]


def snippets_wanted(settings: Settings) -> int:
    """For each class."""
    recipe = recipe_for(settings)
    pools = (settings.iterations or recipe.iterations) if settings.effective().fresh_pools else 1
    return pools * (settings.snippets_per_class or recipe.snippets_per_class)
