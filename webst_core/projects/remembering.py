"""Remembering what follows from a project's tables, and working the heavy parts out elsewhere."""

import math
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, cast

from cachetools import TLRUCache, cached

from webst_core.errors import ConflictError, InputError
from webst_core.jobs.isolation import apart, isolating
from webst_core.records import Record
from webst_core.store import project_rows
from webst_core.store.state import Data
from webst_core.store.tables import read_table, table_path

_LARGE_BYTES = 500_000
# A few results for each project that a team has open, and fewer where the tables are large.
_MOST_WEIGHT, _MOST_KEPT, _FEWEST_KEPT = 120_000_000, 48, 3
_KEPT_ERROR_SECONDS = 300


class Version(Record):
    """Of a project's data. A part that something does not follow from is left empty."""

    files: str
    labels: str = ""
    predictions: str = ""
    data: Data
    size: int = 0  # in bytes, of the files that would be read

    @property
    def of_files(self) -> Version:
        return self.model_copy(update={"labels": "", "predictions": ""})


def elsewhere[*Arguments, Result](
    member: str, size: int, function: Callable[[*Arguments], Result], *arguments: *Arguments
) -> Result:
    """For large files on a shared server, it is called in another process."""
    return apart(member, function, *arguments) if size > _LARGE_BYTES else function(*arguments)


class _Kept(NamedTuple):
    weight: int
    result: Any
    error: InputError | None = None  # a page asks many times, and failing can take as long


def _expiry(key: object, kept: _Kept, now: float) -> float:
    return now + _KEPT_ERROR_SECONDS if kept.error else math.inf


def memoised[**More, Result](
    function: Callable[Concatenate[Path, More], Result], is_heavy: bool = False
) -> Callable[Concatenate[Path, More], Result]:
    """For a function of a project's folder, a `Version` or one of its tables, and anything else."""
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


def heavy[**More, Result](
    function: Callable[Concatenate[Path, More], Result],
) -> Callable[Concatenate[Path, More], Result]:
    """`memoised`, and for large tables on a shared server, worked out in another process."""
    return memoised(function, is_heavy=True)


def _bytes_of(folder: Path, tables: Version | str) -> int:
    if isinstance(tables, Version):
        return tables.size
    try:
        return table_path(folder, tables).stat().st_size
    except FileNotFoundError as error:
        raise ConflictError(
            "That table is no longer stored. Another editor may have removed it: reload the page."
        ) from error


def _owner(folder: Path) -> str:
    return project_rows.owner_of(root=folder.parent.parent, project=folder.name) or ""


remembered_table = memoised(read_table)
