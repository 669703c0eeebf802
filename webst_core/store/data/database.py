"""The SQLite file in a project's folder. A large upload so makes no other project wait."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from webst_core.errors import StorageError
from webst_core.records import DISK_FULL
from webst_core.store.database import NO_ROOM

NAME = "data.db"
DAMAGED = "This project's texts and labels are damaged or missing. Restore a backup."

# What a change can outdate. "files" takes in their rows and labels, and the classes.
Part = Literal["files", "labels", "predictions"]

# `classes` is always a JSON list of ids. An empty one says that no class applies, and NULL that
# there is no label.
_SCHEMA = """
    CREATE TABLE versions (part TEXT PRIMARY KEY, version TEXT NOT NULL);
    INSERT INTO versions VALUES ('files', ''), ('labels', ''), ('predictions', '');
    CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL);
    CREATE TABLE classes (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE rows (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        file INTEGER NOT NULL,
        position INTEGER NOT NULL,
        is_removed INTEGER NOT NULL DEFAULT 0,
        is_held_out INTEGER,
        text TEXT NOT NULL
    );
    CREATE INDEX rows_by_file ON rows (file);
    CREATE TABLE labels (
        id INTEGER PRIMARY KEY,
        row INTEGER NOT NULL,
        classes TEXT,
        source TEXT NOT NULL,
        by TEXT NOT NULL,
        at REAL NOT NULL,
        edit INTEGER
    );
    CREATE INDEX labels_by_hand ON labels (row) WHERE source != 'file';
    CREATE INDEX labels_by_edit ON labels (edit) WHERE edit IS NOT NULL;
    CREATE TABLE edits (
        id INTEGER PRIMARY KEY AUTOINCREMENT, by TEXT NOT NULL, kind TEXT NOT NULL, classes TEXT
    );
    CREATE TABLE predictions (
        row INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        run TEXT NOT NULL,
        arm TEXT NOT NULL,
        classes TEXT NOT NULL,
        confidence REAL NOT NULL,
        off_topic INTEGER NOT NULL,
        evidence TEXT,
        link TEXT NOT NULL,
        abstention TEXT,
        answered_by TEXT NOT NULL
    );

    -- An index to the log: a row's latest label from its file (0), a person (1) and a teacher (2).
    CREATE TABLE latest (
        giver INTEGER, row INTEGER, classes TEXT, source TEXT, by TEXT,
        PRIMARY KEY (giver, row)
    ) WITHOUT ROWID;
    CREATE TRIGGER keep_latest AFTER INSERT ON labels BEGIN
        REPLACE INTO latest VALUES (
            CASE new.source WHEN 'file' THEN 0 WHEN 'teacher' THEN 2 ELSE 1 END,
            new.row, new.classes, new.source, new.by
        );
    END;

    CREATE VIEW texts AS
    SELECT id, file, position, is_held_out, text, filed.classes AS filed,
        COALESCE(hand.classes, filed.classes) AS classes,
        IIF(hand.classes IS NULL, 'file', hand.source) AS source,
        IIF(hand.classes IS NULL, '', hand.by) AS by
    FROM rows
    LEFT JOIN latest AS filed ON filed.giver = 0 AND filed.row = id
    LEFT JOIN latest AS hand ON hand.giver = 1 AND hand.row = id
    WHERE NOT is_removed;
"""


class _Open(threading.local):
    def __init__(self) -> None:
        self.databases: dict[Path, sqlite3.Connection] = {}


_open = _Open()


def create(folder: Path) -> None:
    """An empty one, in place of any that is there."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in folder.glob(f"{NAME}*"):
        file.unlink()
    with _explaining_faults(folder), closing(sqlite3.connect(folder / NAME)) as database:
        database.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """All that is read within it is of one moment."""
    with _transaction(folder, "BEGIN") as database:
        yield database


@contextmanager
def writing(folder: Path, *parts: Part) -> Iterator[sqlite3.Connection]:
    """One inside another is part of it. Each of `parts` gets a new version."""
    with _transaction(folder, "BEGIN IMMEDIATE") as database:
        set_versions(folder, dict.fromkeys(parts, secrets.token_hex(8)))
        yield database


def versions(folder: Path) -> dict[Part, str]:
    with reading(folder) as database:
        return dict(database.execute("SELECT part, version FROM versions").fetchall())


def set_versions(folder: Path, new: dict[Part, str]) -> None:
    with _transaction(folder, "BEGIN IMMEDIATE") as database:
        database.executemany("REPLACE INTO versions VALUES (?, ?)", new.items())


@contextmanager
def _transaction(folder: Path, begin: str) -> Iterator[sqlite3.Connection]:
    if folder in _open.databases:
        yield _open.databases[folder]
        return
    address = f"{(folder / NAME).absolute().as_uri()}?mode=rw"
    with (
        _explaining_faults(folder),
        closing(sqlite3.connect(address, timeout=60, isolation_level=None, uri=True)) as database,
    ):
        # Unspilled, a large write keeps readers waiting only while it commits. A write-ahead log
        # would not even do that, but cannot be read on a full disk.
        database.executescript(f"PRAGMA secure_delete = ON; PRAGMA cache_spill = OFF; {begin}")
        _open.databases[folder] = database
        try:
            with database:
                yield database
        finally:
            del _open.databases[folder]


@contextmanager
def _explaining_faults(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or not (folder / NAME).exists():
            raise StorageError(DAMAGED) from error
        if name.startswith(NO_ROOM):
            raise StorageError(DISK_FULL) from error
        raise
