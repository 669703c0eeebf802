"""Adding columns to a user's own workbook.

Only the XML of the one sheet is edited. Libraries that load and save a whole workbook lose the
results of its formulas, its charts and its pictures.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import IO

from xlsxwriter.utility import xl_col_to_name

from webst_core.tables.formats.excel_tables import RANGE, widen_tables
from webst_core.tables.formats.package import Element, Package, add_child
from webst_core.tables.formats.xlsx import column_number, last_column

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FIRST_WIDTH, _OTHER_WIDTH = 22, 12


def add_columns(
    content: bytes,
    sheet_name: str,
    cells: Mapping[int, Sequence[object]],
    header_row: int | None,
    file: IO[bytes],
) -> None:
    """`cells` go to the right of the table, each list in the row with that number."""
    package = Package(content)
    part = package.sheet_part(sheet_name)
    sheet = package.parsed(part)
    rows = {number: row for number, row in _numbered_rows(sheet) if number in cells}
    added = max(map(len, cells.values()))
    first = _first_free_column(sheet, rows, added)
    for number, row in rows.items():
        _fill(row, number, first, cells[number], styled=number == header_row)
    _show_columns(sheet, first, first + added - 1)
    if header_row:
        widen_tables(package, part, header_row, first, cells[header_row])
    package.write(file)


def _numbered_rows(sheet: Element) -> Iterator[tuple[int, Element]]:
    """A row or a cell that does not say where it is follows the one before."""
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        yield number, row


def _numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    number = 0
    for cell in row.iterchildren("{*}c"):
        number = column_number(cell.get("r", "").rstrip("0123456789")) or number + 1
        yield number, cell


def _first_free_column(sheet: Element, rows: Mapping[int, Element], needed: int) -> int:
    """Past the table's cells, and past any merge that reaches into its rows."""
    used = Counter[int]()
    for row in rows.values():
        used.update(number for number, cell in _numbered_cells(row) if len(cell))
    first = last_column(used) + 1
    top, bottom = min(rows), max(rows)
    for merge in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
        found = RANGE.fullmatch(merge.get("ref", ""))
        if found and int(found[2]) <= bottom and int(found[4]) >= top:
            first = max(first, column_number(found[3]) + 1)
    while any(first + offset in used for offset in range(needed)):
        first += 1
    return first


def _fill(row: Element, number: int, first: int, values: Sequence[object], styled: bool) -> None:
    before = []
    for column, cell in list(_numbered_cells(row)):
        if column < first:
            before.append(cell)
        elif column < first + len(values):
            row.remove(cell)  # empty, though it may have a format
    style = before[-1].get("s") if styled and before else None
    row.attrib.pop("spans", "")
    for offset, value in enumerate(values):
        cell = add_child(row, "c", r=f"{xl_col_to_name(first + offset - 1)}{number}")
        row.insert(len(before) + offset, cell)
        if style:
            cell.set("s", style)
        if isinstance(value, str):  # as text, so that it is never a formula
            cell.set("t", "inlineStr")
            add_child(add_child(cell, "is"), "t").text = _NOT_IN_XML.sub(" ", value)
        else:
            add_child(cell, "v").text = str(value)


def _show_columns(sheet: Element, first: int, last: int) -> None:
    """They get widths of their own, and are cut out of any range of hidden or narrow columns."""
    for dimension in sheet.iterfind("{*}dimension"):
        if found := RANGE.fullmatch(dimension.get("ref", "")):
            right = xl_col_to_name(max(column_number(found[3]), last) - 1)
            dimension.set("ref", f"{found[1]}{right}{found[4]}")
    ranges = sheet.find("{*}cols")
    if ranges is None:
        ranges = add_child(sheet, "cols")
        next(sheet.iterchildren("{*}sheetData")).addprevious(ranges)
    for old in list(ranges):
        start, end = int(old.get("min", 0)), int(old.get("max", 0))
        ranges.remove(old)
        for low, high in ((start, min(end, first - 1)), (max(start, last + 1), end)):
            if low <= high:
                ranges.append(piece := copy(old))
                piece.attrib.update({"min": str(low), "max": str(high)})
    for column in range(first, last + 1):
        width = str(_FIRST_WIDTH if column == first else _OTHER_WIDTH)
        add_child(ranges, "col", min=str(column), max=str(column), width=width, customWidth="1")
    ranges[:] = sorted(ranges, key=lambda each: int(each.get("min", 0)))
