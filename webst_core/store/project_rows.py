"""Each project's row in the database. Callers check who may read or change it."""

import time
from pathlib import Path
from typing import NamedTuple

from webst_core.store.database import connect, transaction


class ProjectRow(NamedTuple):
    id: str
    owner: str
    updated: float
    state: str  # as JSON


class Heading(NamedTuple):
    """What can be said of a project without opening it."""

    id: str
    name: str
    owner: str


def find(root: Path, project: str) -> ProjectRow | None:
    query = "SELECT id, owner, updated, state FROM projects WHERE id = ?"
    row = connect(root).execute(query, (project,)).fetchone()
    return ProjectRow(*row) if row else None


def owner_of(root: Path, project: str) -> str | None:
    row = connect(root).execute("SELECT owner FROM projects WHERE id = ?", (project,)).fetchone()
    return str(row["owner"]) if row else None


def headings(root: Path) -> list[Heading]:
    """By owner."""
    query = """
        SELECT id, IIF(json_valid(state), json_extract(state, '$.name'), '(damaged)'), owner
        FROM projects ORDER BY owner
    """
    return [Heading(*row) for row in connect(root).execute(query)]


def all_ids(root: Path) -> list[str]:
    """Most recently changed first."""
    return _ids(root, "SELECT id FROM projects ORDER BY updated DESC")


def open_to(root: Path, user: str) -> list[str]:
    """Most recently changed first."""
    query = """
        SELECT id FROM projects
        WHERE owner = :user OR id IN (SELECT project FROM members WHERE user = :user)
        ORDER BY updated DESC
    """
    return _ids(root, query, user=user)


def owned_by(root: Path, owner: str) -> list[str]:
    return _ids(root, "SELECT id FROM projects WHERE owner = :owner", owner=owner)


def idle_since(root: Path, moment: float, owner_prefix: str) -> list[str]:
    query = """
        SELECT id FROM projects WHERE owner LIKE :owners AND updated < :moment
        AND id NOT IN (SELECT project FROM jobs WHERE finished IS NULL OR finished > :moment)
    """
    return _ids(root, query, owners=f"{owner_prefix}%", moment=moment)


def _ids(root: Path, query: str, **values: object) -> list[str]:
    return [project for (project,) in connect(root).execute(query, values)]


def insert(root: Path, project: str, owner: str, state: str) -> None:
    """A deletion that was still to be completed under this id is called off."""
    query = "INSERT INTO projects (id, owner, updated, state) VALUES (?, ?, ?, ?)"
    with transaction(root) as database:
        database.execute(query, (project, owner, time.time(), state))
        forget_deletion(root, project)


def write_state(root: Path, project: str, state: str) -> None:
    with transaction(root) as database:
        database.execute("UPDATE projects SET state = ? WHERE id = ?", (state, project))


def touch(root: Path, project: str) -> None:
    with transaction(root) as database:
        database.execute("UPDATE projects SET updated = ? WHERE id = ?", (time.time(), project))


def hand_over(root: Path, owner: str, heir: str) -> int:
    """All of one owner's projects. Returns how many."""
    no_longer_a_member = """
        DELETE FROM members WHERE user = ? AND project IN (SELECT id FROM projects WHERE owner = ?)
    """
    with transaction(root) as database:
        database.execute(no_longer_a_member, (heir, owner))
        query = "UPDATE projects SET owner = ? WHERE owner = ?"
        return database.execute(query, (heir, owner)).rowcount


def delete(root: Path, project: str) -> None:
    """It is noted among the `pending_deletions`, since its files are still there."""
    with transaction(root) as database:
        database.execute("DELETE FROM projects WHERE id = ?", (project,))
        database.execute("INSERT OR IGNORE INTO deleting VALUES (?)", (project,))


def pending_deletions(root: Path) -> list[str]:
    return _ids(root, "SELECT project FROM deleting")


def forget_deletion(root: Path, project: str) -> None:
    with transaction(root) as database:
        database.execute("DELETE FROM deleting WHERE project = ?", (project,))
