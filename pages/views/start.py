"""Step 1: what Webst does, and which project to work on."""

from datetime import datetime
from importlib.resources import files

import streamlit as st

from pages.navigation import COMPARE, CORPUS, go_to
from pages.widgets import action, html, section
from webst_core.reporting.looks import COLOURS
from webst_core.workspace.project import Project
from webst_core.workspace.projects import Projects

projects = Projects()

st.title("A classifier from a handful of examples", anchor=False)
html(
    '<p class="lead">Webst picks the words that matter in your labelled texts, searches the web '
    "with them, and learns from the snippets that agree with the query that found them. "
    "Then it shows you whether that helped.</p>"
)
html((files("pages") / "picture.html").read_text(encoding="utf-8"), *COLOURS.values())

example, own = st.columns(2, border=True)
with example:
    section("Open an example")
    st.caption("Four kinds of disaster, in model-written texts. It runs with no network.")
    with st.container(horizontal=True):
        if st.button("Example in English", type="primary"):
            go_to(CORPUS, projects.create_example("en"))
        if st.button("Ejemplo en español"):
            go_to(CORPUS, projects.create_example("es"))
with own:
    section("Start a project")
    st.caption("Bring your own texts. One for each class is enough to begin.")
    with st.form("new-project", border=False), st.container(horizontal=True):
        name = st.text_input(
            "Project name", placeholder="Project name", label_visibility="collapsed", max_chars=80
        )
        if st.form_submit_button("Create project"):
            go_to(CORPUS, projects.create(name))


def project_row(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        changed = datetime.fromtimestamp(project.updated).strftime("%d %b %Y, %H:%M")
        html('<b>{}</b> <span class="small-print">&ensp;{}</span>', project.state.name, changed)
        if st.button("Open", key=f"open-{project.id}"):
            go_to(COMPARE if project.jobs.runs() else CORPUS, project)
        with st.popover("Delete"):
            st.write("This removes the project's examples, snippets and models for good.")
            delete = action(lambda: projects.delete(project))
            st.button("Delete for good", key=f"delete-{project.id}", on_click=delete)


if existing := projects.all():
    section("Return to a project")
    for each in existing:
        project_row(each)
