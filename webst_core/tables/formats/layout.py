"""From a grid of cells to a table, once it is known where the header and the data lie."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from webst_core.errors import InputError
from webst_core.tables.guessing.readings import SAMPLE_ROWS, Layout, Sample, best_reading
from webst_core.tables.table import Stream, column_names
from webst_core.text.cells import cell_text
from webst_core.wording import counted

Numbered = tuple[int, list[Any]]  # a row, after its line in the file
_SAMPLE_CHARACTERS = 2000
_CODE_FENCE = "```"  # ends a table that was copied from a chat


class Header(NamedTuple):
    """What the user has said about the rows above the data."""

    rows: int | None = None
    ask: bool = True  # whether to stop if two guesses are close


GUESSED = Header()


def sample_of(grid: Iterable[Numbered]) -> list[list[str]]:
    rows = islice(grid, SAMPLE_ROWS)
    return [[cell_text(cell)[:_SAMPLE_CHARACTERS].strip() for cell in row] for _, row in rows]


def layout_of(name: str, grid: Sequence[Numbered], header: Header) -> Layout:
    """For a grid that has no dialect to choose."""
    return best_reading(name, {None: Sample(sample_of(grid))}, *header).layout


def data_rows(name: str, grid: Iterable[Numbered], layout: Layout) -> Iterator[Numbered]:
    width = len(layout.header)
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
        if not layout.is_repeated_in(row):
            yield line, row


def grid_stream(
    name: str, rows: Iterable[Numbered], layout: Layout, notes: Sequence[str] = ()
) -> Stream:
    """`rows` are the `data_rows`."""
    said = list(notes)
    if layout.start:
        said.append(f"Skipped {counted(layout.start, 'row')} above the table.")
    if layout.end == layout.start:
        said.append("No header row was found, so the first row is read as data.")
    elif layout.end > layout.start + 1:
        said.append(f"The header has {layout.end - layout.start} rows.")
    return Stream(name, column_names(layout.header, name), (row for _, row in rows), tuple(said))


def filled(row: Sequence[Any]) -> int:
    return sum(1 for cell in row if cell_text(cell).strip())
