"""Which rows lie above a table's data. docs/files.md states these rules."""

from itertools import chain, zip_longest
from typing import NamedTuple

from webst_core.errors import AmbiguousError, InputError
from webst_core.tables.guessing import vocabulary
from webst_core.tables.guessing.profiles import FEW_CELLS, Profile, shape_of, word_count
from webst_core.wording import shortened

Rows = list[list[str]]

_HINT, _PROOF = 1, 2  # the points that a cell earns as a column's name, or loses as data
_TITLE_ROWS, _HEADER_ROWS = 20, 3
_COMPARED_COLUMNS = 40
_RARE = 0.1


class Layout(NamedTuple):
    header: int | None  # the row that names the columns
    end: int  # the first row of data
    names: list[str]  # empty where a column has none


def find_layout(
    name: str, rows: Rows, header_rows: int | None, ask: bool, is_lines: bool
) -> Layout:
    """`rows` are the first ones, blank ones included. `is_lines` is for a plain text file."""
    starts = _possible_headers(rows)
    if not starts:
        raise InputError(f"{name} is empty.")
    first = starts[0]
    if header_rows == 0:
        return _without_header(rows, first)
    if header_rows is not None:
        if header_rows <= first:
            raise InputError(f"Row {header_rows} of {name} is blank. Count the blank rows too.")
        above = [start for start in starts if start < header_rows]
        return _with_header(rows, _likeliest(rows, above), header_rows)
    if is_lines:
        is_named = rows[first][0].lower() in vocabulary.TEXT_NAMES
        return _with_header(rows, first, first + 1) if is_named else _without_header(rows, first)
    start = _likeliest(rows, starts)
    points = _points(rows, start)
    if sum(points) >= _PROOF:
        return _with_header(rows, start, _end_of_header(rows, start))
    # With nothing to go on, a lone cell is a text. That loses none, and makes up no class.
    is_open = sum(points) >= 0 and (any(points) or _filled(rows[start]) > 1)
    rival = start + 1 if is_open else _below_a_title(rows, starts)
    if ask and rival:
        choices = {0: _beginning(rows), rival: _beginning(rows[rival:])}
        raise AmbiguousError(f"How many rows of {name} lie above its data?", "header-rows", choices)
    return _without_header(rows, first)


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _possible_headers(rows: Rows) -> list[int]:
    """The first row, and any near it that follows a blank row or is fuller than all above it."""
    filled = [at for at, row in enumerate(rows) if any(row)]
    starts = filled[:1]
    for at in filled[1:_TITLE_ROWS]:
        row = rows[at]
        is_fuller = _filled(row) > max(map(_filled, rows[:at]))
        # Among lone texts, a blank row is only an empty answer.
        names_something = _filled(row) > 1 or row[0].lower() in vocabulary.TEXT_NAMES
        is_set_apart = not any(rows[at - 1]) and names_something
        if (is_fuller or is_set_apart) and row not in rows[:at]:
            starts.append(at)
    return starts


def _likeliest(rows: Rows, starts: list[int]) -> int:
    """The one with the most points, or else the first. A lone cell is sooner a title."""
    totals = {start: sum(_points(rows, start)) for start in starts}
    earning = [start for start in starts if totals[start] > 0] or starts[:1]
    return max(earning, key=lambda start: (_filled(rows[start]) > 1, totals[start]))


def _below_a_title(rows: Rows, starts: list[int]) -> int | None:
    """Where the data would begin, if a lone cell and a blank row above it are a title."""
    title = starts[0]
    if len(starts) > 1 and _filled(rows[title]) == 1 and not any(rows[title + 1]):
        return starts[1]
    return None


def _end_of_header(rows: Rows, start: int) -> int:
    """Survey tools and Orange write further header rows, which need more points than the first."""
    end = start + 1
    while end < min(start + _HEADER_ROWS, len(rows)) and any(rows[end]):
        pairs = list(zip(rows[end], _columns_below(rows, end), strict=False))
        gaps = sum(not cell and column.is_key for cell, column in pairs)
        telling = [(cell, each) for cell, each in pairs if each.cells or shape_of(cell) == "data"]
        points = [_cell_points(cell, column) for cell, column in telling if cell]
        if _PROOF not in points or gaps * _HINT + sum(points) <= _PROOF:
            break
        end += 1
    return end


