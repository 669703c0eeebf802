"""The SQLite file that lists projects, jobs and people, and its migrations."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from webst_core.errors import StorageError, WebstError
from webst_core.records import DISK_FULL

# Each takes the database from one format to the next. Never edit one that has been released.
_MIGRATIONS = (
    """
    CREATE TABLE projects (id TEXT PRIMARY KEY, state TEXT NOT NULL, updated REAL NOT NULL);
    CREATE TABLE jobs (
        id, project, kind, status, then_train, inputs, pool, error, pid, pid_started, started,
        finished
    )
    """,
    """
    ALTER TABLE projects ADD COLUMN owner TEXT NOT NULL DEFAULT '';
    CREATE TABLE members (
        project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        user TEXT NOT NULL,
        role TEXT NOT NULL,
        PRIMARY KEY (project, user)
    );
    CREATE TABLE people (
        id TEXT PRIMARY KEY,
        removed INTEGER NOT NULL DEFAULT 0,
        signed_out REAL NOT NULL DEFAULT 0
    );
    CREATE TABLE deleting (project TEXT PRIMARY KEY);
    ALTER TABLE jobs RENAME TO old_jobs;
    CREATE TABLE jobs (
        id TEXT NOT NULL,
        project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        kind TEXT NOT NULL,
        status TEXT NOT NULL,
        then_train INTEGER NOT NULL,
        inputs TEXT NOT NULL,
        pool TEXT,
        error TEXT,
        pid INTEGER NOT NULL,
        pid_started REAL NOT NULL,
        started REAL NOT NULL,
        finished REAL,
        user TEXT NOT NULL,
        began REAL,
        PRIMARY KEY (project, id)
    );
    INSERT INTO jobs SELECT *, '', started FROM old_jobs ORDER BY rowid;
    DROP TABLE old_jobs;
    CREATE UNIQUE INDEX one_active_job ON jobs (project) WHERE status IN ('queued', 'running')
    """,
    """
    CREATE TABLE approvals (
        project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        source TEXT NOT NULL,
        query TEXT NOT NULL,
        PRIMARY KEY (project, source, query)
    );
    ALTER TABLE jobs ADD COLUMN collections TEXT NOT NULL DEFAULT '';
    ALTER TABLE people ADD COLUMN readmitted INTEGER NOT NULL DEFAULT 0
    """,
)
VERSION = len(_MIGRATIONS)
_RESERVE_BYTES = 2 * 1024**2
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
_FRESH_SECONDS = 0.2
_thread = threading.local()
_last_write = object()

Answer = TypeVar("Answer")


def connect(root: Path) -> sqlite3.Connection:
    """This thread's connection. Outside `transaction`, each statement stands alone."""
    if getattr(_thread, "root", None) != root:
        _thread.database = sqlite3.connect(root / "webst.db", timeout=30, isolation_level=None)
        _thread.database.row_factory = sqlite3.Row
        _thread.database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        _thread.root = root
    database: sqlite3.Connection = _thread.database
    if _version(database) < VERSION:
        with _locked(root, database):
            for statement in ";".join(_MIGRATIONS[_version(database) :]).split(";"):
                database.execute(statement)
            database.execute(f"PRAGMA user_version = {VERSION}")
    return database


def _version(database: sqlite3.Connection) -> int:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise WebstError("These projects were saved by a newer Webst. Upgrade to open them.")
    return int(version)


@contextmanager
def transaction(root: Path) -> Iterator[sqlite3.Connection]:
    """It holds the write lock from the start. One inside another is part of it."""
    database = connect(root)
    if database.in_transaction:
        yield database
    else:
        with _locked(root, database):
            yield database


@contextmanager
def _locked(root: Path, database: sqlite3.Connection) -> Iterator[None]:
    global _last_write
    try:
        database.execute("BEGIN IMMEDIATE")
        with database:
            yield
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith(_NO_ROOM):
            raise
        (root / "reserve").unlink(missing_ok=True)
        raise StorageError(DISK_FULL) from error
    finally:
        _last_write = object()


class Lately(Generic[Answer]):
    """An answer that a page asks for a hundred times.

    It is read again after any write by this process, inside a transaction, and after a moment.
    """

    def __init__(self, read: Callable[[], Answer]) -> None:
        self._read = read
        self._kept: tuple[object, float, Answer] | None = None

    def __call__(self) -> Answer:
        kept, write, now = self._kept, _last_write, time.monotonic()
        if hasattr(_thread, "database") and _thread.database.in_transaction:
            return self._read()
        if kept is None or kept[0] is not write or now > kept[1] + _FRESH_SECONDS:
            kept = self._kept = write, now, self._read()
        return kept[2]


def keep_reserve(root: Path) -> None:
    """Space to give up on a full disk, so that jobs can still end and projects be deleted."""
    if not (root / "reserve").exists() and shutil.disk_usage(root).free > 4 * _RESERVE_BYTES:
        with suppress(OSError):
            (root / "reserve").write_bytes(bytes(_RESERVE_BYTES))
