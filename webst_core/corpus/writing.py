"""From a table to the bytes of a file."""

import csv
import gzip
import io
import json
import re

from webst_core.corpus.reading import JSON_LINES, PLAIN_TEXT, TABLES, format_of
from webst_core.corpus.table import Table, cell_text
from webst_core.errors import InputError

_FORMULA = re.compile(r"(?![-+]?[\d.,]*(?:[eE][-+]?\d+)?$)\s*[-=+@]")


def check_format(name: str) -> None:
    if format_of(name) not in TABLES + PLAIN_TEXT:
        raise InputError(f"Webst cannot write {name}. End the name in .csv, .tsv or .jsonl.")


def serialise_table(table: Table, name: str) -> bytes:
    """The format follows the ending of `name`."""
    check_format(name)
    if format_of(name) in JSON_LINES:
        records = (dict(zip(table.columns, row, strict=True)) for row in table.rows)
        content = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records).encode()
    else:
        buffer = io.StringIO()
        writer = csv.writer(buffer, delimiter="\t" if format_of(name) == ".tsv" else ",")
        writer.writerows(map(_as_text, row) for row in [table.columns, *table.rows])
        text = buffer.getvalue()
        # Spreadsheets need the byte-order mark to show accents; ASCII is better off without.
        content = text.encode("ascii" if text.isascii() else "utf-8-sig")
    return gzip.compress(content) if name.lower().endswith(".gz") else content


def _as_text(value: object) -> str:
    text = cell_text(value)
    return f"'{text}" if _FORMULA.match(text) else text
