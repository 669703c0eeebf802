"""Joining one editor's change with whatever others have stored since that editor looked."""

from typing import Any

from webst_core.errors import ConflictError
from webst_core.records import Record
from webst_core.workspace.state import StoredTable

_ABSENT = object()


def merge(seen: Any, mine: Any, stored: Any) -> Any:
    if mine in (seen, stored):
        return stored
    if stored == seen:
        return mine
    versions = (seen, mine, stored)
    # A table and its columns only make sense together.
    if all(isinstance(each, Record) and not isinstance(each, StoredTable) for each in versions):
        return stored.changed(**merge(*map(dict, versions)))
    if all(isinstance(each, dict) for each in versions):
        merged = {key: merge(*(v.get(key, _ABSENT) for v in versions)) for key in stored | mine}
        return {key: value for key, value in merged.items() if value is not _ABSENT}
    raise ConflictError(
        "That was changed by another editor, or in another tab, while you were looking. Your "
        "change was not saved. The page now shows theirs."
    )
