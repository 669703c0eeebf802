"""What surrounds every page: the header, the step indicator and the run-everything button."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages import jobs
from pages.navigation import SERVER, STEPS, TOOLS, Step, link
from pages.session import current_user, open_project
from pages.source import describe_sending
from pages.widgets import html, show_problem, showing_problems
from webst_core.environment import environment
from webst_core.errors import InputError
from webst_core.workspace.project import Project
from webst_core.workspace.steps import step_states
from webst_core.workspace.team.access import User, require_welcome

_ICONS = {
    "done": "check_circle",
    "queued": "hourglass_top",
    "running": "pending",
    "failed": "error",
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
        _header(user, project, step)
        _step_indicator(project, step)
        show_problem("page")
        with st.container(key="watcher"):
            if project:
                jobs.keep_up(project, step)
        with st.container(key=f"page-{step.name}"):
            page.run()


def _header(user: User, project: Project | None, current: Step) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap=None, key="header"):
        name = project.state.name if project else ""
        html('<div class="brand"><b>Webst</b><span>{}</span></div>', name)
        for tool in (*TOOLS * bool(project), *[SERVER] * user.is_operator):
            mark = "-current" * (tool == current)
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
        try:
            sending = describe_sending(project) if project.editable else None
        except InputError:
            sending = None
        ready = sending is not None and jobs.can_start(project)
        run = st.button(
            "Run all steps", type="primary", icon=":material/play_arrow:", disabled=not ready
        )
        note = sending or (
            "" if project.editable else "You can view this project, but not change it."
        )
        html('<div class="sending">{}</div>', note)
    if run:
        jobs.run_all(project)
