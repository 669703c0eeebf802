"""From a file, a folder or an upload to a table."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any

import chardet

from webst_core.corpus.delimited import parse_delimited
from webst_core.corpus.limits import MAX_FILE_BYTES, check_rows, check_size
from webst_core.corpus.table import Table
from webst_core.errors import InputError

JSON_LINES = (".jsonl", ".ndjson")
TABLES = (".csv", ".tsv", *JSON_LINES)
PLAIN_TEXT = (".txt", ".text", ".md", "")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def format_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def read_table(path: Path) -> Table:
    if not path.is_dir():
        return parse_table(path.name, read_file(path))
    files = ((file.relative_to(path).parts, read_file(file)) for file in visible_files(path))
    return folder_table(path.resolve().name, files)


def read_file(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, path.name)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def visible_files(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if not _hidden(path.relative_to(folder).parts))


def _hidden(parts: Iterable[str]) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in parts)


def parse_table(name: str, content: bytes) -> Table:
    if format_of(name) not in TABLES + PLAIN_TEXT:
        raise InputError(f"Webst cannot read {name}. Save it as CSV, TSV or JSON Lines.")
    text = decode(name, content)
    if format_of(name) in JSON_LINES:
        return _parse_json_lines(name, text)
    return parse_delimited(name, text, prose=format_of(name) in PLAIN_TEXT)


def decode(name: str, content: bytes) -> str:
    if name.lower().endswith(".gz"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name} is not a complete gzip file.") from error
    check_size(len(content), name)
    encoding = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(f"{name} does not hold text.")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{name} mixes character encodings. Save it as UTF-8.") from error


def folder_table(name: str, files: Iterable[tuple[tuple[str, ...], bytes]]) -> Table:
    """A row for each text file, labelled by its subfolder. Paths are relative to the folder."""
    rows, skipped, size = [], [], 0
    for parts, content in files:
        file = "/".join(parts)
        if _hidden(parts):
            continue
        # Archives of mail and news number their files, as in `1987.00123`.
        if format_of(file) not in PLAIN_TEXT and not format_of(file)[1:].isdigit():
            skipped.append(file)
            continue
        text = decode(file, content).replace("\r\n", "\n")
        rows.append([file, text, parts[0] if len(parts) > 1 else ""])
        size += len(text)
        check_size(size, name)
        check_rows(len(rows), name)
    if not rows:
        raise InputError(f"{name} holds no text files. Give each class a subfolder of .txt files.")
    notes = (
        [f"Skipped {len(skipped)} file(s) that are not plain text, such as {skipped[0]}."]
        if skipped
        else []
    )
    return Table(name=name, columns=["file", "text", "label"], rows=rows, notes=tuple(notes))


def _parse_json_lines(name: str, text: str) -> Table:
    records: list[dict[str, Any]] = []
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            if _SURROGATE.search(line):  # half an emoji is valid JSON, but cannot be stored
                record = json.loads(json.dumps(record, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"Line {number} of {name} is not valid JSON. Write one object on each line."
            ) from error
        if not isinstance(record, dict):
            raise InputError(f'Line {number} of {name} is not an object like {{"text": "…"}}.')
        records.append(record)
        check_rows(len(records), name)
    columns = list(dict.fromkeys(key for record in records for key in record))
    if not columns:
        raise InputError(f"{name} is empty.")
    rows = [[record.get(column) for column in columns] for record in records]
    return Table(name=name, columns=columns, rows=rows)
