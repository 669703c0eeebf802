"""A widget for each of the recipes' options."""

from typing import Any

import streamlit as st

from pages import inputs
from webst_core.environment import environment
from webst_core.pipeline.planning import snippets_for
from webst_core.projects.project import Project
from webst_core.recipes.auto.options import EVERYTHING_ELSE, TEACHER, TEACHER_TEXTS
from webst_core.recipes.common_options import (
    ENCODER,
    KIND,
    LOOK_UP,
    RECIPE,
    SNIPPETS_PER_CLASS,
    TARGET_FIRST,
)
from webst_core.recipes.option import Choice, ClassName, Count, NameOrPath, Option, Stage, Switch
from webst_core.recipes.registry import all_options
from webst_core.recipes.settings import recipe_for
from webst_core.text.encoders import catalogue

_PLACED_ELSEWHERE = (RECIPE, KIND, LOOK_UP, TARGET_FIRST, EVERYTHING_ELSE, TEACHER, TEACHER_TEXTS)


def option_input(project: Project, option: Option[Any]) -> None:
    settings, label = project.settings, option.label or option.title

    def save(value: object) -> None:
        project.update_settings(**{option.name: value})

    stored = (option.name, settings.effective()[option], save)
    match option:
        case Switch():
            inputs.toggle(label, *stored, help=option.help)
        case Choice() if option in (RECIPE, KIND):
            inputs.segments(label, option.titles, *stored, help=option.help)
        case Choice():
            inputs.select(label, option.titles, *stored, option.shown, help=option.help)
        case Count() if option.default is None:
            hint = recipe_for(settings).hint(option, settings, project.texts.query_split().examples)
            if option is SNIPPETS_PER_CLASS:
                hint = str(
                    snippets_for(settings, project.queries.sources(), len(project.classes.names()))
                )
            inputs.optional_number(label, option.most, *stored, placeholder=hint, help=option.help)
        case Count():
            inputs.number(label, (option.least, option.most), *stored, help=option.help)
        case ClassName():
            classes = ["", *project.classes.names(), settings[option] or ""]
            inputs.select(
                label,
                dict.fromkeys(classes),
                option.name,
                settings[option] or "",
                lambda name: save(name or None),
                lambda name: name or "None",
                width=260,
                help=option.help,
            )
        case NameOrPath():
            # On a shared server, nobody may make it read a folder of their choosing.
            may_type = not environment().shared
            offered = environment().encoders if option is ENCODER else {}
            inputs.select(
                label,
                dict.fromkeys([*option.titles, *offered, settings[option]]),
                *stored,
                lambda name: option.titles.get(name, name),
                accept_new_options=may_type,
                help=f"{option.help} To use your own, type its path." if may_type else option.help,
            )


def options_in_use(project: Project) -> list[Option[Any]]:
    used = filter(project.state.settings.uses, all_options())
    return [option for option in used if option not in _PLACED_ELSEWHERE]


def _is_an_amount_to_fetch(option: Option[Any]) -> bool:
    return option.stage == Stage.QUERIES and isinstance(option, Count)


def query_settings(project: Project) -> None:
    with st.expander("How much to fetch"), st.container(horizontal=True):
        for option in options_in_use(project):
            if _is_an_amount_to_fetch(option):
                option_input(project, option)


def training_settings(project: Project) -> None:
    option_input(project, RECIPE)
    options = [option for option in options_in_use(project) if not _is_an_amount_to_fetch(option)]
    switches = [option for option in options if isinstance(option, Switch)]
    with st.expander("Learner, iterations and other settings", icon=":material/tune:"):
        for row in ([option for option in options if option not in switches], switches):
            with st.container(horizontal=True):
                for option in row:
                    option_input(project, option)


def describe_download(project: Project) -> str:
    settings = project.state.settings
    if not settings.uses(ENCODER):
        return ""
    name = catalogue.resolve(settings[ENCODER], project.texts.reads_english())
    if name is None or catalogue.folder_of(name).is_dir():
        return ""
    size = f" ({catalogue.MEGABYTES[name]} MB)" if name in catalogue.MEGABYTES else ""
    return f"It downloads an encoder once{size}."
