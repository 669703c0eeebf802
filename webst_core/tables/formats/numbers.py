"""Numbers that a text file or a label spells out, as a spreadsheet should hold them."""

import re
from collections.abc import Sequence
from decimal import Decimal

EXACT_DIGITS = 15  # Excel rounds a longer number
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:[.,]\d+)?", re.ASCII)
_THOUSANDS_OR_DECIMALS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def number_in(cell: object, decimal_mark: str = ".") -> Decimal | None:
    """Only if nothing would be lost. `007` and a number of twenty digits stay text."""
    if not (isinstance(cell, str) and _NUMBER.fullmatch(cell)):
        return None
    digits = cell.lstrip("-").replace(decimal_mark, "")
    if not digits.isdecimal() or len(digits) > EXACT_DIGITS:
        return None
    return Decimal(cell.replace(decimal_mark, "."))


def decimal_mark_of(cells: Sequence[str]) -> str | None:
    """`None` unless the filled cells are all numbers. A lone “1,250” could be either of two."""
    filled = list(filter(None, cells))
    fractions = [cell for cell in filled if not cell.lstrip("-").isdecimal()]
    if not filled or (fractions and all(map(_THOUSANDS_OR_DECIMALS.fullmatch, fractions))):
        return None
    for mark in ".,":
        if None not in (number_in(cell, mark) for cell in filled):
            return mark
    return None
