"""A project's data as JSON, for an archive. No one's own SQLite file is ever opened."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from webst_core.arms import Arm
from webst_core.model.decision import Doubt
from webst_core.records import Id, Record
from webst_core.store.data import classes, database, files
from webst_core.store.data.classes import Class
from webst_core.store.data.database import Part
from webst_core.store.data.files import File
from webst_core.store.data.labels import Source
from webst_core.store.data.predictions import Kind

_Ids = Annotated[str, Field(pattern=r"^\[([1-9]\d{0,8}(, [1-9]\d{0,8})*)?\]$")]
_Number = Annotated[int, Field(ge=0, lt=2**53)]
_Share = Annotated[float, Field(ge=0, le=1)]
# What could be undone stays behind, so no label names its edit.
_TABLES: dict[str, tuple[str, Any]] = {
    "rows": ("*", tuple[_Number, _Number, _Number, bool, bool | None, str]),
    "labels": (
        "id, row, classes, source, by, at, NULL",
        tuple[_Number, _Number, _Ids | None, Source, str, float, None],
    ),
    "predictions": (
        "*",
        tuple[_Number, Kind, Id, Arm, _Ids, _Share, bool, str | None, str, Doubt | None, str],
    ),
}
_LINE_ROWS = 1000


class Head(Record):
    """All but the rows, their labels and their predictions. The versions stand for those."""

    versions: dict[Part, str] = {"files": "", "labels": "", "predictions": ""}  # noqa: RUF012
    files: tuple[File, ...] = ()
    classes: tuple[Class, ...] = ()


def read_head(folder: Path) -> Head:
    with database.reading(folder):
        return Head(
            versions=database.versions(folder),
            files=files.all_files(folder),
            classes=classes.all_classes(folder),
        )


def lines_of(folder: Path) -> Iterator[bytes]:
    """Each names a table, and holds some of its rows."""
    with database.reading(folder) as opened:
        for table, (columns, _) in _TABLES.items():
            found = opened.execute(f"SELECT {columns} FROM {table}")
            while some := list(islice(found, _LINE_ROWS)):
                yield table.encode() + b" " + to_json(some) + b"\n"


def load(folder: Path, head: Head, lines: Iterator[bytes]) -> None:
    """Raises `ValueError` or `KeyError` if they are damaged."""
    if [each.id for each in head.classes] != list(range(1, len(head.classes) + 1)):
        raise ValueError("a class is missing")
    parsers: dict[str, Callable[[bytes], list[Any]]] = {
        table: TypeAdapter(list[row]).validate_json  # type: ignore[valid-type]
        for table, (_, row) in _TABLES.items()
    }
    database.create(folder)
    with database.writing(folder) as opened:
        for file in head.files:
            files.save(folder, file)
        classes.save(folder, head.classes)
        for line in lines:
            table, _, values = line.partition(b" ")
            for row in parsers[table.decode()](values):
                opened.execute(f"REPLACE INTO {table.decode()} VALUES ({_marks(row)})", row)
        query = "SELECT file, COUNT(*) FROM texts GROUP BY file"
        if dict(opened.execute(query).fetchall()) != {f.id: f.rows for f in head.files if f.rows}:
            raise ValueError("rows are missing")
        database.set_versions(folder, head.versions)


def _marks(values: tuple[object, ...]) -> str:
    return ", ".join("?" * len(values))
