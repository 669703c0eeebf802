"""Sending a plan's queries and collecting their shares (section 4 of the method)."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain

from pydantic import ValidationError

from webst_core.caching import Cache
from webst_core.events import Emit, QueryAnswered
from webst_core.queries.plan import Query
from webst_core.records import fingerprint
from webst_core.sources.pool import FOUND_TWICE, Pool, Snippet
from webst_core.sources.source import Hit, Reply, Source, Terms
from webst_core.text.tokens import text_key, words_of

Queries = Mapping[str, Sequence[Query]]


def page_allowance(query: Query, terms: Terms) -> int:
    """A remote query pages only as far as its own share needs, so the cost is known ahead."""
    return max(1, math.ceil(query.share / terms.page_size))


def planned_requests(queries: Queries, terms: Terms) -> int:
    return sum(page_allowance(query, terms) for query in chain(*queries.values()))


def estimated_seconds(queries: Queries, terms: Terms) -> float:
    return planned_requests(queries, terms) * terms.seconds_per_request


class Fetch:
    """Whether `run` finishes, fails or is interrupted, `pool` holds what has arrived."""

    def __init__(self, queries: Queries, source: Source, emit: Emit) -> None:
        self._queries, self._source, self._emit = queries, source, emit
        self._found: dict[str, dict[str, Snippet]] = {label: {} for label in queries}
        self._requests = self._cache_hits = 0
        self._empty: set[tuple[str, ...]] = set()

    def run(self) -> Pool:
        # Classes take turns, so that a fetch that is cut short still covers them all.
        turns = sorted(
            (rank, label)
            for label, queries in self._queries.items()
            for rank in range(len(queries))
        )
        with closing(Cache("replies")) as cache:
            fillers = {label: self._fill(label, cache) for label in self._queries}
            for done, (_, label) in enumerate(turns, start=1):
                started, requests, cache_hits = time.monotonic(), self._requests, self._cache_hits
                query = next(fillers[label])
                pace = time.monotonic() - started
                if self._requests > requests:
                    pace = self._source.terms.seconds_per_request or (pace if done > 1 else 0)
                self._emit(
                    QueryAnswered(
                        label=label,
                        words=query.words,
                        empty=query.words in self._empty,
                        requests=self._requests - requests,
                        cache_hits=self._cache_hits - cache_hits,
                        class_snippets=len(self._found[label]),
                        done=done,
                        total=len(turns),
                        seconds_left=pace * (len(turns) - done),
                    )
                )
        return self.pool

    @property
    def pool(self) -> Pool:
        classes_of = Counter(chain(*self._found.values()))
        pool = Pool(
            source=self._source.terms.destination,
            snippets=tuple(chain(*(found.values() for found in self._found.values()))),
            requests=self._requests,
            cache_hits=self._cache_hits,
        )
        return pool.without([key for key, count in classes_of.items() if count > 1], FOUND_TWICE)

    def _fill(self, label: str, cache: Cache) -> Iterator[Query]:
        """Yield each query of a class once it has been answered."""
        queries = self._queries[label]
        readers = [self._read(label, query, cache) for query in queries]
        wanted = 0
        for rank, query in enumerate(queries):
            wanted += query.share  # a running total passes an unfilled share to the next query
            self._take(label, query, readers[rank], wanted)
            if rank == len(queries) - 1:  # and from the last query back to the first
                for earlier, reader in zip(queries, readers, strict=True):
                    self._take(label, earlier, reader, wanted)
            yield query

    def _take(self, label: str, query: Query, hits: Iterator[Hit], wanted: int) -> None:
        found = self._found[label]
        while len(found) < wanted and (hit := next(hits, None)):
            key = fingerprint(text_key(hit.text))
            if key not in found and words_of(hit.text):
                found[key] = Snippet(id=key, web_label=label, query=query.text, **hit._asdict())

    def _read(self, label: str, query: Query, cache: Cache) -> Iterator[Hit]:
        terms = self._source.terms
        pages_left = page_allowance(query, terms) if terms.remote else math.inf
        offset: int | None = 0
        while offset is not None and pages_left:
            reply = self._page(query, offset, cache)
            if not (reply.hits or offset):
                self._empty.add(query.words)
            yield from reply.hits
            offset, pages_left = reply.next_offset, pages_left - 1

    def _page(self, query: Query, offset: int, cache: Cache) -> Reply:
        key = fingerprint(self._source.identity(), query.words, offset)
        try:
            reply = Reply.model_validate_json(cache.get(key) or b"")
            self._cache_hits += 1
        except ValidationError:  # missing or damaged
            reply = self._source.search(query.words, offset, self._emit)
            self._requests += 1
            cache.put({key: reply.model_dump_json().encode()})
        return reply
