"""A delimited file's separator and quotes, found from its structure alone.

CleverCSV and DuckDB's sniffer both misread files of prose, and tables whose rows may be short.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby, islice
from typing import NamedTuple

from webst_core.errors import InputError
from webst_core.tables.formats.content import Content
from webst_core.tables.limits import MAX_FILE_BYTES, SAMPLE_ROWS

ONE_COLUMN = "\0"
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_ONE_WORD = re.compile(r"[^\W\d]\w*")

csv.field_size_limit(MAX_FILE_BYTES)


class Dialect(NamedTuple):
    separator: str
    quote: str | None = '"'
    escape: str | None = None
    spaced: bool = False  # whether a space follows each separator


class _UnclosedQuoteError(Exception):
    """Its argument is the line on which the row begins."""


class _Reading(NamedTuple):
    dialect: Dialect
    rows: list[list[str]]  # the first ones that are not blank

    @property
    def widths(self) -> Counter[int]:
        return Counter(map(len, self.rows))


def records(content: Content, dialect: Dialect) -> Iterator[tuple[int, list[str], str]]:
    """Each row's line number, its cells, and its text as written."""
    written: list[str] = []

    def noted() -> Iterator[str]:
        for text in content.lines(as_written=True):
            written.append(text)
            yield text

    reader = csv.reader(
        noted(),
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        escapechar=dialect.escape,
        skipinitialspace=dialect.spaced,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            yield line, row, "".join(written)
            line = reader.line_num + 1
            written.clear()
    except csv.Error as error:
        raise _UnclosedQuoteError(line) from error


def find_dialect(content: Content, is_csv: bool) -> tuple[Dialect, int]:
    """Also counts the rows. Unless `is_csv`, a comma is more likely punctuation."""
    readings = [_best_quoting(content, separator) for separator in _SEPARATORS]
    table = _even_table(readings, is_csv, content.name) or _uneven_table(readings, is_csv)
    dialect = (table or _best_quoting(content, ONE_COLUMN)).dialect
    return _checked_to_the_end(content, dialect, is_csv)


def _quotings(separator: str) -> list[Dialect]:
    """The standard one first."""
    return [
        Dialect(separator),
        Dialect(separator, spaced=True),
        Dialect(separator, escape="\\"),
        Dialect(separator, None),
        Dialect(separator, "'"),
        Dialect(separator, "'", escape="\\"),
    ]


def _filled_rows(content: Content, dialect: Dialect) -> Iterator[list[str]]:
    return (row for _, row, _ in records(content, dialect) if any(map(str.strip, row)))


def _best_quoting(content: Content, separator: str) -> _Reading:
    """The first of those with the fewest faults."""
    readings = []
    for dialect in _quotings(separator):
        with suppress(_UnclosedQuoteError):
            rows = list(islice(_filled_rows(content, dialect), SAMPLE_ROWS))
            readings.append(_Reading(dialect, rows))
            if not any(_faults(readings[-1])):
                break
    return min(readings, key=_faults)


def _faults(reading: _Reading) -> tuple[bool, bool, bool]:
    """Uneven rows, rows that are too wide, and cells that are still in their quotes."""
    columns = zip(*reading.rows, strict=False)
    still_quoted = any(all(map(_is_quoted, column)) for column in columns)
    cells = chain.from_iterable(reading.rows)
    still_doubled = any("''" in cell[1:-1] and cell[0] == cell[-1] == "'" for cell in cells)
    return len(reading.widths) > 1, _overflows(reading.widths), still_quoted or still_doubled


def _is_quoted(cell: str) -> bool:
    cell = cell.strip()
    return len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\""


def _overflows(widths: Counter[int]) -> bool:
    """Whether any row is wider than most of those that are split at all."""
    split = [width for width, _ in widths.most_common() if width > 1]
    return bool(split) and max(split) > split[0]


def _even_table(readings: list[_Reading], is_csv: bool, name: str) -> _Reading | None:
    """The reading with standard quotes in which every row has the same two or more cells."""
    even = []
    for reading in readings:
        is_even = len(reading.widths) == 1 and len(reading.rows[0]) > 1
        is_standard = reading.dialect == Dialect(reading.dialect.separator)
        if is_even and is_standard and (is_csv or not _is_punctuation(reading)):
            even.append(reading)
    if len(even) > 1:
        even = [reading for reading in even if not _is_punctuation(reading)] or even
    if len(even) > 1 and even[0].dialect.separator != "\t":
        either = " or at its ".join(_SEPARATORS[each.dialect.separator] for each in even)
        raise InputError(f"{name} can be split at its {either}. Give it a header row.")
    return even[0] if even else None


def _uneven_table(readings: list[_Reading], is_csv: bool) -> _Reading | None:
    """A table below a title, with rows cut short, or with unusual quotes."""
    tables = [reading for reading in readings if _is_table(reading, is_csv)]
    return max(tables, key=_longest_run, default=None)


def _is_table(reading: _Reading, is_csv: bool) -> bool:
    first = next((row for row in reading.rows if len(row) > 1), None)
    if first is None:
        return False
    if all(map(_ONE_WORD.fullmatch, first)):  # as in “text;label”
        return True
    mostly_even = 2 * _longest_run(reading) > len(reading.rows)
    if _is_punctuation(reading):
        return mostly_even and all(_ONE_WORD.fullmatch(cell.strip()) for cell in first)
    is_expected = reading.dialect.separator in ("\t," if is_csv else "\t")
    return mostly_even or (is_expected and first is reading.rows[0])


def _longest_run(reading: _Reading) -> int:
    """How many rows in a row are split into the same number of cells."""
    runs = groupby(map(len, reading.rows))
    return max((len(list(run)) for width, run in runs if width > 1), default=0)


def _is_punctuation(reading: _Reading) -> bool:
    """Whether, in most rows, each comma or semicolon stands before a space or inside a number."""
    separator = reading.dialect.separator
    if separator not in ",;":
        return False
    lines = [separator.join(row) for row in reading.rows if len(row) > 1]
    punctuation = re.compile(rf"{separator}\s|\d,\d")
    separating = sum(separator in punctuation.sub("", line) for line in lines)
    return 2 * separating < len(lines)


def _checked_to_the_end(content: Content, dialect: Dialect, is_csv: bool) -> tuple[Dialect, int]:
    """Whether quotes wrap cells or are plain text may show only late in the file."""
    standard, bare = Dialect(dialect.separator), Dialect(dialect.separator, None)

    def widths_with(tried: Dialect) -> Counter[int]:
        return Counter(map(len, _filled_rows(content, tried)))

    for tried in dict.fromkeys([dialect, *_quotings(dialect.separator)]):
        with suppress(_UnclosedQuoteError):
            widths = widths_with(tried)
            break
    if tried != standard and _overflows(widths):
        try:
            widths_with(standard)
        except _UnclosedQuoteError as line:
            raise InputError(
                f"Line {line} of {content.name} has a quote that is not closed properly. "
                'Wrap the whole cell in quotes, and double ("") each quote inside it.'
            ) from None
    # Such files are often written without quoting. Two stray quotes would swallow the rows between.
    may_be_bare = dialect.separator == "\t" or (dialect.separator == ONE_COLUMN and not is_csv)
    if may_be_bare and tried == standard:
        unquoted = widths_with(bare)
        if len(unquoted) == 1 and unquoted > widths:
            return bare, unquoted.total()
    return tried, widths.total()
