"""A job's row in the database."""

import sqlite3
import time
from contextlib import suppress
from typing import Literal

import psutil

from webst_core.records import Id, Record

Kind = Literal["fetch", "train", "experiment", "classify"]
Status = Literal["queued", "running", "done", "failed", "cancelled"]
ACTIVE = "status IN ('queued', 'running')"


class Job(Record):
    id: Id
    project: str
    kind: Kind
    status: Status = "queued"
    then_train: bool = False
    inputs: str  # a fingerprint, which tells whether the project has changed since
    pool: str | None = None  # a fingerprint of its snippets, once they are stored
    collections: str = ""  # a fingerprint of the local files that those came from
    error: str | None = None  # a fetch that is done has one if it went on without a source
    user: str = ""
    pid: int = 0
    pid_started: float = 0
    started: float
    began: float | None = None  # when it left the queue
    finished: float | None = None

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def partial(self) -> bool:
        """Whether a fetch has ended with only some of its snippets."""
        return bool(self.pool) and not self.active and (self.status != "done" or bool(self.error))

    def continues(self, other: "Job") -> bool:
        """Whether it is that job, or the training that followed it in the same process."""
        same_process = (self.pid, self.pid_started) == (other.pid, other.pid_started)
        return self.id == other.id or (bool(self.pid) and same_process)

    def process(self) -> psutil.Process | None:
        """The worker, if it lives. Its start time tells it from a later owner of the pid."""
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            same = self.pid and abs(process.create_time() - self.pid_started) < 2
            return process if same and process.status() != psutil.STATUS_ZOMBIE else None
        return None

    @property
    def is_dead(self) -> bool:
        return self.status == "running" and self.process() is None

    def insert(self, database: sqlite3.Connection) -> None:
        names = list(Job.model_fields)
        values = ", ".join(f":{name}" for name in names)
        database.execute(f"INSERT INTO jobs ({', '.join(names)}) VALUES ({values})", dict(self))

    def update(self, database: sqlite3.Connection, **values: object) -> None:
        assignments = ", ".join(f"{name} = :{name}" for name in values)
        query = f"UPDATE jobs SET {assignments} WHERE project = :project AND id = :id"
        database.execute(query, values | {"project": self.project, "id": self.id})

    def end(self, database: sqlite3.Connection, status: Status, error: str | None = None) -> bool:
        """False if it had ended already."""
        query = (
            "UPDATE jobs SET status = ?, error = ?, finished = ? "
            f"WHERE project = ? AND id = ? AND {ACTIVE}"
        )
        values = (status, error, time.time(), self.project, self.id)
        return database.execute(query, values).rowcount == 1


def select_jobs(database: sqlite3.Connection, condition: str, *values: object) -> list[Job]:
    """Newest first."""
    query = f"SELECT * FROM jobs WHERE {condition} ORDER BY rowid DESC"
    return [Job(**row) for row in database.execute(query, values).fetchall()]
