"""What the filter refused, and what the arm without it took instead."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from webst_core.arms import Arm
from webst_core.learning.fates import Fate, FateKind
from webst_core.records import Record
from webst_core.sources.pool import Pool, Snippet

_SHOWN_PER_CLASS = 3


class QueryRefusals(NamedTuple):
    label: str
    query: str
    snippets: int
    refused: int


class Stray(NamedTuple):
    """A snippet that was put in another class than its query's."""

    found_for: str
    taken_as: str
    query: str
    text: str


class Filtering(Record):
    queries: tuple[QueryRefusals, ...] = ()
    # The most confident few of each class.
    strays: tuple[Stray, ...] = ()  # that only the no-filter arm took
    refused: tuple[Stray, ...] = ()


def explain_filter(pool: Pool, fates: Mapping[Arm, Mapping[str, Fate]]) -> Filtering:
    """Refusals are counted as they stood at the last iteration."""
    offered: Counter[tuple[str, str]] = Counter()
    refused: Counter[tuple[str, str]] = Counter()
    strays: list[tuple[Snippet, Fate]] = []
    refusals: list[tuple[Snippet, Fate]] = []
    for snippet in pool.snippets:
        if snippet.id not in fates["filter"]:
            continue
        label = snippet.web_label
        fate, free = fates["filter"][snippet.id], fates["no_filter"][snippet.id]
        offered[label, snippet.query] += 1
        if fate.kind == FateKind.REFUSED:
            refused[label, snippet.query] += 1
            refusals.append((snippet, fate))
        if free.kind == FateKind.TAKEN and fate.kind != FateKind.TAKEN and free.predicted != label:
            strays.append((snippet, free))
    return Filtering(
        queries=[QueryRefusals(*key, count, refused[key]) for key, count in offered.items()],
        strays=_surest(strays),
        refused=_surest(refusals),
    )


def _surest(judged: list[tuple[Snippet, Fate]]) -> list[Stray]:
    by_class = defaultdict(list)
    for snippet, fate in judged:
        stray = Stray(snippet.web_label, str(fate.predicted), snippet.query, snippet.text)
        by_class[snippet.web_label].append((-(fate.confidence or 0), stray))
    return [stray for each in by_class.values() for _, stray in sorted(each)[:_SHOWN_PER_CLASS]]
