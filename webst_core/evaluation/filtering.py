"""What the filter refused, and what the arm without it took instead."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from webst_core.arms import Arm
from webst_core.learning.fates import Fate, FateKind
from webst_core.records import Record
from webst_core.sources.pool import Pool

_STRAYS_PER_CLASS = 3


class QueryRefusals(NamedTuple):
    label: str
    query: str
    snippets: int
    refused: int


class Stray(NamedTuple):
    """A snippet that only the no-filter arm took, into another class than its query's."""

    found_for: str
    taken_as: str
    query: str
    text: str


class Filtering(Record):
    queries: tuple[QueryRefusals, ...] = ()
    strays: tuple[Stray, ...] = ()  # the most confident few of each class


def explain_filter(pool: Pool, fates: Mapping[Arm, Mapping[str, Fate]]) -> Filtering:
    """Refusals are counted as they stood at the last iteration."""
    offered: Counter[tuple[str, str]] = Counter()
    refused: Counter[tuple[str, str]] = Counter()
    strays: dict[str, list[tuple[float, Stray]]] = defaultdict(list)
    for snippet in pool.snippets:
        if snippet.id not in fates["filter"]:
            continue
        label = snippet.web_label
        fate, free = fates["filter"][snippet.id], fates["no_filter"][snippet.id]
        offered[label, snippet.query] += 1
        refused[label, snippet.query] += fate.kind == FateKind.REFUSED
        if free.kind == FateKind.TAKEN and fate.kind != FateKind.TAKEN and free.predicted != label:
            stray = Stray(label, str(free.predicted), snippet.query, snippet.text)
            strays[label].append((-(free.confidence or 0), stray))
    return Filtering(
        queries=[QueryRefusals(*key, count, refused[key]) for key, count in offered.items()],
        strays=[s for each in strays.values() for _, s in sorted(each)[:_STRAYS_PER_CLASS]],
    )
