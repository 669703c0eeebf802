"""A project's files, and their rows."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from webst_core.advice.groups import Group
from webst_core.model.quick_report import QuickReport
from webst_core.records import Id, Record
from webst_core.store.data.database import reading, writing
from webst_core.tables.columns import Columns

# The labels of an "added" file train, but it shapes no query, and its other rows train nothing.
Role = Literal["examples", "test", "added"]


class File(Record):
    id: int = 0
    name: str
    role: Role
    table: Id | None = None  # of its cells, which never change. Typed texts have none.
    columns: Columns = Columns()
    added: float = 0
    rows: int = 0  # but for those that were removed
    size: int = 0  # about how many bytes
    notes: tuple[str, ...] = ()
    matches: dict[str, int] = {}  # each name in its label column, to a class  # noqa: RUF012
    quick: QuickReport | None = None  # if it was last classified the quick way
    topics: tuple[Group, ...] = ()  # that fitted no class when it was last classified
    topics_by: str = ""  # the run whose model found those


def all_files(folder: Path) -> list[File]:
    with reading(folder) as database:
        found = database.execute("SELECT id, record FROM files ORDER BY id").fetchall()
    return [File.model_validate_json(record).changed(id=key) for key, record in found]


def find(folder: Path, file_id: int) -> File | None:
    return next((each for each in all_files(folder) if each.id == file_id), None)


def save(folder: Path, file: File) -> File:
    """One without an id gets a new one."""
    with writing(folder) as database:
        query = "REPLACE INTO files VALUES (?, ?)"
        key = database.execute(query, (file.id or None, file.model_dump_json())).lastrowid
    return file.changed(id=key)


def delete(folder: Path, file_id: int) -> None:
    """With all that is known of its rows."""
    with writing(folder, "files") as database:
        for table in ("labels", "latest", "predictions"):
            query = f"DELETE FROM {table} WHERE row IN (SELECT id FROM rows WHERE file = ?)"
            database.execute(query, (file_id,))
        database.execute("DELETE FROM rows WHERE file = ?", (file_id,))
        database.execute("DELETE FROM files WHERE id = ?", (file_id,))


def row_ids(folder: Path, file_id: int) -> list[int]:
    """By their positions, removed ones included."""
    with reading(folder) as database:
        query = "SELECT id FROM rows WHERE file = ? ORDER BY id"
        return [key for (key,) in database.execute(query, (file_id,))]


def append_rows(folder: Path, file_id: int, texts: Sequence[str]) -> list[int]:
    with writing(folder, "files") as database:
        first = len(row_ids(folder, file_id))
        database.executemany(
            "INSERT INTO rows (file, position, text) VALUES (?, ?, ?)",
            ((file_id, position, text) for position, text in enumerate(texts, first)),
        )
        return row_ids(folder, file_id)[first:]


def rewrite_texts(folder: Path, rows: Sequence[int], texts: Sequence[str]) -> None:
    """What was predicted for their former texts no longer holds."""
    with writing(folder, "files") as database:
        database.executemany("UPDATE rows SET text = ? WHERE id = ?", zip(texts, rows, strict=True))
        database.execute(f"DELETE FROM predictions WHERE row IN {LISTED}", [listed(rows)])


def remove_rows(folder: Path, file_id: int, rows: Iterable[int]) -> int:
    """Returns how many of them were still there."""
    query = f"UPDATE rows SET is_removed = 1 WHERE file = ? AND NOT is_removed AND id IN {LISTED}"
    with writing(folder, "files") as database:
        return database.execute(query, (file_id, listed(rows))).rowcount


def hold_out(folder: Path, rows: Iterable[int], is_held_out: bool | None) -> None:
    """`None` leaves it open."""
    with writing(folder, "files") as database:
        query = f"UPDATE rows SET is_held_out = ? WHERE id IN {LISTED}"
        database.execute(query, (is_held_out, listed(rows)))


LISTED = "(SELECT value FROM json_each(?))"  # SQLite takes only so many parameters


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))
