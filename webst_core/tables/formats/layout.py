"""From a grid of cells to a table: its header, and the rows of data below that."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from webst_core.errors import InputError
from webst_core.tables.guessing.headers import Layout, find_layout
from webst_core.tables.limits import SAMPLE_ROWS
from webst_core.tables.table import Stream, column_names
from webst_core.text.cells import cell_text

Numbered = tuple[int, list[Any]]  # a row, after its line in the file
_CODE_FENCE = "```"  # ends a table that was copied from a chat


class Header(NamedTuple):
    """What the user has said about the rows above the data."""

    rows: int | None = None  # blank ones included
    ask: bool = True  # whether to stop if the rules leave it open


GUESSED = Header()


def layout_of(
    name: str, grid: Iterable[Numbered], header: Header, is_lines: bool = False
) -> Layout:
    rows = [[cell_text(cell).strip() for cell in row] for _, row in islice(grid, SAMPLE_ROWS)]
    return find_layout(name, rows, header.rows, header.ask, is_lines)


def data_rows(name: str, grid: Iterable[Numbered], layout: Layout) -> Iterator[Numbered]:
    width = len(layout.names)
    for line, row in islice(grid, layout.end, None):
        if not row or row == [_CODE_FENCE]:
            continue
        if len(row) != width:
            if filled(row[width:]):
                raise InputError(
                    f"Line {line} of {name} has {len(row)} cells, but the table has {width} "
                    "columns. Put quotes around any text that contains the separator."
                )
            row = row[:width] + [""] * (width - len(row))
        if layout.header is None or row != layout.names:  # files joined end to end repeat it
            yield line, row


def grid_stream(
    name: str, rows: Iterable[Numbered], layout: Layout, notes: Sequence[str] = ()
) -> Stream:
    """`rows` are the `data_rows`."""
    said = list(notes)
    if layout.header is None:
        said.append(f"No header row was found, so the data begins in row {layout.end + 1}.")
    elif layout.end > 1:
        said.append(f"Read the first {layout.end} rows as the header, and the rest as data.")
    return Stream(name, column_names(layout.names, name), (row for _, row in rows), tuple(said))


def filled(row: Sequence[Any]) -> int:
    return sum(1 for cell in row if cell_text(cell).strip())
