"""From rows to a file, in constant memory. The format follows the ending of the file's name."""

import codecs
import csv
import gzip
import io
import json
import math
import re
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from itertools import chain, count
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from webst_core.corpus.formats.content import format_of, unpacked_name
from webst_core.corpus.formats.json_records import JSON_LINES
from webst_core.corpus.table import Stream, Table, cell_text
from webst_core.errors import InputError
from webst_core.records import minding_the_disk

_FORMULA = re.compile(r"(?![-+]?[\d.,]*(?:[eE][-+]?\d+)?$)\s*[-=+@]")
_EXACT_DIGITS = 15  # Excel rounds a longer number


def check_format(name: str) -> None:
    if format_of(name) not in _WRITERS or name[len(unpacked_name(name)) :] not in ("", ".gz"):
        raise InputError(f"Webst cannot write {name}. End the name in .csv, .xlsx, .tsv or .jsonl.")


def write_table(stream: Stream, name: str, file: IO[bytes]) -> int:
    """Returns the number of rows."""
    check_format(name)
    counter = count()
    counted = stream._replace(rows=(row for row, _ in zip(stream.rows, counter, strict=False)))
    packed = name.endswith(".gz")
    opened = gzip.GzipFile("", "wb", fileobj=file) if packed else nullcontext(file)
    with minding_the_disk(), opened as target:
        _WRITERS[format_of(name)](counted, target)
    return next(counter)


def serialise_table(table: Table | Stream, name: str) -> bytes:
    write_table(table.stream() if isinstance(table, Table) else table, name, file := io.BytesIO())
    return file.getvalue()


def _as_text(value: object) -> str:
    text = cell_text(value)
    return f"'{text}" if _FORMULA.match(text) else text


def _write_delimited(stream: Stream, file: IO[bytes], separator: str = ",") -> None:
    # Spreadsheets need the byte-order mark to show accents; ASCII is better off without.
    with TemporaryFile("w+", encoding="utf-8", newline="") as body:
        writer, accented = csv.writer(body, delimiter=separator), False
        for row in chain([stream.columns], stream.rows):
            writer.writerow(cells := list(map(_as_text, row)))
            accented = accented or not all(map(str.isascii, cells))
        body.seek(0)
        file.write(codecs.BOM_UTF8 * accented)
        while block := body.read(2**20):
            file.write(block.encode())


def _write_json_lines(stream: Stream, file: IO[bytes]) -> None:
    for row in stream.rows:
        record = dict(zip(stream.columns, row, strict=True))
        file.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")


def _write_workbook(stream: Stream, file: IO[bytes]) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    # After a failure XlsxWriter leaves its rows in temporary files, and its zip open.
    packed = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": folder}
        book = xlsxwriter.Workbook(packed, options)
        _fill_sheet(book, stream)
        try:
            book.close()
        except FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)  # which closes the zip
            raise error.args[0] from None
    file.write(packed.getbuffer())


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


_WRITERS: dict[str, Callable[[Stream, Any], None]] = {
    **dict.fromkeys((".csv", ".txt", ""), _write_delimited),
    **dict.fromkeys(JSON_LINES, _write_json_lines),
    ".tsv": lambda stream, file: _write_delimited(stream, file, "\t"),
    ".xlsx": _write_workbook,
}
