"""CSV and its relatives, as spreadsheets save them and people type them."""

import re
from collections.abc import Iterator

from webst_core.tables.formats import layout
from webst_core.tables.formats.content import Content
from webst_core.tables.formats.dialect import ONE_COLUMN, Dialect, find_dialect, records
from webst_core.tables.formats.documents import PLAIN_TEXT
from webst_core.tables.table import Stream

_R_MISSING = "NA"
_R_HEADER = re.compile(r'"[^"]*"(?:."[^"]*")+\s*')


def read_delimited(content: Content, form: str, header: layout.Header, as_written: bool) -> Stream:
    """`as_written` keeps R's mark for a missing value."""
    is_plain_text = form in PLAIN_TEXT
    dialect, length = find_dialect(content, is_csv=not is_plain_text and form != ".tsv")
    is_lines = is_plain_text and dialect.separator == ONE_COLUMN
    found = layout.layout_of(content.name, _rows(content, dialect), header, is_lines)
    from_r = not as_written and bool(_R_HEADER.fullmatch(next(content.lines(), "")))
    rows = layout.data_rows(content.name, _rows(content, dialect, from_r), found)
    return layout.grid_stream(content.name, rows, found)._replace(
        length=max(0, length - found.end), separator=dialect.separator
    )


def _rows(content: Content, dialect: Dialect, from_r: bool = False) -> Iterator[layout.Numbered]:
    """R quotes every text, so its bare NA is a missing value and no class."""
    # With one column, a blank line between two others is a row with an empty cell.
    blank = [""] if dialect.separator == ONE_COLUMN else []
    blanks = 0
    for line, row, written in records(content, dialect):
        if not row:
            blanks += 1
            continue
        for _ in range(blanks):
            yield line, list(blank)
        if from_r and f'"{_R_MISSING}"' not in written:
            row = ["" if cell == _R_MISSING else cell for cell in row]
        yield line, row
        blanks = 0
