"""Rows and columns as a file held them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from pydantic import ConfigDict, Field
from pydantic_core import to_json

from webst_core.errors import InputError
from webst_core.records import Id, Record
from webst_core.tables.limits import check_columns, check_rows, check_size, check_text
from webst_core.text.cells import cell_text

_COUNTED_ROWS = 1000


class Workbook(Record):
    """Where in a workbook a table lies, so that columns can be added there. Rows count from 1."""

    id: Id  # a fingerprint of the file
    sheet: str
    header_row: int | None
    rows: tuple[int, ...]  # of the table's rows, but for any that were appended later
    content: bytes = Field(b"", exclude=True, repr=False)  # the file, which is stored apart


class Table(Record):
    """Cells are strings, except that values from JSON, sheets and Parquet keep their type."""

    model_config = ConfigDict(allow_inf_nan=True)

    name: str
    columns: list[str]
    rows: list[list[Any]]
    notes: tuple[str, ...] = ()
    workbook: Workbook | None = None
    separator: str | None = None  # of a text file, in which numbers are text too

    def column(self, name: str, limit: int | None = None) -> list[str]:
        position = self.columns.index(self.find(name))
        return [cell_text(row[position]) for row in self.rows[:limit]]

    def texts(self, names: Sequence[str]) -> list[str]:
        """Each row's cells in these columns, one under another."""
        cells = list(zip(*map(self.column, names), strict=True))
        check_text(max((sum(map(len, each)) for each in cells), default=0), self.name)
        texts = ["\n".join(filter(None, each)) for each in cells]
        # A text file's line breaks depend on the system that last saved it.
        return [text.replace("\r\n", "\n") for text in texts] if self.separator else texts

    def without_column(self, name: str) -> Table:
        at = self.columns.index(self.find(name))
        columns, rows = self.columns[:at] + self.columns[at + 1 :], self.rows
        return self.changed(columns=columns, rows=[row[:at] + row[at + 1 :] for row in rows])

    def find(self, name: str) -> str:
        found = name if name in self.columns else self.named([name.strip().lower()])
        if found is None:
            raise InputError(
                f"{self.name} has no column “{name}”. Its columns are: {', '.join(self.columns)}."
            )
        return found

    def named(self, names: Sequence[str]) -> str | None:
        """The column with the first of these lower-case names, in any case."""
        columns = {column.strip().lower(): column for column in self.columns}
        return next((columns[name] for name in names if name in columns), None)

    @property
    def size(self) -> tuple[int, int]:
        """Its rows, and about how many bytes it takes."""
        original = len(self.workbook.content) if self.workbook else 0
        return len(self.rows), max(original, len(to_json(self.rows)))

    def without_rows(self, positions: Collection[int]) -> Table:
        rows, workbook = [r for at, r in enumerate(self.rows) if at not in positions], self.workbook
        if workbook:
            places = [place for at, place in enumerate(workbook.rows) if at not in positions]
            workbook = workbook.changed(rows=places)
        return self.changed(rows=rows, workbook=workbook)

    def stream(self) -> Stream:
        return Stream(
            self.name,
            self.columns,
            iter(self.rows),
            self.notes,
            len(self.rows),
            self.workbook,
            self.separator,
        )


class Stream(NamedTuple):
    """A table whose rows are read as they are used, once."""

    name: str
    columns: list[str]
    rows: Iterator[list[Any]]
    notes: tuple[str, ...] = ()
    length: int = 0  # about how many rows, if that is known
    workbook: Workbook | None = None
    separator: str | None = None
    added: int = 0  # how many of the last columns are Webst's

    def peeked(self, size: int) -> tuple[Table, Stream]:
        """The first rows, and a stream that still has them."""
        top = next(self.chunks(size), self._holding([]))
        return top, self._replace(rows=chain(top.rows, self.rows))

    def chunks(self, size: int) -> Iterator[Table]:
        check_columns(len(self.columns), self.name)
        while rows := list(islice(self.rows, size)):
            yield self._holding(rows)

    def collect(self) -> Table:
        """Sheets and Parquet store a repeated text once, so the size is counted again here."""
        rows, size = [], 0
        check_rows(self.length, self.name)
        for chunk in self.chunks(_COUNTED_ROWS):
            rows += chunk.rows
            size += sum(len(c) + 1 if isinstance(c, str) else 1 for r in chunk.rows for c in r)
            check_rows(len(rows), self.name)
            check_size(size, self.name)
        return self._holding(rows)

    def _holding(self, rows: list[list[Any]]) -> Table:
        return Table.model_construct(
            name=self.name,
            columns=self.columns,
            rows=rows,
            notes=self.notes,
            workbook=self.workbook,
            separator=self.separator,
        )


def unique_name(name: str, taken: Sequence[str]) -> str:
    """In any letter case, since Excel calls a table damaged if two names differ only in that."""
    used = {each.casefold() for each in taken}
    candidate, number = name, 1
    while candidate.casefold() in used:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def column_names(header: Iterable[str], name: str) -> list[str]:
    columns: list[str] = []
    for number, cell in enumerate(header, start=1):
        check_columns(number, name)
        written = " ".join(cell.split()) or f"column {number}"
        columns.append(unique_name(written, columns) if written in columns else written)
    return columns
