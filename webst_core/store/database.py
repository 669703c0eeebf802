"""The SQLite file that lists projects, jobs and people."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from webst_core.errors import StorageError, WebstError
from webst_core.migrations.workspace import VERSION, upgrade_workspace
from webst_core.records import DISK_FULL

_RESERVE_BYTES = 2 * 1024**2
NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
_FRESH_SECONDS = 0.2
_thread = threading.local()
_last_write = object()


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
            upgrade_workspace(database, root, _version(database))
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
        if not error.sqlite_errorname.startswith(NO_ROOM):
            raise
        give_up_reserve(root)
        raise StorageError(DISK_FULL) from error
    finally:
        _last_write = object()


class _Kept[Answer](NamedTuple):
    answer: Answer
    last_write: object
    read_at: float


class BriefCache[Answer]:
    """An answer that a page asks for a hundred times.

    It is read again after any write by this process, inside a transaction, and after a moment.
    """

    def __init__(self, read: Callable[[], Answer]) -> None:
        self._read = read
        self._kept: _Kept[Answer] | None = None

    def __call__(self) -> Answer:
        if hasattr(_thread, "database") and _thread.database.in_transaction:
            return self._read()
        kept, last_write, now = self._kept, _last_write, time.monotonic()
        if kept and kept.last_write is last_write and now <= kept.read_at + _FRESH_SECONDS:
            return kept.answer
        answer = self._read()
        self._kept = _Kept(answer, last_write, now)
        return answer


def keep_reserve(root: Path) -> None:
    """Space to give up on a full disk, so that jobs can still end and projects be deleted."""
    if not (root / "reserve").exists() and shutil.disk_usage(root).free > 4 * _RESERVE_BYTES:
        with suppress(OSError):
            (root / "reserve").write_bytes(bytes(_RESERVE_BYTES))


def give_up_reserve(root: Path) -> None:
    (root / "reserve").unlink(missing_ok=True)
