"""From the examples to their queries, and from those to snippets."""

from collections.abc import Collection, Iterable, Mapping

from webst_core.corpus.corpus import Corpus
from webst_core.corpus.splits import Split
from webst_core.errors import InputError
from webst_core.events import Emit, ignore
from webst_core.queries.brief import Brief, shown_part
from webst_core.queries.names import check_count, names_to_look_up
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
from webst_core.recipes.common_options import LOOK_UP, QUERIES_PER_CLASS, SNIPPETS_PER_CLASS
from webst_core.recipes.option import Stage
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.settings import Settings, recipe_for
from webst_core.sources.fetching import Fetch
from webst_core.sources.gate import Gate, approved_by_naming
from webst_core.sources.looking_up import LookUp
from webst_core.sources.pool import Pool
from webst_core.sources.source import Sources
from webst_core.text.tokens import terms_of

_QUERIES_WITHOUT_A_SOURCE, _WRITTEN_A_CLASS = 10, 20


def fetch_snippets(
    split: Split,
    settings: Settings,
    sources: Sources | None,
    emit: Emit = ignore,
    released: Iterable[str] = (),
    recipe: Recipe | None = None,
) -> tuple[Pool, list[str]]:
    """With the names that were held back. Whoever names a source has approved it."""
    if sources is None:
        return Pool(), []
    plan = plan_for(split, settings, sources, released=released, recipe=recipe)
    return fetch_of(plan, sources, emit).run(), plan.held_back


def fetch_of(
    plan: Plan, sources: Sources, emit: Emit, gate: Gate = approved_by_naming
) -> Fetch | LookUp:
    if plan.names is None:
        return Fetch(plan.queries, sources, emit, gate, plan.brief)
    return LookUp(plan.names, sources, emit, gate)


def plan_for(
    split: Split,
    settings: Settings,
    sources: Sources | None,
    struck: Collection[str] = (),
    released: Iterable[str] = (),
    recipe: Recipe | None = None,
) -> Plan:
    if settings.is_on(LOOK_UP):
        check_look_up(sources)
        return plan_look_up(split, struck)
    return plan_queries(split.examples, settings, sources, {}, struck, released, recipe)


def plan_look_up(split: Split, struck: Collection[str]) -> Plan:
    """Test documents are looked up as any text to be classified is: without their labels."""
    examples = split.examples
    texts = [*examples.texts, *examples.unlabelled, *(document.text for document in split.test)]
    names = names_to_look_up(texts, examples.language, struck)
    check_count(names)
    return Plan(classes={}, names=names)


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
    planner = recipe.planner_for(
        examples, budget_for(settings, sources), settings.up_to(Stage.QUERIES)
    )
    names = people_named(examples) if sources and sources.remote else frozenset()
    held_back = names.difference(terms_of(" ".join(released), examples.language))
    wanted, struck = (
        snippets_for(settings, sources, len(examples.classes), recipe),
        frozenset(struck),
    )
    plan = plan_with(planner, examples.classes, wanted, edits or {}, struck, held_back)
    return with_brief(plan, examples, struck) if sources and sources.writers else plan


def with_brief(plan: Plan, examples: Corpus, struck: Collection[str]) -> Plan:
    return plan.changed(brief=Brief.of(examples, shown_part(examples), struck))


def snippets_for(
    settings: Settings, sources: Sources | None, classes: int, recipe: Recipe | None = None
) -> int:
    """For each class. A written text costs more than a found one, and is worth more."""
    if sources and len(sources.writers) == len(sources.each):
        return settings[SNIPPETS_PER_CLASS] or _WRITTEN_A_CLASS
    return (recipe or recipe_for(settings)).snippets_wanted(settings, classes)


def check_look_up(sources: Sources | None) -> None:
    if sources and sources.writers:
        raise InputError(
            "A language model writes texts, and cannot look names up. Choose another source, and "
            "make the model the teacher."
        )


def budget_for(settings: Settings, sources: Sources | None) -> Budget:
    """One plan serves all the sources, so it suits the strictest."""
    limits = [source.capabilities for source in sources.each] if sources else []
    allowed = min((each.queries_per_class for each in limits), default=_QUERIES_WITHOUT_A_SOURCE)
    every_word, writes = any(e.every_word for e in limits), any(e.writes for e in limits)
    return Budget(settings[QUERIES_PER_CLASS] or allowed, every_word, writes)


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
