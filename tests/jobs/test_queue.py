"""A shared server's queue, and its limits on a job."""

import os
import resource
import time

import psutil
import pytest

from tests.support.helpers import approving, run_all_steps, settled, wait_until
from tests.support.team import (
    EDITOR,
    OPERATOR,
    OWNER,
    example,
    exported,
    projects_of,
    trained,
)
from webst_core.admin.operating import Operations
from webst_core.jobs import queue
from webst_core.projects.archive import import_project
from webst_core.projects.steps import step_states
from webst_core.store import job_rows
from webst_core.store.access import SYSTEM, User

pytestmark = [pytest.mark.usefixtures("team"), pytest.mark.processes]


def test_users_take_turns_in_the_queue(fake_wiki, monkeypatch):
    monkeypatch.setenv("WEBST_JOB_SLOTS", "1")
    fake_wiki.stall_at = 1
    eager, patient = [example(OWNER, "wiki") for _ in range(3)], example(EDITOR, "wiki")
    for project in (*eager, patient):
        approving(project, project.runs.start_fetch)
    places = [p.jobs.place_in_queue(p.jobs.active()) for p in (*eager, patient)]
    assert places == [None, 2, 3, 1] and step_states(patient)["snippets"] == "queued"
    operations = Operations(User(OPERATOR))
    operations.cancel(next(job for job in operations.jobs() if job.project == eager[2].id))
    fake_wiki.released.set()
    jobs = [settled(project).runs.fetch() for project in (eager[0], patient, eager[1], eager[2])]
    assert [job.status for job in jobs] == ["done"] * 3 + ["cancelled"]
    assert jobs[0].finished <= jobs[1].began and jobs[1].finished <= jobs[2].began


def test_cancelling_a_job_spares_the_one_that_its_worker_launched(fake_wiki, monkeypatch):
    monkeypatch.setenv("WEBST_JOB_SLOTS", "2")
    fake_wiki.stall_at = 1
    first, killed, waiting = (example(source="wiki") for _ in range(3))
    for project in (first, killed, waiting):
        approving(project, project.runs.start_fetch)
    launcher = first.jobs.active().process()
    killed.jobs.active().process().kill()
    wait_until(lambda: job_rows.active(first.access.root)[0].process() in launcher.children())
    first.jobs.cancel()
    fake_wiki.released.set()
    assert settled(waiting).runs.fetch().status == "done"


@pytest.mark.parametrize(
    "variable, value, said", [("MINUTES", "0.01", "minutes"), ("MEGABYTES", "20", "memory")]
)
def test_a_job_past_a_limit_is_ended(fake_wiki, monkeypatch, variable, value, said):
    monkeypatch.setenv(f"WEBST_JOB_{variable}", value)
    fake_wiki.stall_at = 1
    project = run_all_steps(example(source="wiki"))
    assert said in settled(project).runs.fetch().error
    wait_until(lambda: project.runs.fetch().process() is None)


def test_when_nothing_can_be_written_no_job_stays_running_and_nothing_is_lost(fake_wiki):
    project = trained(example())
    project.update(sources=["wiki"])
    fake_wiki.stall_at = 1
    run_all_steps(project)
    worker = project.jobs.active().process()
    wait_until(lambda: fake_wiki.queries)
    worker.rlimit(resource.RLIMIT_FSIZE, (0, 0))  # as a full disk would, for this process alone
    fake_wiki.released.set()
    assert settled(project).runs.fetch().status == "failed"
    assert import_project(projects_of(OWNER), exported(project), "a").jobs.runs()


def test_the_operator_s_cancel_follows_a_fetch_into_its_training():
    project = example()
    project.update_settings(recipe="paper", learner="svm", iterations=50, per_iteration=1)
    run_all_steps(project)
    (fetch,) = Operations(SYSTEM).jobs()
    wait_until(lambda: Operations(SYSTEM).jobs()[0].kind == "train")
    fetch.process().suspend()
    Operations(SYSTEM).cancel(fetch)
    assert [job.status for job in project.jobs.all()] == ["cancelled", "done"]


def test_a_step_of_the_clock_ends_no_job(fake_wiki, monkeypatch):
    fake_wiki.stall_at = 1
    project = run_all_steps(example(source="wiki"))
    wait_until(lambda: fake_wiki.queries)
    now, created, step = time.time, psutil.Process.create_time, 2 * 3600
    with monkeypatch.context() as stepped:
        stepped.setattr(time, "time", lambda: now() + step)
        stepped.setattr(psutil.Process, "create_time", lambda process: created(process) + step)
        queue.tend(project.access.root)
        job = project.jobs.active()
        assert job.status == "running" and not job.is_dead
    assert job.changed(pid=os.getpid()).is_dead  # as when another process has taken its pid
    fake_wiki.released.set()
    assert settled(project).runs.latest()
