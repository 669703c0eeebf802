"""CSV and its relatives, as spreadsheets save them and people type them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from webst_core.errors import InputError
from webst_core.tables.formats import layout
from webst_core.tables.formats.content import Content
from webst_core.tables.guessing.profiles import shape_of
from webst_core.tables.guessing.readings import SAMPLE_ROWS, Sample, best_reading
from webst_core.tables.limits import MAX_FILE_BYTES
from webst_core.tables.table import Stream

_ONE_COLUMN = "\0"
_SAMPLE_LINES = 5000
_IN_PROSE = -5.2  # for a separator that is also punctuation
_R_MISSING = "NA"

csv.field_size_limit(MAX_FILE_BYTES)


class _Dialect(NamedTuple):
    separator: str
    quote: str | None = '"'
    escape: str | None = None
    spaced: bool = False  # whether a space follows each separator


def read_delimited(
    content: Content, header: layout.Header, prose: bool = False, as_written: bool = False
) -> Stream:
    """In `prose`, commas are seldom separators. `as_written` keeps R's mark for a missing value."""
    top = list(islice(content.lines(), _SAMPLE_LINES))
    _, dialect, found = best_reading(content.name, _samples(top, prose), *header)
    dialect, length = _fitted_to_all(content, dialect)
    from_r = not as_written and _quotes_every_word(top, dialect)
    rows = layout.data_rows(content.name, _rows(content.lines(), dialect, from_r), found)
    return layout.grid_stream(content.name, rows, found)._replace(length=length - found.end)


def _records(lines: Iterable[str], dialect: _Dialect) -> Iterator[tuple[int, list[str], str]]:
    """Each row's line number, cells and text as written. A `csv.Error` holds that number."""
    written: list[str] = []

    def noted() -> Iterator[str]:
        for text in lines:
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
        raise csv.Error(line) from error


def _rows(
    lines: Iterable[str], dialect: _Dialect, from_r: bool = False
) -> Iterator[layout.Numbered]:
    # With one column, a blank line between two others is a row with an empty cell.
    blank, blanks = [""] if dialect.separator == _ONE_COLUMN else [], 0
    for line, row, written in _records(lines, dialect):
        if not row:
            blanks += 1
            continue
        for _ in range(blanks):
            yield line, list(blank)
        if from_r and f'"{_R_MISSING}"' not in written:
            row = ["" if cell == _R_MISSING else cell for cell in row]
        yield line, row
        blanks = 0


def _dialects(text: str) -> Iterator[_Dialect]:
    """The usual ones first, and only those that the text shows some sign of."""
    for separator in [each for each in "\t;,|" if each in text] + [_ONE_COLUMN]:
        yield _Dialect(separator)
        if f'{separator} "' in text:
            yield _Dialect(separator, spaced=True)
        if '\\"' in text:
            yield _Dialect(separator, escape="\\")
        yield _Dialect(separator, None)
        if f"{separator}'" in text or "\n'" in text or text.startswith("'"):
            yield _Dialect(separator, "'")
            yield _Dialect(separator, "'", escape="\\")


def _samples(lines: list[str], prose: bool) -> dict[_Dialect, Sample]:
    """General dialect sniffers misread a quarter of the files whose cells are paragraphs."""
    samples: dict[_Dialect, Sample] = {}
    for dialect in _dialects("".join(lines)):
        rows, broken = [], True
        with suppress(csv.Error):
            for numbered in islice(_rows(lines, dialect), SAMPLE_ROWS):
                rows.append(numbered)
            broken = False
        # The sample itself may end inside a quoted cell.
        if broken and not (rows and len(lines) == _SAMPLE_LINES and rows[-1][0] > len(lines) / 2):
            continue
        cells, one_column = layout.sample_of(rows), dialect.separator == _ONE_COLUMN
        if any(cells == other.rows for other in samples.values()) and not one_column:
            continue
        prior = _IN_PROSE if prose and dialect.separator in ";,|" else 0
        prior -= _leftover_quotes(cells) + (0 if dialect.quote == '"' else 0.3)
        samples[dialect] = Sample(cells, prior, prose and one_column)
    return samples


def _leftover_quotes(rows: list[list[str]]) -> float:
    """How much the cells that are still wrapped in quotes count against a dialect."""
    wrapped = [
        [cell for cell in row if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\""]
        for row in rows
    ]
    doubled_inside = any(2 * cell[0] in cell[1:-1] for row in wrapped for cell in row)
    return 6 * sum(map(bool, wrapped)) / max(1, len(rows)) + doubled_inside


def _fitted_to_all(content: Content, dialect: _Dialect) -> tuple[_Dialect, int]:
    """Whether quotes wrap cells or are plain text may show only late. Also counts the rows."""

    def widths(tried: _Dialect) -> Counter[int]:
        rows = _rows(content.lines(), tried)
        return Counter(
            len(row) for _, row in rows if row and (row[0].strip() or layout.filled(row))
        )

    bare, quoted = _Dialect(dialect.separator, None), _Dialect(dialect.separator)
    try:
        found = widths(dialect)
        if dialect == bare and len(found) > 1:
            widths(quoted)  # which says where the quotes go wrong
    except csv.Error as error:
        if len(found := widths(bare)) > 1:
            raise InputError(
                f"Line {error} of {content.name} has a quote that is not closed properly. "
                'Wrap the whole cell in quotes, and double ("") each quote inside it.'
            ) from error
        return bare, found.total()
    # Two bare quotes on different lines would swallow the whole rows between them.
    if dialect == _Dialect("\t") and len(unquoted := widths(bare)) == 1 and unquoted > found:
        return bare, unquoted.total()
    return dialect, found.total()


def _quotes_every_word(lines: list[str], dialect: _Dialect) -> bool:
    """As R does, whose bare NA is then a missing value and no class."""
    with suppress(csv.Error):
        for _, row, written in islice(_records(lines, dialect), SAMPLE_ROWS):
            for cell in row:
                is_word = (
                    cell not in ("", _R_MISSING, "TRUE", "FALSE") and shape_of(cell) == "words"
                )
                if is_word and '"' not in cell and f'"{cell}"' not in written:
                    return False
    return dialect.quote == '"' and lines[0].startswith('"')
