"""What surrounds every page: the header, the step indicator and the run-everything button."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages import jobs
from pages.navigation import START, STEPS, TOOLS, Step, current_project, link
from pages.source import describe_sending
from pages.widgets import html, show_problem, showing_problems
from webst_core.errors import InputError
from webst_core.workspace.project import Project
from webst_core.workspace.steps import step_states

_ICONS = {
    "done": "check_circle",
    "running": "pending",
    "failed": "error",
    "out of date": "history",
    "skipped": "do_not_disturb_on",
}
_TOOL_ICONS = {"experiments": "science", "history": "history"}


def show(page: StreamlitPage, step: Step) -> None:
    st.html(Path(__file__).with_name("style.css"))
    with showing_problems():
        project = current_project()
        _header(project)
        _step_indicator(project, step)
        show_problem("page")
        with st.container(key="watcher"):
            if project:
                jobs.keep_up(project, step)
        with st.container(key=f"page-{step.name}"):
            page.run()


def _header(project: Project | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="header"):
        name = project.state.name if project else ""
        html('<div class="brand"><b>Webst</b><span>{}</span></div>', name)
        if project is None:
            return
        try:
            sending = describe_sending(project)
        except InputError:
            sending = None
        html('<div class="sending">{}</div>', sending or "")
        if st.button(
            "Run all steps",
            type="primary",
            icon=":material/play_arrow:",
            disabled=sending is None or project.jobs.running() is not None,
        ):
            jobs.run_all(project)


def _step_indicator(project: Project | None, current: Step) -> None:
    states = step_states(project) if project else {}
    with st.container(horizontal=True, gap=None, key="steps"):
        for number, step in enumerate(STEPS, start=1):
            state = "done" if project and step == START else states.get(step.name, "to do")
            marks = f"{state.replace(' ', '-')}{'-current' if step == current else ''}"
            with st.container(key=f"step-{step.name}-is-{marks}", width="content"):
                label = step.title if state in ("done", "to do") else f"{step.title} · {state}"
                link(step, project, label, _ICONS.get(state, f"counter_{number}"))
        st.space("stretch")
        for tool in TOOLS:
            with st.container(
                key=f"step-{tool.name}{'-current' * (tool == current)}", width="content"
            ):
                link(tool, project, tool.title, _TOOL_ICONS[tool.name])
