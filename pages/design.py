"""Widgets for designing an experiment. Each change is stored at once."""

from typing import Any

import streamlit as st

from pages import inputs
from webst_core.evaluation.design import MAX_DRAWS, MAX_FOLDS, Design
from webst_core.evaluation.setup import SOURCE, shown_value
from webst_core.lab.presets import PRESETS
from webst_core.projects.experiments import Experiments
from webst_core.projects.project import Project
from webst_core.recipes.common_options import FOR_EVERY_RECIPE, KIND, PER_CLASS, RECIPE
from webst_core.recipes.option import Choice, Count, Option, Stage
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.registry import all_recipes
from webst_core.recipes.settings import recipe_for

_AXES_IN_A_ROW = 4
_TESTING = {"test_file": "Test file", "hold_out": "Repeated hold-out", "k_fold": "k-fold"}


def design_form(project: Project) -> Design:
    experiments = Experiments(project)
    design = experiments.draft()

    def field(name: str) -> tuple[str, Any, inputs.Save]:
        def save(value: object) -> None:
            experiments.change_draft(**{name: value})

        return f"design-{name}", getattr(design, name), save

    def row(*options: Option[Any]) -> None:
        with st.container(horizontal=True):
            for each in options:
                _axis(project, design, each)

    inputs.hand_over(
        st.selectbox,
        "Start from a ready design",
        "preset",
        lambda name: project.update(draft=experiments.preset(name)),
        width=460,
        options=list(PRESETS),
        index=None,
        format_func=lambda name: PRESETS[name].title,
        placeholder="Common questions, and the papers' experiments",
    )
    own = dict.fromkeys(each for recipe in _recipes_of(design) for each in recipe.options)
    parts = [each for each in own if each.worth_trying]
    row(RECIPE, PER_CLASS, SOURCE)
    row(*(each for each in FOR_EVERY_RECIPE if each.stage == Stage.LOOP))
    is_varied = any(len(design.vary.get(each.name, ())) > 1 for each in parts)
    with st.expander("Parts of the recipe, and other settings", is_varied):
        for start in range(0, len(parts), _AXES_IN_A_ROW):
            row(*parts[start : start + _AXES_IN_A_ROW])
        row(KIND, *(e for e in FOR_EVERY_RECIPE if e.stage != Stage.LOOP and e.worth_trying))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "Without a test file, examples are held out in turn. Those shape no query."
        inputs.segments("Test on", _TESTING, *field("testing"), help=hint)
        if design.testing == "k_fold":
            inputs.number("Folds", (2, MAX_FOLDS), *field("folds"), width=130)
        hint = "How many times to repeat, each time with other examples."
        inputs.number("Draws", (1, MAX_DRAWS), *field("draws"), help=hint, width=130)
        hint = "A fourth classifier, which takes every snippet as the class it was searched for."
        inputs.toggle("Add a control", *field("control"), help=hint)
    return design


def _recipes_of(design: Design) -> list[Recipe]:
    names = design.vary.get(RECIPE.name) or [design.base.settings[RECIPE]]
    kinds = design.vary.get(KIND.name) or [design.base.settings[KIND]]
    chosen = [each for each in all_recipes() if each.name in names and each.kind.name in kinds]
    chosen.sort(key=lambda recipe: names.index(recipe.name))
    return chosen or [recipe_for(design.base.settings)]


def _axis(project: Project, design: Design, option: Option[Any]) -> None:
    """Values are given by their titles, so that a typed one can stand among them."""
    recipes = _recipes_of(design)
    recipe = next((each for each in recipes if option in each.options), recipes[0])
    own = design.base.value(option.name)
    if own is None and isinstance(option, Choice):
        own = recipe.defaults()[option]
    chosen = design.vary.get(option.name, (own,))

    offered = option.worth_trying
    if option is SOURCE:
        offered = (*((name,) for name in project.queries.known_sources()), ())
    values = {shown_value(option, value, recipe): value for value in (own, *offered, *chosen)}

    def save(picked: list[str]) -> None:
        setups = (design.base.with_values(**{option.name: values.get(e, e)}) for e in picked)
        vary = design.vary | {option.name: tuple(setup.value(option.name) for setup in setups)}
        Experiments(project).change_draft(vary=vary)

    inputs.multiselect(
        option.title,
        values,
        f"design-{option.name}",
        dict.fromkeys(shown_value(option, value, recipe) for value in chosen),
        save,
        accept_new_options=isinstance(option, Count),
    )
