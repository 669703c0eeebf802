"""Starting jobs from a page, and keeping the page in step with them."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from pages.buttons import button
from pages.navigation import (
    COMPARE,
    CORPUS,
    SNIPPETS,
    TRAIN,
    Step,
    empty_state,
    go_to,
    head_for,
    link,
)
from pages.session import fragment
from pages.widgets import notice, show_working
from webst_core.events import SourceStatus
from webst_core.projects.project import Project
from webst_core.projects.steps import corpus_problem
from webst_core.sources.progress import outages
from webst_core.store.job import Job

_POLL_SECONDS = 0.8
_DOING = {
    "fetch": "the fetch",
    "train": "training",
    "experiment": "the experiment",
    "classify": "classifying",
    "group": "grouping",
    "ask": "the language model",
    "encode": "encoding",
}
_SHOWN_ON = {"fetch": SNIPPETS, "train": TRAIN}


def require_corpus(project: Project) -> None:
    if problem := corpus_problem(project):
        empty_state("The examples are not ready.", problem, CORPUS, project)


def why_busy(project: Project) -> str | None:
    job = project.jobs.active()
    return f"Wait for {_DOING[job.kind]} to end, or cancel it." if job else None


def run_all(project: Project) -> None:
    project.runs.start_all()
    _follow_from(SNIPPETS if project.state.sources else TRAIN, project)


def watch(project: Project, job: Job) -> None:
    _follow_from(_SHOWN_ON[job.kind], project)


def train_now(project: Project, start: Callable[[], None]) -> None:
    start()
    _follow_from(TRAIN, project)


def _follow_from(step: Step, project: Project) -> None:
    st.session_state["following"] = (project.id, step)
    head_for(step, project)


def keep_up(project: Project, step: Step) -> None:
    """Redraw when a job ends, and turn the pages for someone who is watching all steps run."""
    running = project.jobs.active()
    if running and running.then_train and step == SNIPPETS:
        st.session_state["following"] = (project.id, step)  # also after a refresh
    # The mark moves only on arrival, because a click that comes in meanwhile can undo a page turn.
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
        down = outages_of(project, running)
        fragment(project, partial(_watch, project, running, down), _POLL_SECONDS)
        show_outages(down)
        if down and running.kind == "fetch":
            link(SNIPPETS, project, "See what else you can do", "arrow_forward")


def show_outages(down: list[SourceStatus]) -> None:
    for outage in down:
        notice("warning", outage.problem, "Webst is trying again.")


def outages_of(project: Project, job: Job) -> list[SourceStatus]:
    return outages(project.jobs.folder(job).events()) if job.active else []


def _watch(project: Project, job: Job, down: list[SourceStatus]) -> None:
    now = project.jobs.active()
    if now is None or (now.id, now.status, outages_of(project, now)) != (job.id, job.status, down):
        st.rerun()
    if place := now.status == "queued" and project.jobs.place_in_queue(now):
        notice(
            "info",
            f"Waiting: number {place} in the queue.",
            "It starts by itself, even if you leave.",
        )


def live(project: Project, job: Job, draw: Callable[[], None]) -> None:
    fragment(project, draw, _POLL_SECONDS if job.active else None)


def follow(
    project: Project, job: Job, draw: Callable[[], None], down: Sequence[SourceStatus] = ()
) -> None:
    """`live` for a job's own page, which watches for its end in the same poll."""

    def watch_and_draw() -> None:
        with st.container():
            if job.active:
                _watch(project, job, list(down))
        draw()

    live(project, job, watch_and_draw)


def show_activity(project: Project, job: Job) -> None:
    def draw() -> None:
        events = project.jobs.folder(job).events()
        show_working(st.empty(), events[-1] if events else None)

    live(project, job, draw)


def cancel_button(project: Project, job: Job) -> None:
    cancel = partial(project.jobs.cancel, job)
    button(f"Cancel {_DOING[job.kind]}", cancel, f"cancel-{job.id}", icon=":material/stop_circle:")


def warn_if_outdated(project: Project, job: Job, advice: str) -> None:
    with st.container():
        if not job.active and not project.runs.is_current(job):
            notice("warning", "Out of date.", f"An earlier step has changed since. {advice}")
