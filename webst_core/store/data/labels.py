"""The log of labels, which is only ever appended to, and the edits that can be undone."""

import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from webst_core.store.data.classes import Class, Ids
from webst_core.store.data.database import reading, writing
from webst_core.store.data.files import LISTED, listed

# The middle three are a person's. A "confirmed" label was marked as right, and a "check" is the
# label of a random row. A teacher's is only shown: what it teaches is stored with its run.
Source = Literal["file", "person", "confirmed", "check", "teacher"]
Kind = Literal["labels", "checks", "classes", "queries"]  # of edit. Each is undone on its own.


class Label(NamedTuple):
    classes: Ids | None  # `None` takes a person's label off
    source: Source
    by: str = ""


class Change(NamedTuple):
    before: Class
    after: Class


class Edit(NamedTuple):
    id: int
    kind: Kind
    changes: list[Change]  # of classes


_NEVER_LABELLED = Label(None, "person")
_CHANGES = TypeAdapter(list[Change])


def append(folder: Path, labels: Iterable[tuple[int, Label]], edit: int | None = None) -> None:
    """Each after its row."""
    query = "INSERT INTO labels (row, classes, source, by, at, edit) VALUES (?, ?, ?, ?, ?, ?)"
    now = time.time()
    with writing(folder, "labels") as database:
        database.executemany(query, ((row, *label, now, edit) for row, label in labels))


def set_from_file(folder: Path, rows: Sequence[int], classes: Iterable[Ids | None]) -> None:
    """Only what differs from the file's labels so far is appended."""
    with writing(folder, "files") as database:
        query = "SELECT row, classes FROM latest WHERE giver = 0 AND row BETWEEN ? AND ?"
        before = dict(database.execute(query, (rows[0], rows[-1])).fetchall())
        pairs = zip(rows, classes, strict=True)
        append(folder, ((row, Label(ids, "file")) for row, ids in pairs if ids != before.get(row)))


def set_from_teacher(folder: Path, by_text: Mapping[str, Ids], by: str) -> None:
    """For the rows that hold these texts. Any other label from a teacher is taken off."""
    with writing(folder) as database:
        query = "SELECT row, classes, source, by FROM latest WHERE giver = 2 AND classes NOTNULL"
        before = {row: Label(*label) for row, *label in database.execute(query)}
        after = dict.fromkeys(before, Label(None, "teacher"))
        if by_text:
            query = f"SELECT id, text FROM rows WHERE text IN {LISTED}"
            found = database.execute(query, [listed(by_text)])
            after |= {row: Label(by_text[text], "teacher", by) for row, text in found}
        if changed := [(row, label) for row, label in after.items() if label != before.get(row)]:
            append(folder, changed)


def by_hand(folder: Path, rows: Iterable[int]) -> dict[int, Label]:
    """The latest, for each of these rows that is still in the project."""
    query = f"""
        SELECT id, classes, source, by FROM rows LEFT JOIN latest ON giver = 1 AND row = id
        WHERE NOT is_removed AND id IN {LISTED}
    """
    with reading(folder) as database:
        found = database.execute(query, [listed(rows)])
        return {row: Label(*label) if label[0] else _NEVER_LABELLED for row, *label in found}


def last_entry(folder: Path) -> int:
    with reading(folder) as database:
        return int(database.execute("SELECT IFNULL(MAX(id), 0) FROM labels").fetchone()[0])


def when_read(folder: Path, file_id: int) -> dict[int, int]:
    """Each row's first entry in the log that gave it a label, but for a teacher's."""
    query = """
        SELECT row, MIN(labels.id) FROM labels JOIN rows ON rows.id = row
        WHERE file = ? AND classes NOTNULL AND source != 'teacher' GROUP BY row
    """
    with reading(folder) as database:
        return dict(database.execute(query, (file_id,)).fetchall())


def note_edit(folder: Path, by: str, kind: Kind, changes: Sequence[Change] = ()) -> int:
    query = "INSERT INTO edits (by, kind, classes) VALUES (?, ?, ?)"
    with writing(folder) as database:
        key = database.execute(query, (by, kind, _CHANGES.dump_json(list(changes)))).lastrowid
    assert key is not None
    return key


def edits_of(folder: Path, by: str, kind: Kind, most: int = -1) -> list[Edit]:
    """Those that have not been undone, the latest first."""
    query = "SELECT id, classes FROM edits WHERE by = ? AND kind = ? ORDER BY id DESC LIMIT ?"
    with reading(folder) as database:
        found = database.execute(query, (by, kind, most)).fetchall()
    return [Edit(key, kind, _CHANGES.validate_json(changes)) for key, changes in found]


def forget_edit(folder: Path, edit: Edit) -> bool:
    """False if it has been undone already."""
    with writing(folder) as database:
        return bool(database.execute("DELETE FROM edits WHERE id = ?", (edit.id,)).rowcount)


def take_back(folder: Path, edit: Edit) -> list[int]:
    """Appends the labels from before it, except where another has followed. Returns its rows."""
    earlier = """
        SELECT classes, source, by FROM labels WHERE row = ? AND id < ? AND source != 'file'
        AND source != 'teacher'
        ORDER BY id DESC LIMIT 1
    """
    with writing(folder) as database:
        query = "SELECT id, row, classes, source, by FROM labels WHERE edit = ?"
        entries = database.execute(query, (edit.id,)).fetchall()
        now, restored = by_hand(folder, (row for _, row, *_ in entries)), []
        for key, row, *given in entries:
            if now.get(row) == (Label(*given) if given[0] else _NEVER_LABELLED):
                before = database.execute(earlier, (row, key)).fetchone()
                restored.append((row, Label(*before) if before else _NEVER_LABELLED))
        if restored:
            append(folder, restored)
    return [row for _, row, *_ in entries]
