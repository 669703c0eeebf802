"""What surrounds every page: the header, the step indicator and the run-everything button."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages import jobs
from pages.actions import action, begin_page, show_other_replies
from pages.approval import ask_if_needed
from pages.buttons import READ_ONLY
from pages.navigation import (
    IMPROVE,
    QUERIES,
    SERVER,
    START,
    STEPS,
    TOOLS,
    EndOfPage,
    Step,
    keep_heading,
    link,
)
from pages.reading import ask_if_in_doubt
from pages.session import current_user, enter, open_project
from pages.source import describe_sending
from pages.warming import prepare_other_pages
from pages.widgets import html, showing_problems
from webst_core.environment import environment
from webst_core.errors import InputError
from webst_core.projects.gallery import GALLERY
from webst_core.projects.project import Project
from webst_core.projects.steps import step_states
from webst_core.store.access import User, require_welcome

_ICONS = {
    "done": "check_circle",
    "queued": "hourglass_top",
    "running": "pending",
    "failed": "error",
    "partial": "incomplete_circle",
    "out of date": "history",
    "skipped": "add",
}
_TOOL_ICONS = {
    "start": "home",
    "improve": "rate_review",
    "experiments": "science",
    "history": "history",
    "sources": "travel_explore",
    "share": "share",
    "server": "dns",
}
_SIDE_TOOLS = [tool for tool in TOOLS if tool != IMPROVE]


def show(page: StreamlitPage, step: Step) -> None:
    st.html(Path(__file__).with_name("style.css"))
    with showing_problems():
        user = current_user()
        require_welcome(environment().data_folder(), user)
        project = open_project()
        begin_page(arrived=enter(step.name))
        keep_heading(step)
        _header(user, project, step)
        _step_indicator(project, step)
        _tour(project, step)
        replies = st.container(key="replies")
        with st.container(key="watcher"):
            if project:
                jobs.keep_up(project, step)
        with st.container(key=f"page-{step.name}"), suppress(EndOfPage), showing_problems():
            page.run()
        with replies:
            show_other_replies()
        if not ask_if_in_doubt() and project:
            ask_if_needed(project)
        if project:
            prepare_other_pages(project)


def _header(user: User, project: Project | None, current: Step) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap=None, key="header"):
        name = project.state.name if project else ""
        html('<div class="brand"><b>Webst</b><span>{}</span></div>', name)
        if project:
            _tool_link(START, project, current)
            _tool_link(IMPROVE, project, current)
            label = current.title if current in _SIDE_TOOLS else "More"
            # The key changes with the page, so that the menu is closed on arrival.
            with st.popover(label, type="tertiary", key=f"more-{current.name}"):
                for tool in _SIDE_TOOLS:
                    _tool_link(tool, project, current)
        if user.is_operator:
            _tool_link(SERVER, project, current)
        if environment().oidc_issuer:
            with st.container(width="content"):
                html(
                    '<a class="account" href="/sign-out" title="Signed in as {}">Sign out</a>',
                    user.id,
                )


def _tool_link(tool: Step, project: Project | None, current: Step) -> None:
    mark = "-current" if tool == current else ""
    with st.container(key=f"tool-{tool.name}{mark}", width="content"):
        link(tool, project, tool.title, _TOOL_ICONS[tool.name])


def _tour(project: Project | None, current: Step) -> None:
    demo = GALLERY.get(project.state.example or "") if project else None
    with st.container(key="tour"):
        if demo and current.name in demo.tour:
            html('<p class="tour"><b>In this example:</b> {}</p>', demo.tour[current.name])


def _step_indicator(project: Project | None, current: Step) -> None:
    """Skipped steps leave the path. One link after it leads back to them."""
    if project is None:
        return
    states = step_states(project)
    path = [step for step in STEPS if states[step.name] != "skipped"]
    with st.container(horizontal=True, gap=None, vertical_alignment="center", key="steps"):
        for number, step in enumerate(path if QUERIES in path else [*path, QUERIES], start=1):
            state = states[step.name]
            marks = f"{state.replace(' ', '-')}{'-current' if step == current else ''}"
            label = step.title if state in ("done", "to do") else f"{step.title} · {state}"
            with st.container(key=f"step-{step.name}-is-{marks}", width="content"):
                label = "Add a search" if state == "skipped" else label
                link(step, project, label, _ICONS.get(state, f"counter_{number}"))
        st.space("stretch")
        _run_all_button(project)


def _run_all_button(project: Project) -> None:
    """During a run it leads to that run, and so does the second half of a double click."""
    label, work, disabled = "Run all steps", partial(jobs.run_all, project), True
    active = project.jobs.active()
    if not project.editable:
        note = READ_ONLY
    elif active and active.kind in ("fetch", "train"):
        label, work, disabled = "Show progress", partial(jobs.watch, project, active), False
        note = "A run is under way. It goes on if you leave."
    elif active:
        note = str(jobs.why_busy(project))
    else:
        try:
            note, disabled = f"Run all steps {describe_sending(project)}", False
        except InputError as error:
            note = f"Nothing can run yet. {error}"
    st.button(
        label,
        key="run-all",
        type="primary",
        icon=":material/play_arrow:",
        disabled=disabled,
        on_click=action(work, "run-all"),
    )
    html('<div class="sending">{}</div>', note)
