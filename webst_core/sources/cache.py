"""Search replies on disk, as JSON text only."""

import sqlite3
from typing import Any

import diskcache
from pydantic import ValidationError

from webst_core.environment import Environment
from webst_core.errors import WebstError
from webst_core.sources.source import Reply


class _PickledRowError(Exception):
    pass


class _TextDisk(diskcache.Disk):  # type: ignore[misc]
    """diskcache unpickles any row marked as pickled, so whoever wrote one could run code."""

    def get(self, key: Any, raw: bool) -> Any:
        if not raw:
            raise _PickledRowError
        return super().get(key, raw)

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        if mode == diskcache.core.MODE_PICKLE:
            raise _PickledRowError
        return super().fetch(mode, filename, value, read)


class ReplyCache:
    def __init__(self) -> None:
        folder = Environment().cache_folder("replies")
        try:
            self._cache = diskcache.Cache(folder, disk=_TextDisk)
        except sqlite3.DatabaseError as error:
            raise WebstError(
                f"The cache is damaged. Delete {folder}: nothing else is lost."
            ) from error

    def get(self, key: str) -> Reply | None:
        try:
            return Reply.model_validate_json(self._cache.get(key, default=""))
        except (_PickledRowError, ValidationError):
            return None

    def put(self, key: str, reply: Reply) -> None:
        self._cache.set(key, reply.model_dump_json())

    def close(self) -> None:
        self._cache.close()
