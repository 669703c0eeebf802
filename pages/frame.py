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
from pages.navigation import SERVER, STEPS, TOOLS, EndOfPage, Step, keep_heading, link
from pages.reading import ask_if_in_doubt
from pages.session import current_user, enter, open_project
from pages.source import describe_sending
from pages.widgets import html, showing_problems
from webst_core.environment import environment
from webst_core.errors import InputError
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
    "skipped": "do_not_disturb_on",
}
_TOOL_ICONS = {
    "improve": "rate_review",
    "experiments": "science",
    "history": "history",
    "sources": "travel_explore",
    "share": "share",
    "server": "dns",
}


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


def _header(user: User, project: Project | None, current: Step) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap=None, key="header"):
        name = project.state.name if project else ""
        html('<div class="brand"><b>Webst</b><span>{}</span></div>', name)
        tools = list(TOOLS) if project else []
        if user.is_operator:
            tools.append(SERVER)
        for tool in tools:
            mark = "-current" if tool == current else ""
            with st.container(key=f"tool-{tool.name}{mark}", width="content"):
                link(tool, project, tool.title, _TOOL_ICONS[tool.name])
        if environment().oidc_issuer:
            with st.container(width="content"):
                html(
                    '<a class="account" href="/sign-out" title="Signed in as {}">Sign out</a>',
                    user.id,
                )


def _step_indicator(project: Project | None, current: Step) -> None:
    if project is None:
        return
    states = step_states(project)
    with st.container(horizontal=True, gap=None, vertical_alignment="center", key="steps"):
        for number, step in enumerate(STEPS, start=1):
            state = states.get(step.name, "done")
            marks = f"{state.replace(' ', '-')}{'-current' if step == current else ''}"
            with st.container(key=f"step-{step.name}-is-{marks}", width="content"):
                label = step.title if state in ("done", "to do") else f"{step.title} · {state}"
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
