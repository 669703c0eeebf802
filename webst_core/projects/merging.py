"""Joining one editor's change with whatever others have stored since that editor looked."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from webst_core.records import Record

Place = tuple[Any, ...]  # the fields and keys that lead to a value

# Lists whose items are edited one by one, with what tells an item from the others.
_ITEM_KEYS: dict[str, Callable[[Any], Hashable]] = {
    "queries": lambda query: query.text,
    **dict.fromkeys(("added", "added_sources", "excluded", "released", "struck"), str),
}


class Clash(NamedTuple):
    """A value that is absent is `None`."""

    place: Place
    mine: Any
    theirs: Any


def merge(seen: Any, mine: Any, stored: Any, settle: Callable[[Clash], Any], at: Place = ()) -> Any:
    """`settle` gives the value to keep where both have changed the same thing."""
    if mine in (seen, stored):
        return stored
    if stored == seen:
        return mine
    versions = (seen, mine, stored)

    def merge_each(*parts: dict[Any, Any]) -> dict[Any, Any]:
        merged = {}
        for key in parts[2] | parts[1]:
            before, ours, theirs = (part.get(key) for part in parts)
            merged[key] = merge(before, ours, theirs, settle, (*at, key))
        return merged

    if all(isinstance(each, Record) for each in versions):
        return stored.changed(**merge_each(*map(dict, versions)))
    if all(isinstance(each, dict) for each in versions):
        return {key: value for key, value in merge_each(*versions).items() if value is not None}
    if all(isinstance(each, tuple) for each in versions) and at[-1] in _ITEM_KEYS:
        key_of = _ITEM_KEYS[at[-1]]
        merged = merge_each(*({key_of(item): item for item in each} for each in versions))
        items = [item for item in merged.values() if item is not None]
        return tuple(sorted(items) if at[-1] == "excluded" else items)
    return settle(Clash(at, mine, stored))
