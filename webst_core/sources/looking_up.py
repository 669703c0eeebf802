"""Looking names up: by title where a source allows it, and by a search for the rest."""

import math
from collections.abc import Sequence
from contextlib import closing

from webst_core.errors import SourceError
from webst_core.events import Emit, Working, duration
from webst_core.queries.names import Match, match_of
from webst_core.records import fingerprint
from webst_core.sources.cleaning import clean_hit
from webst_core.sources.gate import Gate, approved_by_naming
from webst_core.sources.pages import Pages
from webst_core.sources.pool import Pool, Shortfall, Snippet
from webst_core.sources.source import Capabilities, Hit, Search, Source, Sources
from webst_core.text.tokens import name_terms

_ASKED_FOR, _TOP_HITS = 10, 3
_NAMES_AT_A_TIME, _FEW_NAMES = 20, 5


def request_range(names: int, capabilities: Capabilities) -> tuple[int, int]:
    """From when every name has an article to when none has."""
    if not capabilities.titles_per_request:
        return names, names
    by_title = math.ceil(names / capabilities.titles_per_request)
    return by_title, by_title + names


def look_up_time(names: int, services: Sequence[Capabilities]) -> str:
    """In words. The services' pauses overlap, so the slowest sets the pace."""
    ranges = [
        [n * each.seconds_per_request for n in request_range(names, each)] for each in services
    ]
    least, most = (duration(max(ends)) for ends in zip(*ranges, strict=True))
    return f"about {most}" if least == most else f"{least} to {most}"


class LookUp:
    """Whether `run` finishes, fails or is interrupted, `pool` holds what has arrived."""

    def __init__(
        self, names: Sequence[str], sources: Sources, emit: Emit, gate: Gate = approved_by_naming
    ) -> None:
        self._names, self._sources, self._emit = names, sources, emit
        self._pages = Pages(emit, gate)
        self._found: dict[tuple[str, Source], list[Snippet]] = {}
        self._gaps: dict[tuple[str, Source], str] = {}  # why finding nothing may mean nothing

    def run(self) -> Pool:
        """It fails only if every source does. Otherwise the pool says what it lacks."""
        with closing(self._pages.cache):
            self._ask_about_all()
            while self._pages.wait_for_a_restart():
                self._ask_about_all()
        if all(s in self._pages.failures or self._is_blocked(s) for s in self._sources.each):
            raise SourceError(" ".join(self._problems))
        return self.pool

    @property
    def in_doubt(self) -> set[str]:
        """The names for which a source could not search properly, and none found anything."""
        found = {name for (name, _), hits in self._found.items() if hits}
        return {name for name, _ in self._gaps} - found

    def _is_blocked(self, source: Source) -> bool:
        """An engine can stay suspended for days, so a few empty replies must not stop the rest."""
        has_hits = any(hits for (_, asked), hits in self._found.items() if asked is source)
        return not has_hits and sum(asked is source for _, asked in self._gaps) > _FEW_NAMES

    @property
    def _problems(self) -> list[str]:
        blocked = list(filter(self._is_blocked, self._sources.each))
        gaps = {gap for (_, source), gap in self._gaps.items() if source in blocked}
        return self._pages.problems + sorted(gaps)

    @property
    def pool(self) -> Pool:
        each = self._sources.each
        answered = sum(all((name, s) in self._found for s in each) for name in self._names)
        if any(map(self._is_blocked, each)):
            answered = 0
        shortfall = Shortfall(
            queries=len(self._names),
            answered=answered,
            without=(),
            short=(),
            problems=self._problems,
        )
        return Pool(
            source=self._sources.destination,
            snippets=[
                hit for name in self._names for s in each for hit in self._found.get((name, s), ())
            ],
            requests=self._pages.requests,
            cache_hits=self._pages.cache_hits,
            shortfall=shortfall if answered < len(self._names) else None,
        )

    def _ask_about_all(self) -> None:
        for start in range(0, len(self._names), _NAMES_AT_A_TIME):
            self._emit(Working(message="Looking names up", done=start, total=len(self._names)))
            for source in self._sources.each:
                names = self._names[start : start + _NAMES_AT_A_TIME]
                self._ask(source, [name for name in names if (name, source) not in self._found])

    def _ask(self, source: Source, names: list[str]) -> None:
        articles, language = self._pages.articles(source, names), self._sources.language
        for name in names:
            if article := articles.get(name):
                self._found[name, source] = [
                    _snippet(name, source, clean_hit(article), Match.TITLED)
                ]
                continue
            words = tuple(name_terms(name, language))
            reply = self._pages.get(source, Search(words, _ASKED_FOR, name=name))
            if reply and reply.gap and not reply.hits:
                self._gaps[name, source] = reply.gap
            if reply:
                self._found[name, source] = self._worth_keeping(name, source, reply.hits)

    def _worth_keeping(self, name: str, source: Source, hits: Sequence[Hit]) -> list[Snippet]:
        """The top hits, and any others that are about the name."""
        cleaned = [hit for hit in dict.fromkeys(map(clean_hit, hits[:_ASKED_FOR])) if hit.text]
        matches = [match_of(name, hit.title, hit.text, self._sources.language) for hit in cleaned]
        return [
            _snippet(name, source, hit, match)
            for rank, (hit, match) in enumerate(zip(cleaned, matches, strict=True))
            if rank < _TOP_HITS or match
        ]


def _snippet(name: str, source: Source, hit: Hit, match: Match) -> Snippet:
    return Snippet(
        id=fingerprint(name, hit.text),
        web_label="",
        query=name,
        source=source.capabilities.destination,
        match=match,
        **hit._asdict(),
    )
