"""Who is looking, and at which project."""

import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st

from webst_core.errors import AccessError
from webst_core.hosting.gate import USER_HEADER, user_from
from webst_core.projects.listing import Projects
from webst_core.projects.project import Project
from webst_core.store.access import User


def current_user() -> User:
    return user_from(st.context.headers.get(USER_HEADER))


def my_projects() -> Projects:
    return Projects(current_user())


def open_project() -> Project | None:
    """Once for each run of a page."""
    project = st.session_state["project"] = my_projects().get(st.query_params.get("project", ""))
    if project:
        project.note_visit()
    return project


def current_project() -> Project | None:
    project: Project | None = st.session_state.get("project")
    return project


def read_only() -> bool:
    project = current_project()
    return project is not None and not project.editable


def tab_id() -> str:
    return str(st.session_state.setdefault("tab", secrets.token_hex(16)))


def fragment(project: Project | None, draw: Callable[[], None], every: float | None = None) -> None:
    """A fragment runs without the page around it, so it checks access itself.

    Without a project, `draw` must do that.
    """
    refusals, on_its_own = list[AccessError](), False

    def checked() -> None:
        try:
            if project:
                project.access.require()
                project.note_visit()
            draw()
        except AccessError as refusal:
            if on_its_own:  # the whole page says why
                st.rerun()
            refusals.append(refusal)

    st.fragment(checked, run_every=every)()
    if refusals:
        raise refusals[0]
    on_its_own = True


def enter(page: str) -> bool:
    """Note where this tab is. Returns whether it has only now arrived."""
    project = current_project()
    here = (page, project and project.id)
    arrived = st.session_state.get("here") != here
    if arrived:
        st.session_state.update({"here": here, "page-memory": {}})
    return bool(arrived)


def page_memory() -> dict[str, Any]:
    """Kept until the tab leaves this page."""
    memory: dict[str, Any] = st.session_state["page-memory"]
    return memory
