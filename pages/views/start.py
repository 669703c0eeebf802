"""What Webst does, and which project to work on."""

import time
from collections.abc import Callable
from datetime import datetime
from functools import partial
from importlib.resources import files
from typing import Any, NoReturn

import streamlit as st

from pages.buttons import removal
from pages.navigation import COMPARE, CORPUS, go_to, head_for
from pages.reading import upload
from pages.session import my_projects
from pages.warming import preload_in_the_browser
from pages.widgets import html, notice, section, showing_problems, small_print
from webst_core.admin.operating import DEMO_HOURS
from webst_core.environment import environment
from webst_core.projects.archive import import_project
from webst_core.projects.gallery import GALLERY
from webst_core.projects.project import Project
from webst_core.reporting.looks import COLOURS

projects = my_projects()

LISTED = 12
DOUBLE_CLICK_SECONDS = 2


def open_new(name: str, create: Callable[[], Project]) -> NoReturn:
    """The second half of a double click opens the project that the first half made."""
    # Taken first, because that half ends this run at its next use of `st.session_state`.
    made = st.session_state.setdefault("made", {})
    made_at, project_id = made.get(name, (0, ""))
    repeated = time.monotonic() < made_at + DOUBLE_CLICK_SECONDS
    project = (repeated and projects.get(project_id)) or create()
    made[name] = (time.monotonic(), project.id)
    go_to(COMPARE if project.jobs.runs() else CORPUS, project)


st.title("A classifier from a handful of examples", anchor=False)
html(
    '<p class="lead">Webst picks the words that matter in your labelled texts, searches the web '
    "with them, and learns from the snippets that agree with the query that found them. "
    "Then it shows you whether that helped.</p>"
)

if environment().demo:
    kept = (
        f"Only this browser sees your work. It is deleted {DEMO_HOURS} hours after you last use it."
    )
    notice("info", "This is a public demo.", kept)

with st.container(border=True):
    section("Start with your own texts")
    upload(
        "A table in which a few texts have a label, or none",
        "first-file",
        lambda table, columns: head_for(CORPUS, projects.create_from(table, columns)),
        in_project=False,
    )
    with showing_problems(), st.form("new-project", border=False), st.container(horizontal=True):
        name = st.text_input(
            "Project name",
            placeholder="Or name an empty project",
            label_visibility="collapsed",
            max_chars=80,
            width=380,
        )
        if st.form_submit_button("Create project"):
            open_new(f"named {name}", partial(projects.create, name))


def example_button(label: str, name: str, **looks: Any) -> None:
    if st.button(label, **looks):
        open_new(f"example {name}", partial(projects.create_example, name))


section("Or open an example")
small_print(["These are model-written illustrations. Each searches only this machine."])
with showing_problems():
    for column, (key, demo) in zip(
        st.columns(len(GALLERY), border=True), GALLERY.items(), strict=True
    ):
        with column:
            example_button(demo.title, key, type="primary", width="stretch")
            html('<p class="passage">{}</p>', demo.shows)
            small_print([demo.measured])
    with st.container(horizontal=True, vertical_alignment="center"):
        example_button("Example in English", "en")
        example_button("Ejemplo en español", "es")
        small_print(["Twelve labelled texts, with all the default settings."])

section("How it works")
html((files("pages") / "picture.html").read_text(encoding="utf-8"), *COLOURS.values())


def project_row(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        changed = datetime.fromtimestamp(project.updated).strftime("%d %b %Y, %H:%M")
        mine = project.owner == projects.user.id
        detail = changed if mine else f"{changed} · shared by {project.owner}"
        html('<b>{}</b> <span class="small-print">&ensp;{}</span>', project.state.name, detail)
        if st.button("Open", key=f"open-{project.id}"):
            go_to(COMPARE if project.jobs.runs() else CORPUS, project)
        removal(
            "Delete",
            f"Delete “{project.state.name}” of {changed}, with all its texts and models, for good?",
            partial(projects.delete, project),
            f"delete-{project.id}",
            None if mine else "Only its owner can.",
            in_project=False,
        )


if existing := projects.all():
    section("Return to a project")
    if len(existing) > LISTED:
        wanted = st.text_input("Find a project", width=380).casefold()
        existing = [each for each in existing if wanted in each.state.name.casefold()]
    for each in existing[:LISTED]:
        project_row(each)
with st.expander("Import a project", icon=":material/unarchive:"), showing_problems():
    if archive := st.file_uploader("An archive from another Webst's Share page"):
        open_new(archive.file_id, partial(import_project, projects, archive, archive.name))
preload_in_the_browser()
