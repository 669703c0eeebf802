"""The workbench: finding rows, labelling them, and downloading a file with its labels."""

from functools import partial

import streamlit as st

from pages.labeller import Place, labeller
from pages.session import page_memory
from pages.widgets import download, notice
from webst_core.projects.project import Project
from webst_core.projects.workbench import Workbench, download_name
from webst_core.store.data.files import File
from webst_core.store.data.searching import Search, View

_FORMS = {"Excel": "xlsx", "CSV": "csv"}


def workbench_section(project: Project, file: File | None = None) -> Place:
    """Of one file, whose predictions it can then explain, or else of all."""
    workbench = Workbench(project)
    place: Place = page_memory().setdefault("place", Place())
    wanted = _filters(project, file, workbench)
    wanted = wanted._replace(order=place.order, descending=place.descending)
    found_by = (wanted, workbench.version)
    if place.found_by != found_by:
        # A run may finish while someone is reading a text, with a finger on a key.
        is_the_same_search = page_memory().get("search") == wanted and wanted.view != View.SUGGESTED
        place.show(workbench.find(wanted), found_by, stay=is_the_same_search)
        page_memory()["search"] = wanted
    with st.container(key="workbench"):
        if place.rows:
            labeller(project, place, explains=file is not None)
        else:
            notice("info", "No text matches.", "Choose another filter, or search for other words.")
    return place


def _filters(project: Project, file: File | None, workbench: Workbench) -> Search:
    offered = {View.SUGGESTED: workbench.suggested and not file, View.TAUGHT: workbench.has_taught}
    views = [each for each in View if offered.get(each, True)]
    linked = next((each for each in views if each == st.query_params.get("show")), views[0])
    view = st.pills(
        "Show",
        views,
        default=linked,
        required=True,
        format_func=lambda each: each.sentence,
        key=f"view-{views[0]}",
        label_visibility="collapsed",
    )
    classes = {each.id: project.naming.name(each) for each in project.naming.in_use}
    files = {each.id: each.name for each in project.files.all()}
    with st.container(horizontal=True):
        words = st.text_input(
            "Search",
            placeholder="Search all the texts",
            icon=":material/search:",
            label_visibility="collapsed",
        )
        class_id = _narrowing("Only one class", "Any class", classes)
        file_id = file.id if file else None
        if not file and len(files) > 1:
            file_id = _narrowing("Only one file", "Any file", files)
    if words.strip() and view == View.SUGGESTED:
        view = View.ALL
    return Search(view, file_id, class_id, words)


def _narrowing(label: str, placeholder: str, titles: dict[int, str]) -> int | None:
    return st.selectbox(
        label,
        titles,
        None,
        titles.__getitem__,
        placeholder=placeholder,
        width=240,
        label_visibility="collapsed",
    )


def download_buttons(project: Project, file: File) -> None:
    for title, ending in _FORMS.items():
        name = download_name(file, ending)
        make = partial(Workbench(project).download, file, name)
        download(f"Download as {title}", make, name, primary=ending == "xlsx")
