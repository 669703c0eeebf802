"""Widgets for designing an experiment. Each change is stored at once."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from pages import inputs
from webst_core.lab.design import MAX_DRAWS, MAX_FOLDS, TITLES, Design, Value
from webst_core.lab.presets import PRESETS
from webst_core.projects.experiments import Experiments
from webst_core.projects.project import Project
from webst_core.settings import FEATURE_NAMES, LEARNER_NAMES, RECIPE_NAMES
from webst_core.sources.registry import NO_SOURCE, WIKIPEDIA

_ON_OFF = (True, False)
_CHOICES: dict[str, Sequence[Value]] = {
    "recipe": list(RECIPE_NAMES),
    "per_class": (1, 2, 3, 5, 10, 20, 50, 100, None),
    "learner": list(LEARNER_NAMES),
    "per_iteration": (1, 2, 5, 10, 20, 50, None),
    "iterations": (1, 2, 3, 5, 10, None),
    "features": list(FEATURE_NAMES),
    "kind": ("topic", "authorship"),
    "encoder": ("auto", "none"),
    "snippets_per_class": (50, 150, 500, 1000, None),
} | dict.fromkeys(("names", "own_texts", "guard", "information_gain", "fresh_pools"), _ON_OFF)
_TYPABLE = ("per_class", "per_iteration", "iterations", "snippets_per_class")
_LABELS = {"per_iteration": "Snippets at a time (m)", "iterations": "Iterations (σ)"}
_TESTING = {"test_file": "Test file", "hold_out": "Repeated hold-out", "k_fold": "k-fold"}


def design_form(project: Project) -> Design:
    experiments = Experiments(project)
    design = experiments.draft()

    def option(name: str) -> tuple[str, Any, inputs.Save]:
        def save(value: object) -> None:
            experiments.change_draft(**{name: value})

        return f"design-{name}", getattr(design, name), save

    def axes(*names: str) -> None:
        with st.container(horizontal=True):
            for name in names:
                _axis(project, design, name)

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
    recipes = design.vary.get("recipe", [design.base.settings.recipe])
    axes("recipe", "per_class", "source")
    axes(*["learner"] * ("paper" in recipes), "per_iteration", "iterations")
    parts = ("names", "encoder", "own_texts", "guard") * ("auto" in recipes)
    varied = any(design.vary.get(name, ())[1:] for name in (*parts, "features"))
    with st.expander("Parts of the recipe, and other settings", varied):
        axes(*parts)
        axes("kind", "snippets_per_class")
        if "paper" in recipes:
            axes("features", "information_gain", "fresh_pools")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "Without a test file, examples are held out in turn. Those shape no query."
        inputs.segments("Test on", _TESTING, *option("testing"), help=hint)
        if design.testing == "k_fold":
            inputs.number("Folds", (2, MAX_FOLDS), *option("folds"), width=130)
        hint = "How many times to repeat, each time with other examples."
        inputs.number("Draws", (1, MAX_DRAWS), *option("draws"), help=hint, width=130)
        hint = "A fourth arm, which takes every snippet as the class it was searched for."
        inputs.toggle("Control arm", *option("control"), help=hint)
    return design


def _axis(project: Project, design: Design, name: str) -> None:
    """Options are given by their names, so that a typed value can stand among them."""
    recipe = (
        "paper" if name in ("learner", "features", "information_gain", "fresh_pools") else "auto"
    )
    if name == "per_iteration" and design.vary.get("recipe", [design.base.settings.recipe]) == (
        "paper",
    ):
        recipe = "paper"
    plain = design.base.with_values(recipe=recipe, kind="topic", source=WIKIPEDIA)
    own = design.base.with_values(recipe=recipe).effective() if recipe == "paper" else design.base
    chosen = design.vary.get(name, (own.value(name),))

    def shown(value: Value) -> str:
        return plain.with_values(**{name: value}).shown(name)

    choices = (*project.queries.known_sources(), NO_SOURCE) if name == "source" else _CHOICES[name]
    values = {shown(value): value for value in (own.value(name), *choices, *chosen)}

    def save(picked: list[str]) -> None:
        checked = (plain.with_values(**{name: values.get(each, each)}) for each in picked)
        vary = design.vary | {name: tuple(setup.value(name) for setup in checked)}
        Experiments(project).change_draft(vary=vary)

    inputs.multiselect(
        _LABELS.get(name, TITLES[name]),
        values,
        f"design-{name}",
        dict.fromkeys(map(shown, chosen)),
        save,
        accept_new_options=name in _TYPABLE,
    )
