"""CSV and its relatives, as spreadsheets save them and people type them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from webst_core.corpus.columns import TEXT_NAMES
from webst_core.corpus.formats import layout
from webst_core.corpus.formats.content import Content
from webst_core.corpus.limits import MAX_FILE_BYTES
from webst_core.corpus.table import Stream
from webst_core.errors import InputError

_ONE_COLUMN = "\0"
_SAMPLE_LINES = 5000

csv.field_size_limit(MAX_FILE_BYTES)


def read_delimited(content: Content, prose: bool = False) -> Stream:
    """In `prose`, commas and semicolons are punctuation unless a header says otherwise."""
    separator = _separator(list(islice(content.lines(), _SAMPLE_LINES)), prose)
    quoted, length = _quoting(content, separator)
    rows = _rows(content.lines(), separator, quoted)
    return layout.grid_stream(content.name, rows)._replace(length=length - 1)


def _rows(lines: Iterable[str], separator: str, quoted: bool) -> Iterator[layout.Numbered]:
    """Each row with the line on which it starts. A `csv.Error` carries that line too."""
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line, blanks, begun = 1, 0, False
    try:
        for row in reader:
            if row:
                # With one column, a blank line between two others is a row with an empty cell.
                for _ in range(blanks if begun and separator == _ONE_COLUMN else 0):
                    yield line, [""]
                yield line, row
            blanks, begun = 0 if row else blanks + 1, begun or bool(row)
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(line) from error


def _separator(sample: list[str], prose: bool) -> str:
    """The one that gives the most rows of one width.

    General dialect sniffers misread a quarter of well-formed files whose cells are paragraphs.
    """
    evenness = {_ONE_COLUMN: 0.5}
    for separator in "\t;,|":
        for quoted in (True, False):
            rows: list[list[str]] = []
            broken = True
            with suppress(csv.Error):
                for _, row in islice(_rows(sample, separator, quoted), layout.SAMPLE_ROWS):
                    rows.append(row)
                broken = False
            if any(map(layout.names_both_columns, rows[: layout.HEADER_SEARCH_ROWS])):
                return separator
            widths = Counter(len(row) for row in rows if len(row) > 1)
            if widths and (separator == "\t" or not prose):
                share = max(widths.values()) / (len(rows) + (broken or not quoted))
                evenness[separator] = max(share, evenness.get(separator, 0))
            if not broken:
                break
    if next(filter(str.strip, sample), "").strip('"\n ').lower() in TEXT_NAMES:
        return _ONE_COLUMN
    return max(evenness, key=evenness.__getitem__)


def _quoting(content: Content, separator: str) -> tuple[bool, int]:
    """Whether quotes wrap cells or are plain text, and how many rows there are."""

    def widths(quoted: bool) -> Counter[int]:
        rows = _rows(content.lines(), separator, quoted)
        return Counter(len(row) for _, row in rows if row[0].strip() or layout.filled(row))

    try:
        wrapped = widths(quoted=True)
    except csv.Error as error:
        if len(bare := widths(quoted=False)) > 1:
            raise InputError(
                f"Line {error} of {content.name} has a quote that is not closed properly. "
                'Wrap the whole cell in quotes, and double ("") each quote inside it.'
            ) from error
        return False, bare.total()
    # Two bare quotes on different lines would swallow the whole rows between them.
    if separator == "\t" and len(bare := widths(quoted=False)) == 1 and bare > wrapped:
        return False, bare.total()
    return True, wrapped.total()
