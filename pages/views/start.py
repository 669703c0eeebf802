"""Step 1: what Webst does, and which project to work on."""

from datetime import datetime
from importlib.resources import files

import streamlit as st

from pages.example_input import FORMATS, table_of
from pages.navigation import COMPARE, CORPUS, go_to
from pages.session import my_projects
from pages.widgets import action, html, notice, section, showing_problems
from webst_core.environment import environment
from webst_core.reporting.looks import COLOURS
from webst_core.workspace.archive import import_project
from webst_core.workspace.project import Project
from webst_core.workspace.team.operating import DEMO_HOURS

projects = my_projects()

LISTED = 12

st.title("A classifier from a handful of examples", anchor=False)
html(
    '<p class="lead">Webst picks the words that matter in your labelled texts, searches the web '
    "with them, and learns from the snippets that agree with the query that found them. "
    "Then it shows you whether that helped.</p>"
)
html((files("pages") / "picture.html").read_text(encoding="utf-8"), *COLOURS.values())

if environment().demo:
    kept = f"Only this browser sees your work. It is deleted after {DEMO_HOURS} hours unchanged."
    notice("info", "This is a public demo.", kept)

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
    section("Start with your own texts")
    file = st.file_uploader("A table in which a few texts of each class have a label", help=FORMATS)
    with showing_problems():
        if file:
            go_to(CORPUS, projects.create_from(table_of(file)))
    with st.form("new-project", border=False), st.container(horizontal=True):
        name = st.text_input(
            "Project name",
            placeholder="Or name an empty project",
            label_visibility="collapsed",
            max_chars=80,
        )
        if st.form_submit_button("Create project"):
            go_to(CORPUS, projects.create(name))


def project_row(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        changed = datetime.fromtimestamp(project.updated).strftime("%d %b %Y, %H:%M")
        mine = project.owner == projects.user.id
        detail = changed if mine else f"{changed} · shared by {project.owner}"
        html('<b>{}</b> <span class="small-print">&ensp;{}</span>', project.state.name, detail)
        if st.button("Open", key=f"open-{project.id}"):
            go_to(COMPARE if project.jobs.runs() else CORPUS, project)
        with st.popover("Delete", disabled=not mine):
            st.write("This removes the project's examples, snippets and models for good.")
            delete = action(lambda: projects.delete(project))
            st.button("Delete for good", key=f"delete-{project.id}", on_click=delete)


if existing := projects.all():
    section("Return to a project")
    if existing[LISTED:]:
        wanted = st.text_input("Find a project", width=380).casefold()
        existing = [each for each in existing if wanted in each.state.name.casefold()]
    for each in existing[:LISTED]:
        project_row(each)
with st.expander("Import a project", icon=":material/unarchive:"), showing_problems():
    if archive := st.file_uploader("An archive from another Webst's Share page"):
        imported = import_project(projects, archive, archive.name)
        go_to(COMPARE if imported.jobs.runs() else CORPUS, imported)
