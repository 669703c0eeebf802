"""From rows to an .xlsx: a new one, or the one that they came from."""

import io
import math
import re
import traceback
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import cache
from tempfile import TemporaryDirectory
from typing import IO, Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from webst_core.errors import InputError
from webst_core.tables.formats.layout import filled
from webst_core.tables.formats.numbers import EXACT_DIGITS, decimal_mark_of, number_in
from webst_core.tables.limits import SAMPLE_ROWS
from webst_core.tables.table import Stream, Workbook, unique_name
from webst_core.text.cells import cell_text

_TIME_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_TITLE_CHARACTERS = 31  # of a sheet
_NOT_IN_A_TITLE = re.compile(r"[][:*?/\\]|^'|'$")
_MOST_ROWS, _MOST_CHARACTERS = 1_048_575, 32_767


def check_fits(stream: Stream) -> None:
    """Uses up its rows."""
    for number, row in enumerate(stream.rows, start=1):
        _check_row(number, row)


def _check_row(number: int, row: list[Any]) -> None:
    if number > _MOST_ROWS or max(map(len, map(cell_text, row))) > _MOST_CHARACTERS:
        raise InputError(
            f"Row {number:,} does not fit in Excel, which holds a million rows and "
            f"{_MOST_CHARACTERS:,} characters in a cell. Choose CSV."
        )


def _as_label_or_number(cell: object) -> object:
    """A class called 2 is written as the number, so that it equals the 2 in the user's column."""
    number = number_in(cell)
    return cell if number is None else number


def write_workbook(stream: Stream, file: IO[bytes]) -> None:
    if stream.workbook and stream.added:
        _add_to_workbook(stream, stream.workbook, file)
    else:
        file.write(_new_workbook(lambda book: _fill_sheet(book, stream)))


def _add_to_workbook(stream: Stream, workbook: Workbook, file: IO[bytes]) -> None:
    from webst_core.tables.formats.package import is_xlsx
    from webst_core.tables.formats.workbook_columns import add_columns

    own = len(stream.columns) - stream.added
    cells: dict[int, list[Any]] = {
        number: list(map(_as_label_or_number, row[own:]))
        for row, number in zip(stream.rows, workbook.rows, strict=False)
        if filled(row[:own])
    }
    if workbook.header_row:
        cells[workbook.header_row] = stream.columns[own:]
    content, sheet = workbook.content, workbook.sheet
    if not is_xlsx(content):
        original = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = _titles_for_excel(original.sheet_names)
        content = _new_workbook(lambda book: _copy_values(original, titles, book))
        sheet = titles[sheet]
    add_columns(content, sheet, cells, workbook.header_row, file)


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


def _titles_for_excel(names: list[str]) -> dict[str, str]:
    """OpenDocument allows longer ones, and more characters."""
    titles: dict[str, str] = {}
    for name in names:
        if len(name) > _TITLE_CHARACTERS:
            title = name[: _TITLE_CHARACTERS - len(f"_{len(names)}")]
        else:
            title = name
        titles[name] = unique_name(_NOT_IN_A_TITLE.sub("_", title), list(titles.values()))
    return titles


def _copy_values(original: CalamineWorkbook, titles: dict[str, str], book: Any) -> None:
    """From .xls, .xlsb or .ods, whose formats and formulas calamine does not read."""
    formats = {kind: book.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()}
    for about in original.sheets_metadata:
        sheet = book.add_worksheet(titles[about.name])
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
    for column, name in enumerate(stream.columns):
        _write_cell(sheet, 0, column, name)
    top, stream = stream.peeked(SAMPLE_ROWS)
    own = len(stream.columns) - stream.added
    marks: list[str | None] = [None] * own + ["."] * stream.added
    if stream.separator:
        marks[:own] = [decimal_mark_of(top.column(name)) for name in stream.columns[:own]]

    @cache
    def with_decimals(count: int) -> Any:
        return book.add_format({"num_format": f"0.{'0' * count}".removesuffix(".")})

    for number, row in enumerate(stream.rows, start=1):
        _check_row(number, row)
        for column, (cell, mark) in enumerate(zip(row, marks, strict=True)):
            if mark and (value := number_in(cell, mark)) is not None:
                look = with_decimals(len(cell.partition(mark)[2]))
                sheet.write_number(number, column, float(value), look)
            else:
                _write_cell(sheet, number, column, cell)


def _write_cell(sheet: Any, row: int, column: int, value: object) -> None:
    """Text is written as text, so it is never a formula."""
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, int | float) and abs(value) < 10**EXACT_DIGITS and math.isfinite(value):
        sheet.write_number(row, column, value)
    elif text := cell_text(value):
        sheet.write_string(row, column, text)
