"""The SQLite file that lists projects and jobs."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from webst_core.errors import WebstError

VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS projects (
    id TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    updated REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS jobs (
    id TEXT PRIMARY KEY,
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
    finished REAL
);
CREATE UNIQUE INDEX IF NOT EXISTS one_running_job ON jobs (project) WHERE status = 'running';
PRAGMA user_version = {VERSION};
COMMIT;
"""


@contextmanager
def transaction(root: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(root / "webst.db", timeout=30)) as database:
        database.row_factory = sqlite3.Row
        database.execute("PRAGMA foreign_keys = ON")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise WebstError("These projects were saved by a newer Webst. Upgrade to open them.")
        if version == 0:
            database.executescript(_SCHEMA)
        with database:
            yield database