def _columns_below(rows: Rows, at: int) -> list[Profile]:
    body = [row[:_COMPARED_COLUMNS] for row in rows[at + 1 :] if any(row) and row != rows[at]]
    columns = list(zip_longest(*body, fillvalue=""))
    if _has_row_numbers(rows[at], body):
        del columns[0]
    return list(map(Profile, columns + [()] * (len(rows[at]) - len(columns))))


def _has_row_numbers(header: list[str], body: Rows) -> bool:
    """R's write.table leaves that column out of the header."""
    return bool(body) and all(len(row) == len(header) + 1 and row[0].isdecimal() for row in body)


def _points(rows: Rows, at: int) -> list[int]:
    row = rows[at][:_COMPARED_COLUMNS]
    if len(row) > 1 and row == list(map(str, range(len(row)))):  # as pandas numbers its columns
        return [_PROOF]
    cells = zip(row, _columns_below(rows, at), strict=False)
    return [_cell_points(cell, column) for cell, column in cells if cell]


def _cell_points(cell: str, column: Profile) -> int:
    if cell in column.counts:
        return -_PROOF
    if cell.lower() in vocabulary.KNOWN or (shape_of(cell) == "data" != column.shape):
        return _PROOF
    if column.shape != "words":
        return _PROOF if shape_of(cell) == "words" and cell not in vocabulary.GAPS else -_PROOF
    if column.holds_sentences:
        return _points_above_sentences(cell, column)
    is_new = column.repeats and column.share_of(lambda other: column.counts[other] == 1) < _RARE
    return _HINT if is_new or _is_unlike(cell, column) else 0


def _points_above_sentences(cell: str, column: Profile) -> int:
    words = word_count(cell)
    if cell.rstrip(" *").endswith("?") and not column.share_of(lambda text: "?" in text):
        return _HINT
    as_short = column.share_of(lambda text: word_count(text) <= words)
    if cell.isidentifier() and words == 1 and not as_short and len(column.cells) >= FEW_CELLS:
        return _PROOF
    is_short = as_short < _RARE and 2 * words <= column.typical_words and not cell.endswith(".")
    points = _HINT * (is_short + vocabulary.holds_known_word(cell))
    is_sentence = words > vocabulary.NAME_WORDS or (words == vocabulary.NAME_WORDS and not points)
    return -_HINT if is_sentence else points


def _is_unlike(cell: str, column: Profile) -> bool:
    """Whether it alone has a capital or an underscore, or lacks one. So is a cell above nothing."""

    def looks(text: str) -> tuple[bool, bool]:
        return text[0].isupper(), "_" in text

    others = set(map(looks, column.cells))
    return len(others) <= 1 and looks(cell) not in others


def _without_header(rows: Rows, first: int) -> Layout:
    widths = [len(row) for row in rows if any(row)]
    split = [width for width in widths if width > 1] or widths
    return Layout(None, first, [""] * max(split, key=split.count))


def _with_header(rows: Rows, start: int, end: int) -> Layout:
    """Further header rows fill the gaps in the first."""
    body = [row for row in rows[end:] if any(row)]
    stands_apart = len(rows[start]) == 1 or not any(chain(*rows[start + 1 : start + 2]))
    if _filled(rows[start]) == 1 < max(map(_filled, body), default=0) and stands_apart:
        return _without_header(body, end)  # only a title lies above the data
    columns = zip_longest(*rows[start:end], fillvalue="")
    names = [next(filter(None, cells), "") for cells in columns]
    return Layout(start, end, ["", *names] if _has_row_numbers(names, body) else names)


def _beginning(rows: Rows) -> str:
    cells = filter(None, next(filter(any, rows), ["nothing"]))
    return f"the data begins with “{shortened(', '.join(cells))}”"
