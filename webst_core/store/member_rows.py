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
