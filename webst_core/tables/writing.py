"""From rows to a file, in constant memory. The format follows the ending of the file's name."""

import codecs
import csv
import gzip
import io
import json
import re
from collections.abc import Callable
from contextlib import nullcontext
from itertools import chain, count
from tempfile import TemporaryFile
from typing import IO, Any

from webst_core.errors import InputError
from webst_core.records import minding_the_disk
from webst_core.tables.formats.content import format_of, unpacked_name
from webst_core.tables.formats.json_records import JSON_LINES
from webst_core.tables.formats.numbers import decimal_mark_of
from webst_core.tables.formats.workbook_writing import write_workbook
from webst_core.tables.limits import SAMPLE_ROWS
from webst_core.tables.table import Stream, Table
from webst_core.text.cells import cell_text

_FORMULA = re.compile(r"(?![-+]?[\d.,]*(?:[eE][-+]?\d+)?$)\s*[-=+@]")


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


def _write_csv(stream: Stream, file: IO[bytes]) -> None:
    """With the separator and the decimal mark of the file that it came from."""
    if stream.separator not in (";", "|"):
        return _write_delimited(stream, file)
    top, stream = stream.peeked(SAMPLE_ROWS)
    if "," in (decimal_mark_of(top.column(name)) for name in top.columns):
        stream = stream._replace(rows=(list(map(_with_decimal_comma, row)) for row in stream.rows))
    return _write_delimited(stream, file, top.separator or ",")


def _with_decimal_comma(cell: object) -> object:
    return cell_text(cell).replace(".", ",") if isinstance(cell, float) else cell


def _write_json_lines(stream: Stream, file: IO[bytes]) -> None:
    for row in stream.rows:
        record = dict(zip(stream.columns, row, strict=True))
        file.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")


_WRITERS: dict[str, Callable[[Stream, Any], None]] = {
    **dict.fromkeys((".csv", ".txt", ""), _write_csv),
    **dict.fromkeys(JSON_LINES, _write_json_lines),
    ".tsv": lambda stream, file: _write_delimited(stream, file, "\t"),
    ".xlsx": write_workbook,
}
