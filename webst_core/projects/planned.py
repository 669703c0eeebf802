"""The queries that follow from a project's files of examples, memoised like all of `derived`."""

from pathlib import Path

from webst_core.pipeline.planning import plan_look_up, plan_with, with_brief
from webst_core.projects.derived import query_split
from webst_core.projects.remembering import Version, heavy, memoised
from webst_core.queries.people import people_named
from webst_core.queries.plan import Budget, ClassEdits, Plan, Planner
from webst_core.recipes.option import Stage
from webst_core.recipes.settings import Settings, recipe_for


@memoised
def _planner(folder: Path, version: Version, settings: Settings, budget: Budget) -> Planner:
    examples = query_split(folder, version, settings.up_to(Stage.SPLIT)).examples
    return recipe_for(settings).planner_for(examples, budget, settings)


@heavy
def plan(
    folder: Path,
    version: Version,
    settings: Settings,
    budget: Budget,
    snippets: int,
    edits: tuple[tuple[str, ClassEdits], ...],
    struck: tuple[str, ...],
    held_back: frozenset[str],
) -> Plan:
    examples = query_split(folder, version, settings.up_to(Stage.SPLIT)).examples
    planner = _planner(folder, version, settings, budget)
    made = plan_with(planner, examples.classes, snippets, dict(edits), frozenset(struck), held_back)
    return with_brief(made, examples, struck) if budget.writes else made


@heavy
def look_up_plan(
    folder: Path, version: Version, settings: Settings, struck: tuple[str, ...]
) -> Plan:
    return plan_look_up(query_split(folder, version, settings), struck)


@heavy
def people(folder: Path, version: Version, settings: Settings) -> frozenset[str]:
    return people_named(query_split(folder, version, settings).examples)
