"""CSV and its relatives, as spreadsheets save them and people type them."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from statistics import median

from webst_core.corpus.limits import MAX_FILE_BYTES, MAX_ROWS, check_rows
from webst_core.corpus.table import LABEL_NAMES, TEXT_NAMES, Table, unique_name
from webst_core.errors import InputError

_ONE_COLUMN = "\0"
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 200, 2_000_000
_HEADER_SEARCH_ROWS = 10
_HEADER_WORDS = 3

csv.field_size_limit(MAX_FILE_BYTES)


def parse_delimited(name: str, text: str, prose: bool) -> Table:
    """In `prose`, commas and semicolons are punctuation unless a header says otherwise."""
    lines, rows = _split(name, text, _separator(text[:_SAMPLE_CHARACTERS], prose))
    start, has_header = _find_start(rows)
    notes = [f"Skipped {start} row(s) above the table."] if start else []
    if has_header:
        header = rows[start]
        start += 1
        if not any(cell.strip().lower() in TEXT_NAMES + LABEL_NAMES for cell in header):
            notes.append(f"“{', '.join(header)}” was read as the header row.")
    else:
        header = [""] * len(rows[start])
        notes.append("No header row was found, so the first row is read as data.")

    columns: list[str] = []
    for number, cell in enumerate(header, start=1):
        columns.append(unique_name(cell.strip() or f"column {number}", columns))
    width = len(columns)
    body = []
    for line, row in zip(lines[start:], rows[start:], strict=True):
        if _filled(row[width:]):
            raise InputError(
                f"Line {line} of {name} has {len(row)} cells, but the table has {width} columns. "
                "Put quotes around any text that contains the separator."
            )
        if not (has_header and row == header):  # files joined end to end repeat their header
            body.append(row[:width] + [""] * (width - len(row)))
    return Table(name=name, columns=columns, rows=body, notes=tuple(notes))


def _rows(text: str, separator: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it starts. A `csv.Error` carries that line too."""
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            if row:
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(line) from error


def _separator(sample: str, prose: bool) -> str:
    """The one that gives the most rows of one width.

    General dialect sniffers misread a quarter of well-formed files whose cells are paragraphs.
    """
    evenness = {_ONE_COLUMN: 0.5}
    for separator in "\t;,|":
        for quoted in (True, False):
            rows: list[list[str]] = []
            broken = True
            with suppress(csv.Error):
                for _, row in islice(_rows(sample, separator, quoted), _SAMPLE_ROWS):
                    rows.append(row)
                broken = False
            if any(map(_names_both_columns, rows[:_HEADER_SEARCH_ROWS])):
                return separator
            widths = Counter(len(row) for row in rows if len(row) > 1)
            if widths and (separator == "\t" or not prose):
                share = max(widths.values()) / (len(rows) + (broken or not quoted))
                evenness[separator] = max(share, evenness.get(separator, 0))
            if not broken:
                break
    if sample.lstrip().partition("\n")[0].strip('"\r ').lower() in TEXT_NAMES:
        return _ONE_COLUMN
    return max(evenness, key=evenness.__getitem__)


def _split(name: str, text: str, separator: str) -> tuple[list[int], list[list[str]]]:
    try:
        numbered = list(islice(_rows(text, separator, quoted=True), MAX_ROWS + 2))
    except csv.Error as error:
        # Quotes may be plain text, but only if every line then has the same cells.
        numbered = list(islice(_rows(text, separator, quoted=False), MAX_ROWS + 2))
        if len({len(row) for _, row in numbered if _filled(row)}) > 1:
            raise InputError(
                f"Line {error} of {name} has a quote that is not closed properly. "
                'Wrap the whole cell in quotes, and double ("") each quote inside it.'
            ) from error
    check_rows(len(numbered) - 1, name)
    if not any(_filled(row) for _, row in numbered):
        raise InputError(f"{name} is empty.")
    return [line for line, _ in numbered], [row for _, row in numbered]


def _names_both_columns(row: list[str]) -> bool:
    names = {cell.strip().lower() for cell in row}
    return bool(names.intersection(TEXT_NAMES) and names.intersection(LABEL_NAMES))


def _find_start(rows: list[list[str]]) -> tuple[int, bool]:
    """Where the table starts, below any title, and whether that row is a header."""
    top = rows[:_HEADER_SEARCH_ROWS]
    for number, row in enumerate(top):
        if _names_both_columns(row):
            return number, True
    for number, row in enumerate(top):
        if _filled(row) > 1:
            is_header = _reads_as_header(row, rows[number + 1 :])
            # Rows above data are data too, unless they are too short to be rows of this table.
            if is_header or len(top[0]) < len(row):
                return number, is_header
            return 0, False
    # With one column, nothing but a known name tells a header from a short text.
    return 0, rows[0][0].strip().lower() in TEXT_NAMES


def _reads_as_header(row: list[str], below: list[list[str]]) -> bool:
    """Short names that are not values of their columns, and that stand out from the data."""
    columns = [Counter(column) for column in zip_longest(*below[:_SAMPLE_ROWS], fillvalue="")]
    for cell, column in zip(row, columns, strict=False):
        is_name = len(cell.split()) <= _HEADER_WORDS and any(map(str.isalpha, cell))
        if cell.strip() and (not is_name or cell in column):
            return False
    lengths = [max(map(len, other)) for other in below[:_SAMPLE_ROWS]]
    return (
        any(cell.strip().lower() in TEXT_NAMES + LABEL_NAMES for cell in row)
        or 2 * max(map(len, row)) <= median(lengths or [0])
        or any(min(column.values()) > 1 for column in columns)
    )


def _filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())
