"""diskcache, holding only bytes."""

import sqlite3
from collections.abc import Mapping
from typing import Any

import diskcache

from webst_core.environment import Environment
from webst_core.errors import WebstError


class _PickledRowError(Exception):
    pass


class _NoPickleDisk(diskcache.Disk):  # type: ignore[misc]
    """diskcache unpickles any row marked as pickled, so whoever wrote one could run code."""

    def get(self, key: Any, raw: bool) -> Any:
        if not raw:
            raise _PickledRowError
        return super().get(key, raw)

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        if mode == diskcache.core.MODE_PICKLE:
            raise _PickledRowError
        return super().fetch(mode, filename, value, read)


class Cache:
    def __init__(self, purpose: str) -> None:
        folder = Environment().cache_folder(purpose)
        try:
            self._cache = diskcache.Cache(folder, disk=_NoPickleDisk)
        except sqlite3.DatabaseError as error:
            raise WebstError(
                f"The cache is damaged. Delete {folder}: nothing else is lost."
            ) from error

    def get(self, key: str) -> bytes | None:
        try:
            value = self._cache.get(key)
        except _PickledRowError:
            return None
        return value if isinstance(value, bytes) else None

    def put(self, entries: Mapping[str, bytes]) -> None:
        with self._cache.transact(retry=True):
            for key, value in entries.items():
                self._cache.set(key, value)

    def close(self) -> None:
        self._cache.close()
