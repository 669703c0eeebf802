"""Each job's row in the database. Lists have the newest first, and callers check access."""

import sqlite3
import time
from pathlib import Path

from webst_core.errors import BusyError
from webst_core.store.database import connect, transaction
from webst_core.store.job import Job, Kind, Status

BUSY = "This project is already at work. Wait, or cancel that first."
_ACTIVE = "status IN ('queued', 'running')"


def of_project(root: Path, project: str) -> list[Job]:
    return _select(root, "project = ?", project)


def active(root: Path) -> list[Job]:
    return _select(root, _ACTIVE)


def active_or_recent(root: Path, count: int) -> list[Job]:
    return _select(root, f"{_ACTIVE} OR rowid > (SELECT MAX(rowid) FROM jobs) - ?", count)


def find(root: Path, project: str, job: str) -> Job | None:
    found = _select(root, "project = ? AND id = ?", project, job)
    return found[0] if found else None


def last_served(root: Path) -> dict[str, float | None]:
    """When each user's latest job left the queue."""
    query = "SELECT user, MAX(began) FROM jobs GROUP BY user"
    return dict(connect(root).execute(query).fetchall())


def _select(root: Path, condition: str, *values: object) -> list[Job]:
    query = f"SELECT * FROM jobs WHERE {condition} ORDER BY rowid DESC"
    return [Job(**row) for row in connect(root).execute(query, values).fetchall()]


def insert(root: Path, job: Job) -> None:
    """A project can have one active job."""
    columns = ", ".join(Job.model_fields)
    places = ", ".join(f":{name}" for name in Job.model_fields)
    try:
        with transaction(root) as database:
            database.execute(f"INSERT INTO jobs ({columns}) VALUES ({places})", dict(job))
    except sqlite3.IntegrityError as error:
        raise BusyError(BUSY) from error


def update(root: Path, job: Job, **values: object) -> None:
    assignments = ", ".join(f"{name} = :{name}" for name in values)
    query = f"UPDATE jobs SET {assignments} WHERE project = :project AND id = :id"
    with transaction(root) as database:
        database.execute(query, values | {"project": job.project, "id": job.id})


def end(root: Path, job: Job, status: Status, error: str | None = None) -> bool:
    """False if it had ended already."""
    query = f"""
        UPDATE jobs SET status = ?, error = ?, finished = ?
        WHERE project = ? AND id = ? AND {_ACTIVE}
    """
    values = (status, error, time.time(), job.project, job.id)
    with transaction(root) as database:
        return database.execute(query, values).rowcount == 1


def delete_if_finished(root: Path, project: str, job: str) -> bool:
    query = "DELETE FROM jobs WHERE project = ? AND id = ? AND finished IS NOT NULL"
    with transaction(root) as database:
        return database.execute(query, (project, job)).rowcount == 1


def delete_of_kind(root: Path, project: str, kind: Kind) -> None:
    with transaction(root) as database:
        database.execute("DELETE FROM jobs WHERE project = ? AND kind = ?", (project, kind))
