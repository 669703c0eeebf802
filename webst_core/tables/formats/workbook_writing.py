"""From rows to an .xlsx: a new one, or the one that they came from."""

import io
import math
import traceback
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from itertools import chain
from tempfile import TemporaryDirectory
from typing import IO, Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from webst_core.errors import InputError
from webst_core.tables.formats.layout import filled
from webst_core.tables.table import Stream, Workbook
from webst_core.text.cells import cell_text

_TIME_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_TITLE_CHARACTERS = 31  # of a sheet
_EXACT_DIGITS = 15  # Excel rounds a longer number


def write_workbook(stream: Stream, file: IO[bytes]) -> None:
    if stream.workbook and stream.added:
        _add_to_workbook(stream, stream.workbook, file)
    else:
        file.write(_new_workbook(lambda book: _fill_sheet(book, stream)))


def _add_to_workbook(stream: Stream, workbook: Workbook, file: IO[bytes]) -> None:
    from webst_core.tables.formats.workbook_columns import add_columns, is_xlsx

    own = len(stream.columns) - stream.added
    cells: dict[int, list[Any]] = {
        number: row[own:]
        for row, number in zip(stream.rows, workbook.rows, strict=False)
        if filled(row[:own])
    }
    if workbook.header_row:
        cells[workbook.header_row] = stream.columns[own:]
    content = workbook.content
    if not is_xlsx(content):
        content = _new_workbook(lambda book: _copy_values(workbook.content, book))
    add_columns(content, _sheet_title(workbook.sheet), cells, workbook.header_row, file)


def _new_workbook(fill: Callable[[Any], None]) -> bytes:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    # After a failure XlsxWriter leaves its rows in temporary files, and its zip open.
    packed = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": folder}
        book = xlsxwriter.Workbook(packed, options)
        fill(book)
        try:
            book.close()
        except FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)  # which closes the zip
            raise error.args[0] from None
    return packed.getvalue()


def _sheet_title(title: str) -> str:
    return title[:_TITLE_CHARACTERS]


def _copy_values(content: bytes, book: Any) -> None:
    """From .xls, .xlsb or .ods, whose formats and formulas calamine does not read."""
    original = CalamineWorkbook.from_filelike(io.BytesIO(content))
    formats = {kind: book.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()}
    for about in original.sheets_metadata:
        sheet = book.add_worksheet(_sheet_title(about.name))
        if about.visible != SheetVisibleEnum.Visible:
            sheet.hide()
        source = original.get_sheet_by_name(about.name, load_merged_cells=False)
        top, left = source.start or (0, 0)
        for number, row in enumerate(source.to_python(), start=top):
            for column, value in enumerate(row, start=left):
                if type(value) in formats:
                    sheet.write_datetime(number, column, value, formats[type(value)])
                else:
                    _write_cell(sheet, number, column, value)


def _fill_sheet(book: Any, stream: Stream) -> None:
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(stream.columns) - 1, 22)
    sheet.set_row(0, cell_format=bold)
    for number, row in enumerate(chain([stream.columns], stream.rows)):
        if any(_write_cell(sheet, number, at, cell) for at, cell in enumerate(row)):
            raise InputError(
                f"Row {number:,} does not fit in Excel, which holds a million rows and 32,767 "
                "characters in a cell. Choose CSV."
            )


def _write_cell(sheet: Any, row: int, column: int, value: object) -> int:
    """Not zero if it does not fit. Text is written as text, so it is never a formula."""
    if isinstance(value, bool):
        return int(sheet.write_boolean(row, column, value))
    if isinstance(value, int | float) and abs(value) < 10**_EXACT_DIGITS and math.isfinite(value):
        return int(sheet.write_number(row, column, value))
    return int(sheet.write_string(row, column, text)) if (text := cell_text(value)) else 0
