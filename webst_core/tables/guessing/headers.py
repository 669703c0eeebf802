"""How much a row reads as a header, beside the rows below it.

Evidence is roughly in log-odds: it adds up over the cells, and is above zero for a header.
"""

import math
from collections.abc import Sequence

from webst_core.tables.guessing import vocabulary
from webst_core.tables.guessing.profiles import Profile, shape_of, word_count

_NAME_WORDS = 3
_MISSING = ("", "NA", "N/A", "n/a", "NULL", "null", "-")
_STRONGEST = 8.0


def header_evidence(row: Sequence[str], columns: Sequence[Profile]) -> list[float]:
    """For each cell."""
    if len(row) > 1 and list(row) == list(map(str, range(len(row)))):  # as pandas numbers them
        return [_STRONGEST] * len(row)
    return [_cell_evidence(cell, column) for cell, column in zip(row, columns, strict=False)]


def total(evidence: Sequence[float]) -> float:
    """Capped, or a wide table's header would outweigh every other consideration."""
    return min(_STRONGEST, sum(evidence))


def _cell_evidence(cell: str, column: Profile) -> float:
    if cell in column.counts:
        return -4
    if cell in _MISSING:  # every real row has its id and its date
        is_gap = not cell and column.filled_share == 1 and column.shape != "words"
        return 1.5 if is_gap else 0
    shape = shape_of(cell)
    if shape == "data" and column.shape != "data":
        return 5
    if not column.cells:
        return _as_a_name(cell) if shape == "words" else 0
    if column.shape != "words":
        return -3 if shape == column.shape else 3 + _as_a_name(cell)
    if word_count(cell) > _NAME_WORDS or cell.endswith("?"):
        return _as_a_question(cell, column)
    return _as_a_name(cell) + _by_its_looks(cell, column) + _by_its_rarity(cell, column)


def _as_a_name(cell: str) -> float:
    name = cell.lower()
    if name in vocabulary.TEXT_NAMES | vocabulary.LABEL_NAMES:
        return 4
    if name in vocabulary.KNOWN:
        return 2.2
    is_short = word_count(cell) <= 2
    return 1 if is_short and vocabulary.words_in(cell) & vocabulary.KNOWN else 0


def _as_a_question(cell: str, column: Profile) -> float:
    """A form's header is the question that its column answers."""
    asks = cell.rstrip(" *").endswith(("?", ":"))
    if asks and column.share_of(lambda answer: answer.endswith("?")) < 0.1:
        return 2.5 if column.is_prose else 3
    if column.typical_words < _NAME_WORDS:
        return _by_its_rarity(cell, column)
    return -2


def _by_its_looks(cell: str, column: Profile) -> float:
    """Whether its capital, or its underscore, is unlike the column's."""
    same_case = column.share_of(lambda other: other[0].isupper() == cell[0].isupper())
    lone_underscore = "_" in cell and not column.share_of(lambda other: "_" in other)
    return float(same_case < 0.1 or lone_underscore)


def _by_its_rarity(cell: str, column: Profile) -> float:
    """How surprising a new value is among labels, or so short a one among texts."""
    size = len(column.cells)
    if column.repeats:
        seen_once = sum(count == 1 for count in column.counts.values())
        return min(3, math.log((size + 2) / (seen_once + 1)))
    if not column.is_prose:
        return 0
    if 2 * len(cell) > column.typical_length:
        return -1
    as_short = sum(word_count(other) <= word_count(cell) for other in column.cells)
    return min(2.5, math.log((size + 1) / (as_short + 0.5)) - 0.3)
