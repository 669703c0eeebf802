"""Which jobs run. The server and every worker call `tend`, so the queue outlives any of them."""

import os
import time
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import psutil

from webst_core.environment import environment
from webst_core.errors import StorageError
from webst_core.jobs import launching
from webst_core.store import job_rows
from webst_core.store.database import transaction
from webst_core.store.job import Job, Status
from webst_core.store.storage import MEGABYTE

KILLED = "The work was stopped from outside before it finished."
_SECONDS_TO_TIDY_UP = 2


def waiting_line(root: Path) -> list[Job]:
    """Users take turns: the fewest jobs going comes first, then the longest since served."""
    active = job_rows.active(root)[::-1]
    ahead = Counter(job.user for job in active if job.status == "running")
    served = job_rows.last_served(root)
    turns = {}
    for job in active:
        if job.status == "queued":
            turns[job] = (ahead[job.user], served.get(job.user) or 0, job.started)
            ahead[job.user] += 1
    return sorted(turns, key=turns.__getitem__)


def tend(root: Path) -> None:
    """End the jobs that have died or passed a limit, and start those whose turn it is."""
    active = job_rows.active(root)
    for job in active:
        if job.status == "running" and (problem := _problem(job)):
            stop(root, job, "failed", problem)
    if any(job.status == "queued" for job in active):
        with suppress(StorageError), transaction(root):
            running = sum(job.status == "running" for job in job_rows.active(root))
            for job in waiting_line(root)[: max(0, environment().slots - running)]:
                _launch(root, job)


def _problem(job: Job) -> str | None:
    limits, family = environment().limits, _family(job)
    if not family:
        return KILLED
    if time.monotonic() - _watched_since(job.pid, job.pid_started) > 60 * limits.job_minutes:
        return f"It passed this server's limit of {limits.job_minutes:g} minutes for one job."
    with suppress(psutil.Error):
        if sum(each.memory_info().rss for each in family) > limits.job_megabytes * MEGABYTE:
            return f"It passed this server's limit of {limits.job_megabytes:,} MB of memory."
    return None


@lru_cache(maxsize=1000)
def _watched_since(pid: int, started: float) -> float:
    """By a clock that cannot be set. A worker watches its own job from the start."""
    return time.monotonic()


def _family(job: Job) -> list[psutil.Process]:
    """The worker's helpers, then the worker. Other jobs that it has launched are not its own."""
    process = job.process()
    return [*_helpers(job, process), process] if process else []


def _helpers(job: Job, process: psutil.Process) -> list[psutil.Process]:
    helpers = []
    with suppress(psutil.Error):
        for child in process.children():
            with suppress(psutil.Error):
                if job.is_marked(child):  # on Windows, its parent is only a launcher
                    helpers += [*_helpers(job, child), child]
                elif launching.WORKER not in child.cmdline():
                    helpers += [child, *child.children(recursive=True)]
    return helpers


def end(root: Path, job: Job, status: Status, error: str | None = None) -> bool:
    for _ in range(2):  # a full disk gives up its reserve at the first try
        with suppress(StorageError):
            return job_rows.end(root, job, status, error)
    return True


def stop(root: Path, job: Job, status: Status, error: str | None = None) -> None:
    if not end(root, job, status, error):
        return
    ended = job_rows.find(root, job.project, job.id)  # it may have left the queue meanwhile
    if ended is None or not (family := _family(ended)):
        return
    with suppress(psutil.Error, OSError):
        family[-1].send_signal(launching.STOP_SIGNAL)
    deadline = time.monotonic() + _SECONDS_TO_TIDY_UP
    while ended.process() and time.monotonic() < deadline:
        time.sleep(0.02)
    for survivor in family:
        with suppress(psutil.Error):
            survivor.kill()


def cancel(root: Path, job: Job) -> None:
    """That job, or the training that has followed it since."""
    for _ in range(2):  # a fetch may hand over to its training meanwhile
        jobs = job_rows.of_project(root, job.project)
        named = next((each for each in jobs if each.id == job.id), None)
        for each in jobs:
            if each.active and named and each.continues(named):
                stop(root, each, "cancelled")
    tend(root)


def _launch(root: Path, job: Job) -> None:
    try:
        worker = launching.launch(root, job.project, job.id)
    except OSError as error:
        job_rows.end(root, job, "failed", f"It could not be started: {error.strerror}.")
        return
    process = psutil.Process(worker.process.pid)
    if os.name != "nt" and environment().shared:  # pages come before jobs
        with suppress(psutil.Error):
            process.nice(15)
    job_rows.update(
        root,
        job,
        status="running",
        pid=worker.process.pid,
        pid_started=worker.started,
        began=time.time(),
    )
