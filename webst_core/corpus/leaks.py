"""Finding texts that copy a test document, whole or in part."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from webst_core.text.tokens import terms_of

_RUN = 6


def copies_of(originals: Iterable[str], candidates: Sequence[str]) -> set[int]:
    """The candidates that share half of their runs of words with an original, or half of its."""
    holders: dict[int, list[int]] = defaultdict(list)
    sizes = []
    for position, text in enumerate(candidates):
        runs = _runs(text)
        sizes.append(len(runs))
        for run in runs:
            holders[run].append(position)
    copies = set()
    for text in set(originals) if candidates else ():
        runs = _runs(text)
        shared = Counter(position for run in runs if run in holders for position in holders[run])
        copies |= {at for at, count in shared.items() if 2 * count >= min(sizes[at], len(runs))}
    return copies


def _runs(text: str) -> set[int]:
    terms = terms_of(text)
    runs = zip(*(terms[start:] for start in range(_RUN)), strict=False)
    return set(map(hash, runs)) or {hash(tuple(terms))}
