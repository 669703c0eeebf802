"""Excel and OpenDocument workbooks."""

import hashlib
import io

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from webst_core.errors import InputError
from webst_core.tables.formats import layout
from webst_core.tables.formats.archives import check_unpacked_size
from webst_core.tables.formats.content import Content, format_of, parsing
from webst_core.tables.formats.xlsx import made_safe
from webst_core.tables.limits import check_columns, check_rows
from webst_core.tables.table import Stream, Workbook
from webst_core.text.cells import plain_cell


def read_workbook(content: Content, header: layout.Header) -> Stream:
    """The visible sheet with the most text."""
    name, original, strays = content.name, content.read(), list[str]()
    with parsing(name, "a spreadsheet"):
        check_unpacked_size(io.BytesIO(original), name)
        safe = original
        if format_of(name) in (".xlsx", ".xlsm"):
            safe, strays = made_safe(original, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(safe))
        merges = format_of(name) != ".ods"  # where calamine cannot read them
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
    workbook = Workbook(
        id=hashlib.sha256(original).hexdigest()[:24],
        sheet=chosen,
        header_row=_fullest(grid[found.start : found.end]),
        rows=[number for number, _ in rows],
        content=original,
    )
    return layout.grid_stream(name, rows, found, notes)._replace(
        length=len(rows), workbook=workbook
    )


def _fullest(rows: list[layout.Numbered]) -> int | None:
    return max(rows, key=lambda row: layout.filled(row[1]))[0] if rows else None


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
    return list(enumerate(grid, start=top + 1))
