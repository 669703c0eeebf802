"""Starting jobs from a page, and keeping the page in step with them."""

from collections.abc import Callable
from typing import NoReturn

import streamlit as st

from pages.navigation import COMPARE, CORPUS, SNIPPETS, TRAIN, Step, empty_state, go_to
from pages.widgets import action, notice
from webst_core.sources.registry import NO_SOURCE
from webst_core.workspace.jobs import Job
from webst_core.workspace.project import Project
from webst_core.workspace.steps import corpus_problem

_POLL_SECONDS = 0.6


def require_corpus(project: Project) -> None:
    if problem := corpus_problem(project):
        empty_state("The examples are not ready.", problem, CORPUS, project)


def run_all(project: Project) -> NoReturn:
    project.start_all()
    first = TRAIN if project.state.source == NO_SOURCE else SNIPPETS
    st.session_state["following"] = (project.id, first)
    go_to(first, project)


def keep_up(project: Project, step: Step) -> None:
    """Redraw when a job ends, and turn the pages for someone who is watching all steps run."""
    running = project.jobs.running()
    if running and running.then_train and step == SNIPPETS:
        st.session_state["following"] = (project.id, step)  # also after a refresh
    if st.session_state.get("following") == (project.id, step):
        newest = project.jobs.all()[0]
        if step == SNIPPETS and newest.kind == "train":
            st.session_state["following"] = (project.id, TRAIN)
            go_to(TRAIN, project)
        if newest.status != "running":
            del st.session_state["following"]
        if step == TRAIN and newest.status == "done":
            go_to(COMPARE, project)
    else:
        st.session_state.pop("following", None)
    if running:
        _redraw_when_ended(project, running)


@st.fragment(run_every=_POLL_SECONDS)
def _redraw_when_ended(project: Project, job: Job) -> None:
    running = project.jobs.running()
    if running is None or running.id != job.id:
        st.rerun()


def live(job: Job, draw: Callable[[], None]) -> None:
    st.fragment(draw, run_every=_POLL_SECONDS if job.status == "running" else None)()


def cancel_button(project: Project) -> None:
    st.button("Cancel", icon=":material/stop_circle:", on_click=action(project.jobs.cancel))


def warn_if_outdated(project: Project, job: Job, advice: str) -> None:
    with st.container():
        if job.status != "running" and not project.is_current(job):
            notice("warning", "Out of date.", f"An earlier step has changed since. {advice}")
