"""How far a project has come, for the step indicator."""

from typing import Literal

from webst_core.errors import InputError
from webst_core.projects.project import Project
from webst_core.store.job import Job

StepState = Literal[
    "to do", "queued", "running", "done", "partial", "failed", "out of date", "skipped"
]


def step_states(project: Project) -> dict[str, StepState]:
    def of(job: Job | None) -> StepState:
        if job is None:
            return "to do"
        if job.active:
            return "queued" if job.status == "queued" else "running"
        if not project.runs.is_current(job):
            return "out of date" if job.pool else "to do"
        if job.kind == "fetch" and job.partial:
            return "partial"
        return "to do" if job.status == "cancelled" else job.status

    fetch, run = project.runs.fetch(), project.runs.in_use()
    states: dict[str, StepState] = {
        "corpus": "done" if corpus_problem(project) is None else "to do",
        "queries": "done" if fetch and project.runs.is_current(fetch) else "to do",
        "snippets": of(fetch),
        "train": of(project.runs.training()),
        "compare": of(run),
        "use": of(run),
    }
    if not project.state.sources:
        states["queries"] = states["snippets"] = "skipped"
    return states


def corpus_problem(project: Project) -> str | None:
    try:
        project.texts.query_split()
    except InputError as error:
        return str(error)
    return None
