"""JSON and JSON Lines, in the shapes that people and tools give them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from webst_core.errors import InputError
from webst_core.tables.formats import label_studio, layout
from webst_core.tables.formats.content import Content, format_of
from webst_core.tables.limits import check_columns
from webst_core.tables.table import Stream

Fields = dict[str, Any]
JSON_LINES = (".jsonl", ".ndjson")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_DEEPEST = 4
# Few, because they must not be the names of classes in an object that lists each class's texts.
_TEXT_KEYS = {"text", "texto", "content", "body", "sentence", "message", "document"}
_LABEL_KEYS = {"label", "class", "category", "etiqueta", "clase", "categoría", "target", "topic"}


def read_json(content: Content, header: layout.Header) -> Stream:
    top = [line.strip() for line in islice(filter(str.strip, content.lines()), 2)]
    if not top:
        raise InputError(f"{content.name} is empty.")
    one_to_a_line = len(top) > 1 or format_of(content.name) in JSON_LINES
    if one_to_a_line and top[0].startswith("{") and top[0].endswith("}"):
        return _stream(content.name, lambda: _line_records(content))
    document = _parse(content.text(), content.name, 1)
    return _document_stream(content.name, document, header)


def _parse(text: str, name: str, first_line: int) -> Any:
    try:
        value = json.loads(text, strict=False)
        if _SURROGATE.search(text):  # half an emoji is valid JSON, but cannot be stored
            value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError) as error:
        line = first_line - 1 + getattr(error, "lineno", 1)
        raise InputError(f"Line {line} of {name} is not valid JSON.") from error
    return value


def _line_records(content: Content) -> Iterator[Fields]:
    for number, line in enumerate(content.lines(), start=1):
        if line := line.strip().lstrip("\ufeff"):
            record = _parse(line, content.name, number)
            if not isinstance(record, dict):
                raise InputError(
                    f'Line {number} of {content.name} is not an object like {{"text": "…"}}.'
                )
            yield record


def _stream(name: str, records: Callable[[], Iterable[Fields]], *notes: str) -> Stream:
    first = next(iter(records()))
    convert: Callable[[Fields], Fields] = dict
    if label_studio.is_task(first):
        convert = partial(label_studio.flatten_task, label_studio.questions_in(records()))
    elif not any(key.lower() in _TEXT_KEYS for key in first) or any(
        key.lower() in _LABEL_KEYS for key in _flat(first, own=False)
    ):
        convert = _flat
    keys: Fields = {}
    length = 0
    for record in map(convert, records()):
        keys |= record
        length += 1
        check_columns(len(keys), name)
    if not keys:
        raise InputError(f"{name} is empty.")
    rows = (list(map(record.get, keys)) for record in map(convert, records()))
    return Stream(name, list(keys), rows, notes, length)


def _flat(record: Fields, own: bool = True) -> Fields:
    """The fields of inner objects beside the record's own, which win a shared name."""
    flat = {key: value for key, value in record.items() if own and not isinstance(value, dict)}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{k}" if k in flat or k in record else k: v for k, v in value.items()}
    return flat


def _document_stream(name: str, document: Any, header: layout.Header) -> Stream:
    if isinstance(document, dict) and (records := _keyed_records(document)):
        return _stream(name, lambda: records)
    lists = dict(_lists(document, ""))
    if not lists:
        raise InputError(f'{name} holds no list of records like [{{"text": "…", "label": "…"}}].')
    path = max(lists, key=lambda each: (isinstance(lists[each][0], dict | list), len(lists[each])))
    items = lists[path]
    others = ", ".join(f"“{p}”" for p in lists if p != path and isinstance(lists[p][0], dict))
    notes = [f"Read the records under “{path}”, and not those under {others}."] if others else []
    if all(isinstance(item, dict) for item in items):
        return _stream(name, lambda: items, *notes)
    if all(isinstance(item, list) for item in items):
        grid = list(enumerate(items, start=1))
        found = layout.layout_of(name, grid, header)
        return layout.grid_stream(name, layout.data_rows(name, grid, found), found, notes)
    if all(isinstance(item, str) for item in items):
        return Stream(name, ["text"], ([item] for item in items), tuple(notes))
    raise InputError(f"The list in {name} mixes objects with other values. Make each an object.")


def _lists(value: Any, path: str) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list) and value:
        yield path, value
    elif isinstance(value, dict) and path.count(".") < _DEEPEST:
        for key, inner in value.items():
            yield from _lists(inner, f"{path}.{key}" if path else key)


def _keyed_records(document: Fields) -> list[Fields]:
    """pandas' shapes, and an object that lists each class's texts."""
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        rows = (row for row in document["data"] if isinstance(row, list))
        return [dict(zip(map(str, document["columns"]), row, strict=False)) for row in rows]
    by_column = any(key.lower() in _TEXT_KEYS | _LABEL_KEYS for key in document)
    if all(isinstance(v, list) and not any(isinstance(c, dict | list) for c in v) for v in values):
        if by_column and len(set(map(len, values))) == 1:
            return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
        labelled = [{"text": t, "label": label} for label, each in document.items() for t in each]
        return labelled if len(values) > 1 else []
    if not all(isinstance(value, dict) and value for value in values):
        return []
    if any(isinstance(cell, list | dict) for cell in values[0].values()):
        return []
    if by_column or all(map(str.isdigit, values[0])):
        return [{key: cells.get(row) for key, cells in document.items()} for row in values[0]]
    return [{"id": key} | record for key, record in document.items()]
