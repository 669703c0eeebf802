"""What each source gave to a run."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from webst_core.learning.fates import Fate, FateKind
from webst_core.sources.pool import Pool


class Contribution(NamedTuple):
    fetched: int
    left_out: int  # before training
    refused: int
    taken: int


def contributions(pool: Pool, fates: Mapping[str, Fate]) -> dict[str, Contribution]:
    kinds: dict[str, list[FateKind | None]] = defaultdict(list)
    for snippet in pool.snippets:
        if not snippet.web_label:  # a look-up's hits have no fate of their own
            continue
        fate = None if snippet.left_out else fates.get(snippet.id)
        kinds[snippet.source or pool.source].append(fate.kind if fate else None)
    return {
        source: Contribution(
            fetched=len(each),
            left_out=each.count(None),
            refused=each.count(FateKind.REFUSED),
            taken=each.count(FateKind.TAKEN),
        )
        for source, each in kinds.items()
    }
