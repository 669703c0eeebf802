"""What each source gave to a run."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from webst_core.learning.history import REFUSED, TAKEN, Fate
from webst_core.sources.pool import Pool


class Contribution(NamedTuple):
    fetched: int
    left_out: int  # before training
    refused: int
    taken: int


def contributions(pool: Pool, fates: Mapping[str, Fate]) -> dict[str, Contribution]:
    outcomes: dict[str, list[str | None]] = defaultdict(list)
    for snippet in pool.snippets:
        fate = None if snippet.left_out else fates.get(snippet.id)
        outcomes[snippet.source or pool.source].append(fate.outcome if fate else None)
    return {
        source: Contribution(len(each), *map(each.count, (None, REFUSED, TAKEN)))
        for source, each in outcomes.items()
    }
