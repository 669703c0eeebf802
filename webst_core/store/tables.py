"""A project's stored tables. They never change."""

from collections.abc import Callable
from pathlib import Path

from webst_core.records import fingerprint, write_atomically
from webst_core.tables.table import Table


def table_path(folder: Path, table_id: str) -> Path:
    return folder / "tables" / f"{table_id}.json"


def _workbook_path(folder: Path, table_id: str) -> Path:
    return table_path(folder, table_id).with_suffix(".book")


def write_table(folder: Path, table: Table, check: Callable[[int], None] | None = None) -> str:
    """Returns its id. `check` is first told how many bytes it will take."""
    table_id, content = fingerprint(table), table.model_dump_json().encode()
    original = table.workbook.content if table.workbook else b""
    if check:
        check(len(content) + len(original))
    if original:
        write_atomically(_workbook_path(folder, table_id), original)
    write_atomically(table_path(folder, table_id), content)
    return table_id


def read_table(folder: Path, table_id: str) -> Table:
    stored = Table.read(table_path(folder, table_id))
    if stored.workbook is None:
        return stored
    content = _workbook_path(folder, table_id).read_bytes()
    return stored.model_copy(update={"workbook": stored.workbook.changed(content=content)})
