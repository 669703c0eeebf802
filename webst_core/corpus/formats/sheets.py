"""Excel and OpenDocument workbooks."""

import io
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from webst_core.corpus.formats.archives import check_unpacked_size
from webst_core.corpus.formats.content import Content, format_of, parsing
from webst_core.corpus.formats.layout import filled, grid_stream
from webst_core.corpus.limits import check_columns, check_rows
from webst_core.corpus.table import Stream, plain_cell
from webst_core.errors import InputError


def read_workbook(content: Content) -> Stream:
    """The visible sheet with the most text."""
    name, file = content.name, io.BytesIO(content.read())
    with parsing(name, "a spreadsheet"):
        check_unpacked_size(file, name)
        book = CalamineWorkbook.from_filelike(file)
        merges = format_of(name) != ".ods"  # where calamine cannot read them
        grids = {
            each.name: _cells(
                book.get_sheet_by_name(each.name, load_merged_cells=merges), name, merges
            )
            for each in book.sheets_metadata
            if (each.typ, each.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        }
    sizes = {
        title: sum(len(cell) for row in grid for cell in row if isinstance(cell, str))
        for title, grid in grids.items()
        if grid
    }
    if not sizes:
        raise InputError(f"{name} is empty.")
    chosen = max(sizes, key=sizes.__getitem__)
    others = ", ".join(f"“{title}”" for title in sizes if title != chosen)
    notes = [f"Read the sheet “{chosen}”, which has the most text, and not {others}."]
    return grid_stream(name, enumerate(grids[chosen], start=1), notes if others else [])


def _cells(sheet: CalamineSheet, name: str, merges: bool) -> list[list[Any]]:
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
                if filled(row):
                    row[column - left] = grid[first - top][column - left]
    return grid
