"""Whom each project is shared with. Callers check who may change that."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from webst_core.store.database import connect, transaction

Share = Literal["viewer", "editor"]


def of_project(root: Path, project: str) -> dict[str, Share]:
    query = "SELECT user, role FROM members WHERE project = ? ORDER BY user"
    return dict(connect(root).execute(query, (project,)).fetchall())


def add(root: Path, project: str, roles: Mapping[str, Share]) -> None:
    rows = [(project, address, role) for address, role in roles.items()]
    with transaction(root) as database:
        database.executemany("INSERT OR REPLACE INTO members VALUES (?, ?, ?)", rows)


def remove(root: Path, project: str, address: str) -> bool:
    """Whether they were a member."""
    query = "DELETE FROM members WHERE project = ? AND user = ?"
    with transaction(root) as database:
        return database.execute(query, (project, address)).rowcount > 0


def note_last(root: Path, project: str, owner: str) -> None:
    """Before a project is deleted, so that a restore can let in just these people."""
    roles = {**of_project(root, project), owner: "owner"}
    with transaction(root) as database:
        database.execute("DELETE FROM last_members WHERE project = ?", (project,))
        rows = [(project, address, role) for address, role in roles.items()]
        database.executemany("INSERT INTO last_members VALUES (?, ?, ?)", rows)


def last_of(root: Path, project: str) -> tuple[str, dict[str, Share]] | None:
    """The owner and the members that a deleted project had in the end."""
    query = "SELECT user, role FROM last_members WHERE project = ? ORDER BY role = 'owner' DESC"
    rows = connect(root).execute(query, (project,)).fetchall()
    return (rows[0]["user"], dict(rows[1:])) if rows else None
