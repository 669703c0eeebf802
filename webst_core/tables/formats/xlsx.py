"""What an .xlsx would cost to open, read off its XML.

calamine holds a sheet as one block, from its first cell to its last, with a copy of a shared text
in each cell that uses it. So a small file can ask for more memory than there is.
"""

import io
import re
import zipfile
from collections import Counter
from itertools import pairwise

from webst_core.tables.limits import check_cells, check_size

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_TAG = rb"<(?:\w+:)?"
_PLACE = re.compile(_TAG + rb"""c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"""\bt=["']s["'][^>]*>\s*""" + _TAG + rb"v>(\d+)<")
_TEXT_START = re.compile(_TAG + rb"si[\s/>]")
# At most this many cells, this far from all the others, are no part of the table.
_STRAY_CELLS, _STRAY_ROWS, _STRAY_COLUMNS = 5, 1000, 20


def made_safe(content: bytes, name: str) -> tuple[bytes, list[str]]:
    """The workbook without its stray cells, and where those were."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        shared = [each for each in package.namelist() if each.lower().endswith("sharedstrings.xml")]
        lengths = list(map(len, _TEXT_START.split(package.read(shared[0]))[1:])) if shared else []
        size, cleared, strays = 0, {}, list[str]()
        for part in filter(_SHEET.fullmatch, package.namelist()):
            sheet = package.read(part)
            uses = Counter(_SHARED_TEXT.findall(sheet))
            size += sum(lengths[int(number)] * count for number, count in uses.items())
            check_size(size, name)
            if places := _strays(sheet, name):
                cleared[part], strays = _without(sheet, places), strays + places
        if not strays:
            return content, []
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as written:
            for part in package.namelist():
                written.writestr(part, cleared.get(part) or package.read(part))
    return copy.getvalue(), strays


def column_number(letters: str) -> int:
    """From 1."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def last_column(cells: dict[int, int]) -> int:
    """Of the table, given how many cells each column has."""
    return _last(cells, _STRAY_COLUMNS)


def _strays(sheet: bytes, name: str) -> list[str]:
    places = _PLACE.findall(sheet)
    if not places:
        return []
    letters, digits = (Counter(each) for each in zip(*places, strict=True))
    columns = {column_number(each.decode()): count for each, count in letters.items()}
    rows = {int(each): count for each, count in digits.items()}
    right, bottom = last_column(columns), _last(rows, _STRAY_ROWS)
    check_cells((right - min(columns) + 1) * (bottom - min(rows) + 1), name)
    if (right, bottom) == (max(columns), max(rows)):
        return []
    return [
        (column + row).decode()
        for column, row in places
        if int(row) > bottom or column_number(column.decode()) > right
    ]


def _last(cells: dict[int, int], gap: int) -> int:
    """The last row or column, but for a few cells past a wide gap."""
    last, beyond = max(cells), 0
    for later, earlier in pairwise(sorted(cells, reverse=True)):
        beyond += cells[later]
        if beyond > _STRAY_CELLS:
            break
        if later - earlier > gap:
            last = earlier
    return last


def _without(sheet: bytes, places: list[str]) -> bytes:
    wanted = "|".join(places).encode()
    cell = _TAG + rb"""c\s[^>]*?\br=["'](?:%s)["'].*?</(?:\w+:)?c>""" % wanted
    return re.sub(cell, b"", sheet, flags=re.DOTALL)
