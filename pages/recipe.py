"""Widgets for the recipe and its settings."""

from typing import Any

import streamlit as st

from pages.widgets import stored
from webst_core.environment import environment
from webst_core.learning.recipes import recipe_for
from webst_core.settings import (
    FEATURE_NAMES,
    LEARNER_NAMES,
    MAX_ITERATIONS,
    MAX_SEED,
    MAX_SNIPPETS_PER_CLASS,
    RECIPE_NAMES,
)
from webst_core.text.encoders import catalogue
from webst_core.workspace.project import Project

_ENCODERS = {
    catalogue.AUTO: "Best for the language",
    "multilingual": "Multilingual",
    catalogue.NO_ENCODER: "None: words alone",
}
_SWITCHES = {
    "names": "Use class names",
    "own_texts": "Use own texts",
    "guard": "Guard against bad snippets",
    "information_gain": "Keep only features with information gain",
    "fresh_pools": "A fresh pool of snippets at each iteration",
}


def setting(project: Project, name: str, default: object = None) -> dict[str, Any]:
    value = getattr(project.state.settings, name)
    shown = default if value is None else value
    return stored(name, shown, lambda new: project.update_settings(**{name: new}))


def choose_recipe(project: Project) -> None:
    st.segmented_control(
        "Recipe",
        list(RECIPE_NAMES),
        required=True,
        format_func=RECIPE_NAMES.__getitem__,
        help="Automatic adds class names, a sentence encoder and a guard against bad snippets, and "
        "is far more accurate. The published method is the one from 2008, exactly.",
        **setting(project, "recipe"),
    )


def training_settings(project: Project) -> None:
    settings = project.state.settings
    is_paper = settings.recipe == "paper"
    choose_recipe(project)
    folded = st.expander("Learner, iterations and other settings", icon=":material/tune:")
    with folded, st.container(horizontal=True):
        if is_paper:
            st.selectbox(
                "Learner",
                list(LEARNER_NAMES),
                format_func=LEARNER_NAMES.__getitem__,
                help="The kind of classifier.",
                **setting(project, "learner", "nb"),
            )
            st.selectbox(
                "Features",
                list(FEATURE_NAMES),
                format_func=FEATURE_NAMES.__getitem__,
                help="What is counted in a text. An n-gram is a run of n words or characters.",
                **setting(project, "features", settings.effective().features),
            )
        elif settings.kind == "topic":
            st.selectbox(
                "Sentence encoder",
                list(_ENCODERS | environment().encoders | {settings.encoder: ""}),
                format_func=lambda name: _ENCODERS.get(name, name),
                accept_new_options=not environment().shared,
                help="A small network that turns a text into its meaning. It runs on this machine."
                + " To use your own, type the path of its folder." * (not environment().shared),
                **setting(project, "encoder"),
            )
        smallest = min(project.split().examples.class_sizes.values())
        st.number_input(
            "Snippets at a time (m)",
            1,
            MAX_SNIPPETS_PER_CLASS,
            placeholder=f"{smallest}, as in the smallest class" if is_paper else "All that qualify",
            help="How many more snippets each class may take in each iteration.",
            **setting(project, "per_iteration"),
        )
        st.number_input(
            "Iterations (σ)",
            1,
            MAX_ITERATIONS,
            placeholder=f"Up to {recipe_for(settings).iterations}",
            help="How many times to classify the snippets, take the best, and learn again.",
            **setting(project, "iterations"),
        )
    with folded, st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            "Seed", 0, MAX_SEED, help="Fixes every random choice.", **setting(project, "seed")
        )
        st.toggle(
            "Cut every class to the size of the smallest",
            help="Under-sampling: it stops large classes from crowding out small ones.",
            **setting(project, "undersample"),
        )
        for name, label in _SWITCHES.items():
            if name not in settings.unused():
                st.toggle(label, **setting(project, name))


def describe_download(project: Project) -> str:
    settings = project.state.settings
    if "encoder" in settings.unused():
        return ""
    name = catalogue.resolve(settings.encoder, project.reads_english())
    if name is None or catalogue.folder_of(name).is_dir():
        return ""
    size = f" ({catalogue.MEGABYTES[name]} MB)" if name in catalogue.MEGABYTES else ""
    return f"Downloads an encoder once{size}."
