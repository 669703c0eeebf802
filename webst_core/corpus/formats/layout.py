"""Where the table starts in a grid of cells, and whether it has a header."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from statistics import median
from typing import Any

from webst_core.corpus.columns import LABEL_NAMES, TEXT_NAMES
from webst_core.corpus.table import Stream, cell_text, column_names
from webst_core.errors import InputError

Numbered = tuple[int, list[Any]]  # a row, after its line in the file
SAMPLE_ROWS, HEADER_SEARCH_ROWS = 200, 10
_HEADER_WORDS = 3


def grid_stream(name: str, grid: Iterable[Numbered], notes: Sequence[str] = ()) -> Stream:
    numbered = iter(grid)
    head = list(islice(numbered, SAMPLE_ROWS + HEADER_SEARCH_ROWS))
    top = [list(map(cell_text, row)) for _, row in head]
    if not any(map(filled, top)):
        raise InputError(f"{name} is empty.")
    start, has_header = _find_start(top)
    said = [*notes, f"Skipped {start} row(s) above the table."] if start else [*notes]
    header = top[start] if has_header else [""] * len(top[start])
    if not has_header:
        said.append("No header row was found, so the first row is read as data.")
    elif not any(cell.strip().lower() in TEXT_NAMES + LABEL_NAMES for cell in header):
        said.append(f"“{', '.join(header)}” was read as the header row.")

    def body(width: int) -> Iterator[list[Any]]:
        for line, row in chain(head[start + has_header :], numbered):
            if len(row) != width:
                if filled(row[width:]):
                    raise InputError(
                        f"Line {line} of {name} has {len(row)} cells, but the table has {width} "
                        "columns. Put quotes around any text that contains the separator."
                    )
                row = row[:width] + [""] * (width - len(row))
            if not (has_header and row == header):  # files joined end to end repeat their header
                yield row

    return Stream(name, column_names(header, name), body(len(header)), tuple(said))


def names_both_columns(row: list[str]) -> bool:
    names = {cell.strip().lower() for cell in row}
    return bool(names.intersection(TEXT_NAMES) and names.intersection(LABEL_NAMES))


def _find_start(rows: list[list[str]]) -> tuple[int, bool]:
    """Where the table starts, below any title, and whether that row is a header."""
    top = rows[:HEADER_SEARCH_ROWS]
    for number, row in enumerate(top):
        if names_both_columns(row):
            return number, True
    for number, row in enumerate(top):
        if filled(row) > 1:
            is_header = _reads_as_header(row, rows[number + 1 :])
            # Rows above data are data too, unless they are too short to be rows of this table.
            if is_header or len(top[0]) < len(row):
                return number, is_header
            return 0, False
    # With one column, nothing but a known name tells a header from a short text.
    return 0, rows[0][0].strip().lower() in TEXT_NAMES


def _reads_as_header(row: list[str], below: list[list[str]]) -> bool:
    """Short names that are not values of their columns, and that stand out from the data."""
    columns = [Counter(column) for column in zip_longest(*below[:SAMPLE_ROWS], fillvalue="")]
    for cell, column in zip(row, columns, strict=False):
        is_name = len(cell.split()) <= _HEADER_WORDS and any(map(str.isalpha, cell))
        if cell.strip() and (not is_name or cell in column):
            return False
    lengths = [max(map(len, other)) for other in below[:SAMPLE_ROWS]]
    return (
        any(cell.strip().lower() in TEXT_NAMES + LABEL_NAMES for cell in row)
        or 2 * max(map(len, row)) <= median(lengths or [0])
        or any(min(column.values()) > 1 for column in columns)
    )


def filled(row: list[Any]) -> int:
    return sum(1 for cell in row if cell_text(cell).strip())
