"""Pages of results, from the cache or else from their source. A source that fails is set aside."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from webst_core.caching import Cache
from webst_core.errors import SourceError
from webst_core.events import Emit, SourceStatus
from webst_core.records import fingerprint
from webst_core.sources.chat.writing import Writing
from webst_core.sources.gate import Gate, articles, search
from webst_core.sources.service import may_be_restarting
from webst_core.sources.source import Hit, Reply, Search, Source

RESTART_SECONDS = 120
_SECONDS_BETWEEN_TRIES = 1


class Failure(NamedTuple):
    error: SourceError
    since: float
    request: Callable[[], None]  # the one that failed


class Pages:
    def __init__(self, emit: Emit, gate: Gate) -> None:
        self.cache, self._emit, self._gate = Cache("replies"), emit, gate
        self.requests = self.cache_hits = 0
        self.failures: dict[Source, Failure] = {}
        self._read: dict[str, Reply] = {}

    @property
    def problems(self) -> list[str]:
        return [str(failure.error) for failure in self.failures.values()]

    def get(self, source: Source, asked: Search) -> Reply | None:
        """`None` if it is not in the cache, and the source has failed."""
        key = fingerprint(source.identity(), asked)

        def request() -> None:
            self._keep({key: search(source, asked, self._emit, self._gate)})

        if not self._has(key) and source not in self.failures:
            self._try(source, request, since=time.time())
        return self._read.get(key)

    def articles(self, source: Source, names: Sequence[str]) -> dict[str, Hit]:
        """Each name is cached alone, so that any later list can use it."""
        if not (at_once := source.capabilities.titles_per_request):
            return {}
        keys = {name: fingerprint(source.identity(), "article", name) for name in names}

        def request(some: list[str]) -> None:
            found = articles(source, some, self._emit, self._gate)
            hits = {keys[name]: [found[name]] if name in found else [] for name in some}
            self._keep({key: Reply(hits=each, next_offset=None) for key, each in hits.items()})

        missing = [name for name, key in keys.items() if not self._has(key)]
        for start in range(0, len(missing), at_once):
            if source not in self.failures:
                self._try(source, partial(request, missing[start : start + at_once]), time.time())
        replies = {name: self._read.get(key) for name, key in keys.items()}
        return {name: reply.hits[0] for name, reply in replies.items() if reply and reply.hits}

    def have_written(self, writer: Source, writing: Writing) -> None:
        """It has a cache of its own, and counts its own requests."""
        self._try(writer, partial(writing.run, self._emit, self._gate), time.time(), counts=False)

    def wait_for_a_restart(self) -> bool:
        """Whether a source that had failed answers again."""
        while waited_for := self._restarting():
            time.sleep(_SECONDS_BETWEEN_TRIES)
            for source, failure in waited_for.items():
                if self._try(source, failure.request, failure.since):
                    del self.failures[source]
                    self._emit(SourceStatus(destination=source.capabilities.destination))
                    return True
        return False

    def _restarting(self) -> dict[Source, Failure]:
        return {
            source: failure
            for source, failure in self.failures.items()
            if may_be_restarting(source.capabilities.destination, failure.error)
            and time.time() < failure.since + RESTART_SECONDS
        }

    def _has(self, key: str) -> bool:
        if key not in self._read and (stored := self.cache.get([key])):
            self.cache_hits += 1
            self._read[key] = Reply.model_validate_json(stored[key])
        return key in self._read

    def _keep(self, replies: dict[str, Reply]) -> None:
        self._read |= replies
        whole = {key: reply for key, reply in replies.items() if not reply.gap}
        self.cache.put({key: reply.model_dump_json().encode() for key, reply in whole.items()})

    def _try(
        self, source: Source, request: Callable[[], None], since: float, counts: bool = True
    ) -> bool:
        try:
            request()
        except SourceError as error:
            self.failures[source] = Failure(error, since, request)
            self._emit(
                SourceStatus(destination=source.capabilities.destination, problem=str(error))
            )
            return False
        self.requests += counts
        return True
