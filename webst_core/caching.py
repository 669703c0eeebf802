"""diskcache, holding only bytes. Whatever is damaged counts as missing."""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Literal

import diskcache

from webst_core.environment import environment

Purpose = Literal["replies", "embeddings"]
PURPOSES: tuple[Purpose, ...] = ("replies", "embeddings")
# Each project has caches of its own, so that none can tell what another has asked. A job's
# processes inherit theirs through this variable.
SCOPE_VARIABLE = "WEBST_CACHE_OF"
_scope = ContextVar("scope", default="")
_CHECKSUM_BYTES = 4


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


def project_cache(project: str) -> Path:
    return environment().cache_folder("projects") / project


@contextmanager
def caching_for(project: str) -> Iterator[None]:
    token = _scope.set(project)
    try:
        yield
    finally:
        _scope.reset(token)


class Cache:
    def __init__(self, purpose: Purpose) -> None:
        project = _scope.get() or os.environ.get(SCOPE_VARIABLE)
        self.folder = (
            project_cache(project) / purpose if project else environment().cache_folder(purpose)
        )
        self._opened: diskcache.Cache | None = None

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error, OSError, ValueError, TypeError, AssertionError, _PickledRowError:
            self.clear()

    def _store(self) -> diskcache.Cache:
        if self._opened is None:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self._opened = diskcache.Cache(self.folder, disk=_NoPickleDisk)
        return self._opened

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        """The entries that are there, and whole."""
        with self._surviving():
            found = ((key, self._store().get(key, b"", retry=True)) for key in keys)
            return {
                key: value[_CHECKSUM_BYTES:]
                for key, value in found
                if value[:_CHECKSUM_BYTES] == _checksum(value[_CHECKSUM_BYTES:])
            }
        return {}

    def put(self, entries: Mapping[str, bytes]) -> None:
        with self._surviving(), self._store().transact(retry=True):
            for key, value in entries.items():
                self._store().set(key, _checksum(value) + value)

    def __len__(self) -> int:
        with self._surviving(), closing(self):
            return len(self._store()) if (self.folder / "cache.db").exists() else 0
        return 0

    def clear(self) -> None:
        self.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def close(self) -> None:
        if self._opened is not None:
            with suppress(sqlite3.Error):
                self._opened.close()
        self._opened = None


def _checksum(value: bytes) -> bytes:
    return zlib.crc32(value).to_bytes(_CHECKSUM_BYTES)
