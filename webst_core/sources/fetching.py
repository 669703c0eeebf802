"""Sending a plan's queries and collecting their shares (section 4 of the method)."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, zip_longest

from webst_core.errors import SourceError
from webst_core.events import Emit, QueryAnswered
from webst_core.queries.brief import Brief
from webst_core.queries.plan import Plan, Query
from webst_core.records import fingerprint
from webst_core.sources.chat.usage import Usage
from webst_core.sources.chat.writing import Writer, Writing
from webst_core.sources.cleaning import clean_hit, clean_pool
from webst_core.sources.gate import Gate, Outgoing, approved_by_naming, outgoing_of
from webst_core.sources.pages import Pages
from webst_core.sources.pool import LeftOut, Pool, Snippet
from webst_core.sources.source import Capabilities, Hit, Search, Source, Sources
from webst_core.text.tokens import text_key, words_of

Queries = Mapping[str, Sequence[Query]]
Found = tuple[Source, Hit]

_SPARE = 1.5  # times the hits that are wanted, since some repeat what another query found


def _page_allowance(query: Query, capabilities: Capabilities, sources: Sources) -> int:
    """A remote query pages only as far as its own share needs, so the cost is known ahead."""
    needed = math.ceil(query.share / len(sources.each) / capabilities.page_size)
    return max(1, min(needed, capabilities.most_pages))


def planned_requests(queries: Queries, sources: Sources) -> list[tuple[Capabilities, int]]:
    """At most, to each remote source."""
    return [
        (
            s.capabilities,
            sum(
                _page_allowance(query, s.capabilities, sources)
                for query in chain(*queries.values())
            ),
        )
        for s in sources.remote
    ]


def estimated_seconds(queries: Queries, sources: Sources) -> float:
    """The services' pauses overlap, so the slowest sets the pace."""
    planned = planned_requests(queries, sources)
    return max(
        (count * capabilities.seconds_per_request for capabilities, count in planned), default=0
    )


def outgoing_for(plan: Plan, sources: Sources) -> list[Outgoing]:
    """All that a fetch of this plan would send."""
    writings = _writings(plan.queries, sources, plan.brief).values()
    return outgoing_of(plan, sources) + [each for w in writings for each in w.outgoing()]


def _writings(queries: Queries, sources: Sources, brief: Brief | None) -> dict[Source, Writing]:
    return {
        source: Writing(source, brief, queries, len(sources.each))
        for source in sources.each
        if isinstance(source, Writer) and brief
    }


class Fetch:
    """Whether `run` finishes, fails or is interrupted, `pool` holds what has arrived."""

    def __init__(
        self,
        queries: Queries,
        sources: Sources,
        emit: Emit,
        gate: Gate = approved_by_naming,
        brief: Brief | None = None,
    ) -> None:
        self._queries, self._sources, self._emit = queries, sources, emit
        self._pages = Pages(emit, gate)
        self._brief, self._writings = brief, _writings(queries, sources, brief)
        self._rounds = [self._new_round()]

    def _new_round(self) -> _Round:
        return _Round(self._queries, self._sources, self._pages, self._writings)

    def run(self) -> Pool:
        """It fails only if every source does. Otherwise the pool says what it lacks."""
        with closing(self._pages.cache):
            for writer, writing in self._writings.items():
                self._pages.have_written(writer, writing)
            self._rounds[0].run(self._emit)
            # Starting over gives the same snippets as a fetch that nothing disturbed.
            while self._pages.wait_for_a_restart():
                self._rounds.append(self._new_round())
                self._rounds[-1].run(self._emit)
        pool = self.pool
        all_failed = len(self._pages.failures) == len(self._sources.each)
        if all_failed or (self._rounds[-1].gaps and not pool.snippets):
            raise SourceError(" ".join(self._problems))
        return pool

    @property
    def _problems(self) -> list[str]:
        return self._pages.problems + sorted(self._rounds[-1].gaps)

    @property
    def pool(self) -> Pool:
        best = max(self._rounds, key=lambda each: len(each.complete))
        classes_of = Counter(chain(*best.found.values()))
        writing = sum((each.usage for each in self._writings.values()), Usage())
        pool = Pool(
            source=self._sources.destination,
            snippets=tuple(chain(*(found.values() for found in best.found.values()))),
            requests=self._pages.requests + writing.requests,
            cache_hits=self._pages.cache_hits + sum(w.cache_hits for w in self._writings.values()),
            shown=[each.text for each in self._brief.examples] if self._brief else (),
            writing=writing if self._writings else None,
            unasked=[label for label, ranked in self._queries.items() if not ranked],
        ).with_shortfall(self._queries, best.complete, self._problems)
        twice = [key for key, count in classes_of.items() if count > 1]
        return clean_pool(pool.without(twice, LeftOut.FOUND_TWICE), self._sources.language)


