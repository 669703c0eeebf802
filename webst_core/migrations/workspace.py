"""Bringing a whole workspace up to today's format, once, when it is first opened."""

import json
import sqlite3
from contextlib import suppress
from pathlib import Path

from webst_core.migrations import schema
from webst_core.migrations.projects import DAMAGE, upgrade_files, upgraded_state

VERSION = len(schema.STEPS)


def upgrade_workspace(database: sqlite3.Connection, root: Path, version: int) -> None:
    """Within one transaction. If that is cut short, all of it is done again."""
    for step in schema.STEPS[version:]:
        for statement in step.split(";"):
            database.execute(statement)
    for project, state in database.execute("SELECT id, state FROM projects").fetchall():
        jobs = database.execute("SELECT * FROM jobs WHERE project = ?", (project,))
        upgrade_files(root / "projects" / project, map(dict, jobs.fetchall()), version)
        with suppress(*DAMAGE):
            upgraded = json.dumps(upgraded_state(json.loads(state), version))
            database.execute("UPDATE projects SET state = ? WHERE id = ?", (upgraded, project))
    database.execute(f"PRAGMA user_version = {VERSION}")
