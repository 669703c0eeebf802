"""A project's stored tables, and remembering what follows from them. They never change."""

import math
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar, cast

from cachetools import TLRUCache, cached

from webst_core.errors import ConflictError, InputError
from webst_core.records import fingerprint, write_atomically
from webst_core.tables.table import Table
from webst_core.workspace.database import connect
from webst_core.workspace.state import Data, StoredTable
from webst_core.workspace.team.isolation import apart, isolating

More = ParamSpec("More")
Result = TypeVar("Result")

_LARGE_BYTES = 500_000
# A few results for each project that a team has open, and fewer where the tables are large.
_MOST_WEIGHT, _MOST_KEPT, _FEWEST_KEPT = 120_000_000, 48, 3
_KEPT_ERROR_SECONDS = 300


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


class _Kept(NamedTuple):
    weight: int
    result: Any
    error: InputError | None = None  # a page asks many times, and failing can take as long


def _expiry(key: object, kept: _Kept, now: float) -> float:
    return now + _KEPT_ERROR_SECONDS if kept.error else math.inf


def memoised(
    function: Callable[Concatenate[Path, More], Result], is_heavy: bool = False
) -> Callable[Concatenate[Path, More], Result]:
    """For a function of a project's folder, its data or one of its tables, and anything else."""
    cache = TLRUCache[Any, _Kept](_MOST_WEIGHT, _expiry, getsizeof=lambda kept: kept.weight)

    @cached(cache, condition=threading.Condition())
    def keeping(folder: Path, tables: Any, *more: Any) -> _Kept:
        size = _bytes_of(folder, tables)
        weight = min(max(size, _MOST_WEIGHT // _MOST_KEPT), _MOST_WEIGHT // _FEWEST_KEPT)
        try:
            if is_heavy and size > _LARGE_BYTES and isolating():
                return _Kept(weight, apart(_owner(folder), remembering, folder, tables, *more))
            return _Kept(weight, cast(Callable[..., Any], function)(folder, tables, *more))
        except InputError as error:
            return _Kept(_MOST_WEIGHT // _MOST_KEPT, None, error.with_traceback(None))

    @wraps(function)
    def remembering(*arguments: Any) -> Any:
        kept = keeping(*arguments)
        if kept.error:
            raise kept.error.with_traceback(None)
        return kept.result

    return cast(Callable[Concatenate[Path, More], Result], remembering)


def heavy(
    function: Callable[Concatenate[Path, More], Result],
) -> Callable[Concatenate[Path, More], Result]:
    """`memoised`, and for large tables on a shared server, worked out in another process."""
    return memoised(function, is_heavy=True)


def _bytes_of(folder: Path, tables: Data | StoredTable | str) -> int:
    ids = tables.table_ids if isinstance(tables, Data) else [getattr(tables, "id", str(tables))]
    try:
        return sum(table_path(folder, each).stat().st_size for each in ids)
    except FileNotFoundError as error:
        raise ConflictError(
            "That table is no longer stored. Another editor may have replaced it: reload the page."
        ) from error


def _owner(folder: Path) -> str:
    query = "SELECT MAX(owner) FROM projects WHERE id = ?"
    return str(connect(folder.parent.parent).execute(query, (folder.name,)).fetchone()[0])


table = memoised(read_table)
