"""Fetches and training runs, each in a process of its own that outlives the page and the server."""

import secrets
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

import psutil

from webst_core.errors import InputError
from webst_core.lab.experiment import Experiment
from webst_core.records import Record, fingerprint
from webst_core.sources.pool import Pool
from webst_core.workspace.database import transaction
from webst_core.workspace.job_folder import JobFolder, Request

Kind = Literal["fetch", "train", "experiment"]
Status = Literal["running", "done", "failed", "cancelled"]

KILLED = "The work was stopped from outside before it finished."
_SECONDS_TO_TIDY_UP = 2


class Job(Record):
    id: str
    project: str
    kind: Kind
    status: Status = "running"
    then_train: bool = False
    inputs: str  # a fingerprint, which tells whether the project has changed since
    pool: str | None = None  # a fingerprint of its snippets, once they are stored
    error: str | None = None
    pid: int
    pid_started: float
    started: float
    finished: float | None = None

    def process(self) -> psutil.Process | None:
        """The worker, if it lives. Its start time tells it from a later owner of the pid."""
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            same = abs(process.create_time() - self.pid_started) < 2
            return process if same and process.status() != psutil.STATUS_ZOMBIE else None
        return None


class Jobs:
    """The jobs of one project."""

    def __init__(self, root: Path, project: str) -> None:
        self._root, self._project = root, project

    def folder(self, job: Job) -> JobFolder:
        return JobFolder(self._root / "projects" / self._project / "jobs" / job.id)

    def all(self) -> list[Job]:
        """Newest first. A job whose process has gone is marked as failed."""
        jobs = self._select()
        dead = [job for job in jobs if job.status == "running" and job.process() is None]
        for job in dead:
            self.finish(job, "failed", KILLED)
        return self._select() if dead else jobs

    def get(self, job_id: str) -> Job:
        with transaction(self._root) as database:
            database.execute("BEGIN IMMEDIATE")  # waits for the transaction that launched it
            return Job(**database.execute("SELECT * FROM jobs WHERE id = ?", (job_id,)).fetchone())

    def running(self) -> Job | None:
        return next((job for job in self.all() if job.status == "running"), None)

    def runs(self) -> list[Job]:
        return [job for job in self.all() if job.kind == "train" and job.status == "done"]

    def start_fetch(self, request: Request, inputs: str, then_train: bool) -> None:
        self._launch(self._prepare("fetch", request, inputs, None).changed(then_train=then_train))

    def start_training(self, request: Request, pool: Pool) -> None:
        self._launch(self._prepare("train", request, request.run_inputs, pool))

    def start_experiment(self, experiment: Experiment) -> None:
        job = self._new("experiment", fingerprint(experiment))
        self.folder(job).save_experiment(experiment)
        self._launch(job)

    def follow_with_training(self, fetch: Job) -> Job | None:
        """Hand over in one transaction, so that no page sees a gap between the two."""
        folder = self.folder(fetch)
        job = self._prepare("train", folder.request(), folder.request().run_inputs, folder.pool())
        with transaction(self._root) as database:
            if not _finish(database, fetch, "done", None):
                return None
            _insert(database, job)
        return job

    def store_pool(self, job: Job, pool: Pool) -> None:
        self.folder(job).save_pool(pool)
        with transaction(self._root) as database:
            database.execute("UPDATE jobs SET pool = ? WHERE id = ?", (pool_key(pool), job.id))

    def finish(self, job: Job, status: Status, error: str | None = None) -> None:
        with transaction(self._root) as database:
            _finish(database, job, status, error)

    def cancel(self) -> None:
        while job := self.running():  # a fetch may hand over to its training meanwhile
            self.finish(job, "cancelled")
            process = job.process()
            if process is not None and process != psutil.Process():
                with suppress(psutil.NoSuchProcess):
                    family = [process, *process.children(recursive=True)]
                    process.terminate()
                    for survivor in psutil.wait_procs(family, timeout=_SECONDS_TO_TIDY_UP)[1]:
                        survivor.kill()

    def _select(self) -> list[Job]:
        with transaction(self._root) as database:
            query = "SELECT * FROM jobs WHERE project = ? ORDER BY rowid DESC"
            return [Job(**row) for row in database.execute(query, (self._project,))]

    def _new(self, kind: Kind, inputs: str) -> Job:
        owner = psutil.Process()  # until a worker takes over
        return Job(
            id=secrets.token_hex(8),
            project=self._project,
            kind=kind,
            inputs=inputs,
            pid=owner.pid,
            pid_started=owner.create_time(),
            started=time.time(),
        )

    def _prepare(self, kind: Kind, request: Request, inputs: str, pool: Pool | None) -> Job:
        job = self._new(kind, inputs)
        self.folder(job).save_request(request)
        if pool is None:
            return job
        self.folder(job).save_pool(pool)
        return job.changed(pool=pool_key(pool))

    def _launch(self, job: Job) -> None:
        self.all()  # frees the place of a dead job
        try:
            with transaction(self._root) as database:
                _insert(database, job)
                worker = self._spawn(job)
                database.execute(
                    "UPDATE jobs SET pid = ?, pid_started = ? WHERE id = ?",
                    (worker.pid, psutil.Process(worker.pid).create_time(), job.id),
                )
        except sqlite3.IntegrityError as error:
            raise InputError(
                "This project is already at work. Wait, or cancel that first."
            ) from error
        threading.Thread(target=worker.wait, daemon=True).start()  # so it leaves no zombie

    def _spawn(self, job: Job) -> subprocess.Popen[bytes]:
        module = [sys.executable, "-P", "-m", "webst_core.workspace.worker"]
        with (self.folder(job).path / "worker.log").open("wb") as log:
            return subprocess.Popen(
                [*module, str(self._root), job.project, job.id],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )


def pool_key(pool: Pool) -> str:
    return fingerprint([(snippet.id, snippet.web_label) for snippet in pool.snippets])


def _insert(database: sqlite3.Connection, job: Job) -> None:
    names = list(Job.model_fields)
    values = ", ".join(f":{name}" for name in names)
    database.execute(f"INSERT INTO jobs ({', '.join(names)}) VALUES ({values})", dict(job))


def _finish(database: sqlite3.Connection, job: Job, status: Status, error: str | None) -> bool:
    query = (
        "UPDATE jobs SET status = ?, error = ?, finished = ? WHERE id = ? AND status = 'running'"
    )
    return database.execute(query, (status, error, time.time(), job.id)).rowcount == 1