class _Round:
    """Every query once, as far as the sources answer."""

    def __init__(
        self, queries: Queries, sources: Sources, pages: Pages, writings: dict[Source, Writing]
    ) -> None:
        self._writings = writings
        self._queries, self._sources, self._pages = queries, sources, pages
        self.found: dict[str, dict[str, Snippet]] = {label: {} for label in queries}
        self.gaps: set[str] = set()
        self._missing = 0  # of the class being filled
        self._asked: set[tuple[str, tuple[str, ...]]] = set()
        self._fruitful: set[tuple[str, ...]] = set()
        self._unanswered: dict[tuple[str, ...], set[Source]] = defaultdict(set)

    @property
    def complete(self) -> set[tuple[str, tuple[str, ...]]]:
        """Each class and query that no source has left unanswered."""
        return {(label, words) for label, words in self._asked if not self._unanswered[words]}

    def run(self, emit: Emit) -> None:
        # Classes take turns, so that a fetch that is cut short still covers them all.
        turns = sorted(
            (rank, label)
            for label, queries in self._queries.items()
            for rank in range(len(queries))
        )
        usual_pace = estimated_seconds(self._queries, self._sources) / max(1, len(turns))
        pages, fillers = self._pages, {label: self._fill(label) for label in self._queries}
        for done, (_, label) in enumerate(turns, start=1):
            started, requests, cache_hits = time.monotonic(), pages.requests, pages.cache_hits
            query = next(fillers[label])
            self._asked.add((label, query.words))
            fruitful, failed = query.words in self._fruitful, self._unanswered[query.words]
            if not fruitful and len(failed) == len(self._sources.each):
                continue
            pace = time.monotonic() - started
            if pages.requests > requests:
                pace = usual_pace or (pace if done > 1 else 0)
            emit(
                QueryAnswered(
                    label=label,
                    words=query.words,
                    empty=bool(query.share) and not (fruitful or failed),
                    requests=pages.requests - requests,
                    cache_hits=pages.cache_hits - cache_hits,
                    class_snippets=len(self.found[label]),
                    done=done,
                    total=len(turns),
                    seconds_left=pace * (len(turns) - done),
                )
            )

    def _fill(self, label: str) -> Iterator[Query]:
        """Yield each query of a class once it has been answered."""
        queries = self._queries[label]
        readers = [self._in_turn(label, query) for query in queries]
        wanted = 0
        for rank, query in enumerate(queries):
            wanted += query.share  # a running total passes an unfilled share to the next query
            self._take(label, query, readers[rank], wanted)
            if rank == len(queries) - 1:  # and from the last query back to the first
                for earlier, reader in zip(queries, readers, strict=True):
                    self._take(label, earlier, reader, wanted)
            yield query

    def _take(self, label: str, query: Query, hits: Iterator[Found], wanted: int) -> None:
        found = self.found[label]
        self._missing = wanted - len(found)
        while len(found) < wanted and (answer := next(hits, None)):
            source, hit = answer[0].capabilities, clean_hit(answer[1])
            key = fingerprint(text_key(hit.text))
            if key not in found and words_of(hit.text):
                found[key] = Snippet(
                    id=key,
                    web_label=label,
                    query=query.text,
                    source=source.destination,
                    written=source.writes,
                    **hit._asdict(),
                )

    def _in_turn(self, label: str, query: Query) -> Iterator[Found]:
        """A hit from each source, so that they share a query evenly while they last."""
        readers = [
            self._written(source, label, query)
            if source in self._writings
            else self._read(source, query)
            for source in self._sources.each
        ]
        return filter(None, chain.from_iterable(zip_longest(*readers)))

    def _written(self, writer: Source, label: str, query: Query) -> Iterator[Found]:
        texts = self._writings[writer].written((label, query.words))
        if texts is None:
            self._unanswered[query.words].add(writer)
        elif texts:
            self._fruitful.add(query.words)
            yield from ((writer, Hit(text, title="", link="")) for text in texts)

    def _read(self, source: Source, query: Query) -> Iterator[Found]:
        capabilities, seen = source.capabilities, set[Hit]()
        pages_left = (
            _page_allowance(query, capabilities, self._sources) if capabilities.remote else math.inf
        )
        # This runs at the first hit that is taken, so it counts what earlier queries left unfilled.
        size = capabilities.page_size_for(_SPARE * self._missing)
        offset: int | None = 0
        while offset is not None and pages_left:
            reply = self._pages.get(source, Search(query.words, size, offset))
            if reply is None:
                self._unanswered[query.words].add(source)
                return
            fresh = [hit for hit in reply.hits if hit not in seen]
            seen.update(fresh)
            if fresh:
                self._fruitful.add(query.words)
            yield from ((source, hit) for hit in fresh)
            if reply.gap:  # it matters only now that more is wanted than came
                self._unanswered[query.words].add(source)
                self.gaps.add(reply.gap)
                return
            if not fresh:  # SearXNG marks no last page, and may repeat itself instead
                return
            offset, pages_left = reply.next_offset, pages_left - 1
