"""Widgets for the recipe and its settings."""

from typing import Any

import streamlit as st

from pages import inputs
from webst_core.environment import environment
from webst_core.learning.recipes import recipe_for
from webst_core.projects.project import Project
from webst_core.settings import (
    FEATURE_NAMES,
    LEARNER_NAMES,
    MAX_ITERATIONS,
    MAX_SEED,
    MAX_SNIPPETS_PER_CLASS,
    RECIPE_NAMES,
)
from webst_core.text.encoders import catalogue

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


def setting(project: Project, name: str, default: object = None) -> tuple[str, Any, inputs.Save]:
    """What an input needs: its name, the value, and how to save one."""
    value = getattr(project.state.settings, name)
    shown = default if value is None else value
    return name, shown, lambda new: project.update_settings(**{name: new})


def choose_recipe(project: Project) -> None:
    inputs.segments(
        "Recipe",
        RECIPE_NAMES,
        *setting(project, "recipe"),
        help="Automatic adds class names, a sentence encoder and a guard against bad snippets, and "
        "is far more accurate. The published method is the one from 2008, exactly.",
    )


def training_settings(project: Project) -> None:
    settings = project.state.settings
    is_paper = settings.recipe == "paper"
    choose_recipe(project)
    folded = st.expander("Learner, iterations and other settings", icon=":material/tune:")
    with folded, st.container(horizontal=True):
        if is_paper:
            inputs.select(
                "Learner",
                LEARNER_NAMES,
                *setting(project, "learner", "nb"),
                LEARNER_NAMES.__getitem__,
                help="The kind of classifier.",
            )
            inputs.select(
                "Features",
                FEATURE_NAMES,
                *setting(project, "features", settings.effective().features),
                FEATURE_NAMES.__getitem__,
                help="What is counted in a text. An n-gram is a run of n words or characters.",
            )
        elif settings.kind == "topic":
            inputs.select(
                "Sentence encoder",
                _ENCODERS | environment().encoders | {settings.encoder: ""},
                *setting(project, "encoder"),
                lambda name: _ENCODERS.get(name, name),
                accept_new_options=not environment().shared,
                help="A small network that turns a text into its meaning. It runs on this machine."
                + " To use your own, type the path of its folder." * (not environment().shared),
            )
        smallest = min(project.texts.split().examples.class_sizes.values())
        inputs.optional_number(
            "Snippets at a time (m)",
            MAX_SNIPPETS_PER_CLASS,
            *setting(project, "per_iteration"),
            placeholder=f"{smallest}, as in the smallest class" if is_paper else "All that qualify",
            help="How many more snippets each class may take in each iteration.",
        )
        inputs.optional_number(
            "Iterations (σ)",
            MAX_ITERATIONS,
            *setting(project, "iterations"),
            placeholder=f"Up to {recipe_for(settings).iterations}",
            help="How many times to classify the snippets, take the best, and learn again.",
        )
    with folded, st.container(horizontal=True, vertical_alignment="bottom"):
        inputs.number(
            "Seed", (0, MAX_SEED), *setting(project, "seed"), help="Fixes every random choice."
        )
        inputs.toggle(
            "Cut every class to the size of the smallest",
            *setting(project, "undersample"),
            help="Under-sampling: it stops large classes from crowding out small ones.",
        )
        for name, label in _SWITCHES.items():
            if name not in settings.unused():
                inputs.toggle(label, *setting(project, name))


def describe_download(project: Project) -> str:
    settings = project.state.settings
    if "encoder" in settings.unused():
        return ""
    name = catalogue.resolve(settings.encoder, project.texts.reads_english())
    if name is None or catalogue.folder_of(name).is_dir():
        return ""
    size = f" ({catalogue.MEGABYTES[name]} MB)" if name in catalogue.MEGABYTES else ""
    return f"It downloads an encoder once{size}."
