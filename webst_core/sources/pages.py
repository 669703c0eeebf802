"""Pages of results, from the cache or else from their source. A source that fails is set aside."""

import time
from typing import NamedTuple

from webst_core.caching import Cache
from webst_core.errors import SourceError
from webst_core.events import Emit, SourceStatus
from webst_core.records import fingerprint
from webst_core.sources.gate import Gate, search
from webst_core.sources.service import may_be_restarting
from webst_core.sources.source import Reply, Search, Source

RESTART_SECONDS = 120
_SECONDS_BETWEEN_TRIES = 1


class Failure(NamedTuple):
    error: SourceError
    since: float
    asked: Search


class Pages:
    def __init__(self, emit: Emit, gate: Gate) -> None:
        self.cache, self._emit, self._gate = Cache("replies"), emit, gate
        self.requests = self.cache_hits = 0
        self.failures: dict[Source, Failure] = {}
        self._read: dict[str, Reply] = {}

    def get(self, source: Source, asked: Search) -> Reply | None:
        """`None` if it is not in the cache, and the source has failed."""
        key = fingerprint(source.identity(), asked)
        if key not in self._read and (stored := self.cache.get([key])):
            self.cache_hits += 1
            self._read[key] = Reply.model_validate_json(stored[key])
        if key not in self._read and source not in self.failures:
            self._ask(source, asked, since=time.time())
        return self._read.get(key)

    def wait_for_a_restart(self) -> bool:
        """Whether a source that had failed answers again."""
        while waited_for := self._restarting():
            time.sleep(_SECONDS_BETWEEN_TRIES)
            for source, failure in waited_for.items():
                if self._ask(source, failure.asked, failure.since):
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

    def _ask(self, source: Source, asked: Search, since: float) -> bool:
        try:
            reply = search(source, asked, self._emit, self._gate)
        except SourceError as error:
            self.failures[source] = Failure(error, since, asked)
            self._emit(
                SourceStatus(destination=source.capabilities.destination, problem=str(error))
            )
            return False
        key = fingerprint(source.identity(), asked)
        self.requests += 1
        self._read[key] = reply
        if not reply.gap:
            self.cache.put({key: reply.model_dump_json().encode()})
        return True
