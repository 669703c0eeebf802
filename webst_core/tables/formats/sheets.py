"""Excel and OpenDocument workbooks."""

import hashlib
import io
import re
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from webst_core.errors import InputError
from webst_core.tables.formats import layout
from webst_core.tables.formats.archives import check_unpacked_size
from webst_core.tables.formats.content import Content, parsing
from webst_core.tables.formats.xlsx import made_safe
from webst_core.tables.guessing.profiles import FEW_CELLS, Profile, shape_of
from webst_core.tables.limits import SAMPLE_ROWS, check_columns, check_rows
from webst_core.tables.table import Stream, Workbook
from webst_core.text.cells import cell_text, plain_cell
from webst_core.wording import shortened

_MOST_BLANK_ROWS = SAMPLE_ROWS // 2
_SIGNATURES = (b"PK", b"\xd0\xcf")  # of a zip, and of the container that an .xls is
_TOTAL = re.compile(r"(?:grand )?totals?|sum|summe|gesamt(?:ergebnis)?|totale?", re.IGNORECASE)


def is_workbook(content: Content) -> bool:
    with content.open() as file:
        return file.read(2) in _SIGNATURES


def read_workbook(content: Content, header: layout.Header) -> Stream:
    """The visible sheet with the most text."""
    # These import lxml, which a CSV need not wait for.
    from webst_core.tables.formats import excel_tables, ods, package

    name, original, strays = content.name, content.read(), list[str]()
    is_ods = "content.xml" in package.parts_of(original)
    with parsing(name, "a spreadsheet"):
        check_unpacked_size(io.BytesIO(original), name)
        safe = original
        if package.is_xlsx(original):
            safe, strays = made_safe(original, name)
        elif is_ods:
            ods.check_extent(original, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(safe))
        merges = not is_ods  # where calamine cannot read them
        grids = {
            each.name: _cells(
                book.get_sheet_by_name(each.name, load_merged_cells=merges), name, merges
            )
            for each in book.sheets_metadata
            if (each.typ, each.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        }
    sizes = {
        title: sum(len(cell) for _, row in grid for cell in row if isinstance(cell, str))
        for title, grid in grids.items()
        if grid
    }
    if not sizes:
        raise InputError(f"{name} is empty.")
    chosen = max(sizes, key=sizes.__getitem__)
    others = ", ".join(f"“{title}”" for title in sizes if title != chosen)
    notes = []
    if others:
        notes.append(f"Read the sheet “{chosen}”, which has the most text, and not {others}.")
    if strays:
        notes.append(f"Left out what lies far from the table, in {', '.join(strays)}.")
    grid = grids[chosen]
    found = layout.layout_of(name, grid, header)
    rows = list(layout.data_rows(name, grid, found))
    totals = set()
    if package.is_xlsx(original):
        with parsing(name, "a spreadsheet"):
            parts = package.Package(original)
            totals = excel_tables.totals_rows(parts, parts.sheet_part(chosen))
    end = _end_of_data(rows, totals)
    if footer := [cell for _, row in rows[end:] for cell in row if cell_text(cell).strip()]:
        notes.append(f"Left out what lies below the table, from “{shortened(str(footer[0]))}” on.")
        while not layout.filled(rows[end - 1][1]):
            end -= 1
        del rows[end:]
    workbook = Workbook(
        id=hashlib.sha256(original).hexdigest()[:24],
        sheet=chosen,
        header_row=None if found.header is None else grid[found.header][0],
        rows=[number for number, _ in rows],
        content=original,
    )
    return layout.grid_stream(name, rows, found, notes)._replace(
        length=len(rows), workbook=workbook
    )


def _end_of_data(rows: list[layout.Numbered], totals: set[int]) -> int:
    """Where a row of totals or a footer begins. Either is among the last few rows."""
    for at in range(max(1, len(rows) - FEW_CELLS), len(rows)):
        number, row = rows[at]
        below = [each for _, each in rows[at:] if layout.filled(each)]
        words = [cell.strip(" :") for cell in row if isinstance(cell, str) and cell.strip()]
        sums_up = len(words) == 1 < layout.filled(row) and _TOTAL.fullmatch(words[0])
        follows_a_gap = layout.filled(row) and not layout.filled(rows[at - 1][1])
        if (number in totals or sums_up) and len(below) == 1:
            return at
        if follows_a_gap and _are_no_records(below, [each for _, each in rows[:at]]):
            return at
    return len(rows)


def _are_no_records(below: list[list[Any]], above: list[list[Any]]) -> bool:
    """Whether these rows all lack the id or the date that every row above them has."""
    records = [list(map(cell_text, row)) for row in above[-SAMPLE_ROWS:] if layout.filled(row)]
    if len(records) <= len(below):
        return False
    for at, column in enumerate(map(Profile, zip(*records, strict=True))):
        if column.is_key and all(shape_of(cell_text(row[at])) != column.shape for row in below):
            return True
    return False


def _cells(sheet: CalamineSheet, name: str, merges: bool) -> list[layout.Numbered]:
    if sheet.start is None:
        return []
    check_rows(sheet.height - 1, name)
    check_columns(sheet.width, name)
    grid = [list(map(plain_cell, row)) for row in sheet.to_python()]
    top, left = sheet.start
    # A label that is merged down over several rows belongs to each of them.
    for (first, column), (last, last_column) in (merges and sheet.merged_cell_ranges) or ():
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            for row in grid[first - top + 1 : last - top + 1]:
                if layout.filled(row):
                    row[column - left] = grid[first - top][column - left]
    # Blank rows at the top count as header rows, as they do in a text file.
    blank = [(number, list[object]()) for number in range(1, top + 1)][-_MOST_BLANK_ROWS:]
    return [*blank, *enumerate(grid, start=top + 1)]
