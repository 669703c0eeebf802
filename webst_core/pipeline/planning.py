"""From the examples to their queries, and from those to snippets."""

from collections.abc import Iterable, Mapping

from webst_core.corpus.corpus import Corpus
from webst_core.events import Emit, ignore
from webst_core.queries.people import people_named
from webst_core.queries.plan import (
    Budget,
    ClassEdits,
    Plan,
    Planner,
    Wording,
    share_out,
    without_words,
)
from webst_core.recipes.common_options import QUERIES_PER_CLASS
from webst_core.recipes.option import Stage
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.settings import Settings, recipe_for
from webst_core.sources.fetching import Fetch
from webst_core.sources.pool import Pool
from webst_core.sources.source import Sources
from webst_core.text.tokens import terms_of

_QUERIES_WITHOUT_A_SOURCE = 10


def fetch_snippets(
    examples: Corpus,
    settings: Settings,
    sources: Sources | None,
    emit: Emit = ignore,
    released: Iterable[str] = (),
    recipe: Recipe | None = None,
) -> tuple[Pool, list[str]]:
    """With the names that were held back. Whoever names a source has approved it."""
    if sources is None:
        return Pool(), []
    plan = plan_queries(examples, settings, sources, released=released, recipe=recipe)
    return Fetch(plan.queries, sources, emit).run(), plan.held_back


def plan_queries(
    examples: Corpus,
    settings: Settings,
    sources: Sources | None,
    edits: Mapping[str, ClassEdits] | None = None,
    struck: Iterable[str] = (),
    released: Iterable[str] = (),
    recipe: Recipe | None = None,
) -> Plan:
    """`recipe` replaces the one that the settings name, as for another tuning."""
    recipe = recipe or recipe_for(settings)
    planner = recipe.planner(examples, budget_for(settings, sources), settings.up_to(Stage.QUERIES))
    names = people_named(examples) if sources and sources.remote else frozenset()
    held_back = names.difference(terms_of(" ".join(released), examples.language))
    wanted = recipe.snippets_wanted(settings, len(examples.classes))
    return plan_with(planner, examples.classes, wanted, edits or {}, frozenset(struck), held_back)


def budget_for(settings: Settings, sources: Sources | None) -> Budget:
    """One plan serves all the sources, so it suits the strictest."""
    limits = [source.capabilities for source in sources.each] if sources else []
    allowed = min((each.queries_per_class for each in limits), default=_QUERIES_WITHOUT_A_SOURCE)
    return Budget(settings[QUERIES_PER_CLASS] or allowed, any(each.every_word for each in limits))


def plan_with(
    planner: Planner,
    labels: Iterable[str],
    snippets: int,
    edits: Mapping[str, ClassEdits],
    struck: frozenset[str],
    held_back: frozenset[str],
) -> Plan:
    """A struck word is in no query. A name that is held back is only in those that were typed."""
    classes = {}
    for label in labels:
        edited = edits.get(label, ClassEdits())
        added = [word for word in edited.added if word not in struck]
        plan = planner.plan_class(label, Wording(added, struck))
        if names := [w.word for w in plan.words if w.word in held_back and w.origin != "user"]:
            plan = planner.plan_class(label, Wording(added, struck, held_back))
        queries = plan.queries if edited.queries is None else without_words(edited.queries, struck)
        classes[label] = plan.changed(queries=share_out(queries, snippets), held_back=names)
    return Plan(classes=classes)
