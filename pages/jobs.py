"""Starting jobs from a page, and keeping the page in step with them."""

from collections.abc import Callable
from functools import partial
from typing import NoReturn

import streamlit as st

from pages.navigation import COMPARE, CORPUS, SNIPPETS, TRAIN, Step, empty_state, go_to
from pages.session import fragment
from pages.widgets import change_button, notice, show_working
from webst_core.sources.registry import NO_SOURCE
from webst_core.workspace.jobs.job import Job
from webst_core.workspace.project import Project
from webst_core.workspace.steps import corpus_problem

_POLL_SECONDS = 0.8
_SHOWN_ON = {"fetch": SNIPPETS, "train": TRAIN}


def require_corpus(project: Project) -> None:
    if problem := corpus_problem(project):
        empty_state("The examples are not ready.", problem, CORPUS, project)


def can_start(project: Project) -> bool:
    return project.editable and project.jobs.active() is None


def run_all(project: Project) -> NoReturn:
    project.start_all()
    first = TRAIN if project.state.source == NO_SOURCE else SNIPPETS
    st.session_state["following"] = (project.id, first)
    go_to(first, project)


def keep_up(project: Project, step: Step) -> None:
    """Redraw when a job ends, and turn the pages for someone who is watching all steps run."""
    running = project.jobs.active()
    if running and running.then_train and step == SNIPPETS:
        st.session_state["following"] = (project.id, step)  # also after a refresh
    # The mark moves only on arrival, because a poll that comes in meanwhile can undo a page turn.
    if step == TRAIN and st.session_state.get("following") == (project.id, SNIPPETS):
        st.session_state["following"] = (project.id, step)
    if st.session_state.get("following") == (project.id, step):
        newest = project.jobs.all()[0]
        if step == SNIPPETS and newest.kind == "train":
            go_to(TRAIN, project)
        if step == TRAIN and newest.status == "done":
            go_to(COMPARE, project)
        if not newest.active:
            del st.session_state["following"]
    else:
        st.session_state.pop("following", None)
    if running and _SHOWN_ON.get(running.kind) != step:
        fragment(project, partial(_watch, project, running), _POLL_SECONDS)


def _watch(project: Project, job: Job) -> None:
    now = project.jobs.active()
    if now is None or (now.id, now.status) != (job.id, job.status):
        st.rerun()
    if place := now.status == "queued" and project.jobs.place_in_queue(now):
        notice(
            "info",
            f"Waiting: number {place} in the queue.",
            "It starts by itself, even if you leave.",
        )


def live(project: Project, job: Job, draw: Callable[[], None]) -> None:
    fragment(project, draw, _POLL_SECONDS if job.active else None)


def follow(project: Project, job: Job, draw: Callable[[], None]) -> None:
    """`live` for a job's own page, which also watches for its end.

    That page turns by itself. A second poll, arriving in mid-turn, would leave the next one blank.
    """

    def watch_and_draw() -> None:
        with st.container():
            if job.active:
                _watch(project, job)
        draw()

    live(project, job, watch_and_draw)


def show_activity(project: Project, job: Job) -> None:
    def draw() -> None:
        events = project.jobs.folder(job).events()
        show_working(st.empty(), events[-1] if events else None)

    live(project, job, draw)


def cancel_button(project: Project) -> None:
    change_button("Cancel", project.jobs.cancel, icon=":material/stop_circle:")


def warn_if_outdated(project: Project, job: Job, advice: str) -> None:
    with st.container():
        if not job.active and not project.is_current(job):
            notice("warning", "Out of date.", f"An earlier step has changed since. {advice}")
