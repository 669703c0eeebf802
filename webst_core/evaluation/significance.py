"""The difference between two classifiers that were tested on the same documents.

A difference is clear when its interval leaves out zero. With several comparisons, each interval
is widened and each p-value raised by Bonferroni's rule, so the level holds for them all together.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, betaincinv, ndtri, stdtrit

from webst_core.text.arrays import Booleans, Floats

LEVEL = 0.05
TOO_WIDE = 0.3  # an interval past which a single figure would mislead
_SMALLEST_P = 1e-12


class Difference(NamedTuple):
    """As fractions."""

    change: float
    low: float
    high: float
    p: float
    test: str

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def reading(self) -> str:
        if not self.is_clear:
            return "Can't tell yet"
        return "Better" if self.change > 0 else "Worse"


class Paired(NamedTuple):
    """One draw's test documents, and their parts in a difference, which is the parts' mean."""

    documents: NDArray[np.intp]  # a document has one number in all the draws
    parts: Floats


def accuracy_interval(accuracy: float, tested: int) -> tuple[float, float]:
    """Clopper and Pearson's, for one classifier on one test set."""
    right = round(accuracy * tested)
    wrong = tested - right
    return _least_share(right, wrong, LEVEL), 1 - _least_share(wrong, right, LEVEL)


def _least_share(wins: int, losses: int, level: float) -> float:
    return float(betaincinv(wins, losses + 1, level / 2)) if wins else 0.0


def mcnemar(fixed: int, broken: int, total: int, comparisons: int = 1) -> Difference:
    """The exact test. The interval is Bonett and Price's (2012), widened to agree with it."""
    level, changed = LEVEL / comparisons, fixed + broken
    gained, lost = (fixed + 1) / (total + 2), (broken + 1) / (total + 2)
    centre = gained - lost
    reach = -ndtri(level / 2) * math.sqrt((gained + lost - centre**2) / (total + 2))

    def exact_bound(wins: int, losses: int) -> float:
        return (2 * _least_share(wins, losses, level) - 1) * changed / total

    low = max(-1, min(centre - reach, exact_bound(fixed, broken)))
    high = min(1, max(centre + reach, -exact_bound(broken, fixed)))
    p = min(1.0, 2 * comparisons * bdtr(min(fixed, broken), changed, 0.5)) if changed else 1.0
    return Difference((fixed - broken) / total, low, high, p, "McNemar's exact test")


def lead_of(right: Booleans, other: Booleans) -> Difference:
    """From which of the same texts each of two classifiers got right."""
    return mcnemar(int((right & ~other).sum()), int((other & ~right).sum()), len(right))


def over_draws(draws: Sequence[Paired], overlap: float | None, comparisons: int = 1) -> Difference:
    """Allows for two kinds of luck: which examples were drawn, and which documents test.

    `overlap` is None where the draws share one test file. Where they are cut from one corpus, it is
    the size of a test part over the size of the rest, for Nadeau and Bengio's (2003) correction.
    """
    changes = np.array([draw.parts.mean() for draw in draws])
    weights = None if overlap is None else [len(draw.parts) for draw in draws]
    documents = np.concatenate([draw.documents for draw in draws])
    _, places, times = np.unique(documents, return_inverse=True, return_counts=True)
    parts = np.concatenate([draw.parts for draw in draws])
    if overlap is None:
        parts = parts - np.repeat(changes, [len(draw.parts) for draw in draws])
    by_document = np.bincount(places, parts) / times
    count, size, change = len(draws), len(times), float(np.average(changes, weights=weights))
    name = "Paired t-test over draws and documents" if count > 1 else "Jackknife t-test"
    if overlap is not None and count > 1:
        name = "Corrected resampled t-test"
    if size < 2:
        return Difference(change, -1, 1, 1, name)

    # However alike the documents behaved, the next one or two might not.
    from_documents = max(by_document.var(ddof=1) / size, 2 / size**2)
    from_draws = changes.var(ddof=1) * (1 / count + (overlap or 0)) if count > 1 else 0.0
    besides_draws = 0.0
    if overlap is None and count > 1:  # both variances hold the noise of one document in one draw
        noise = (parts - by_document[places]).var() / ((count - 1) * (size - 1))
        besides_draws = max(0.0, by_document.var(ddof=1) / size - noise)

    def reach(level: float) -> float:
        # Each source has its own degrees of freedom, as in Banerjee's (1961) interval.
        t_draws, t_documents = stdtrit([max(1, count - 1), size - 1], level / 2) ** 2
        both = t_draws * from_draws + t_documents * besides_draws
        return math.sqrt(max(both, t_documents * from_documents))

    margin = reach(LEVEL / comparisons)
    p = min(1.0, comparisons * _level_at(reach, abs(change)))
    return Difference(change, max(-1, change - margin), min(1, change + margin), p, name)


def _level_at(reach: Callable[[float], float], size: float) -> float:
    from scipy.optimize import brentq  # slow to import, and no single run needs it

    if size <= reach(1.0) + 1e-12:
        return 1.0
    if size >= reach(_SMALLEST_P):
        return _SMALLEST_P
    return math.exp(brentq(lambda log: reach(math.exp(log)) - size, math.log(_SMALLEST_P), 0))
