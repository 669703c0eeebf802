"""Which changes in the classes' shares, from one period to the next, are more than chance."""

from itertools import pairwise
from typing import NamedTuple

from scipy.stats import fisher_exact

from webst_core.evaluation.breakdown import BLANK, Breakdown
from webst_core.evaluation.significance import LEVEL

_TOLD = 3


class Change(NamedTuple):
    label: str
    earlier: str
    period: str
    before: float
    after: float

    @property
    def phrase(self) -> str:
        verb = "rose" if self.after > self.before else "fell"
        shares = f"from {self.before:.0%} to {self.after:.0%}"
        return f"“{self.label}” {verb} {shares} between {self.earlier} and {self.period}"


class Trend(NamedTuple):
    sizes: dict[str, int]  # of each period, in order
    counts: dict[tuple[str, str], int]  # by period and class
    changes: list[Change]  # the clear ones, the latest and largest first
    by_date: bool  # or else each period is a file

    @property
    def sentence(self) -> str:
        if not self.changes:
            return "From one period to the next, no share changed by more than chance."
        told = "; ".join(each.phrase for each in self.changes[:_TOLD])
        return f"More than chance would explain: {told}."


def trend_of(breakdown: Breakdown) -> Trend | None:
    """By Fisher's exact test, with Bonferroni's rule over every class and step.

    With several periods, the last is also set beside the first, which shows a slow drift.
    """
    sizes = {period: size for period, size in breakdown.rows if period != BLANK}
    if len(sizes) < 2:
        return None
    counts = {
        (period, label): count for period, label, count in breakdown.counts if period in sizes
    }
    labels, periods = sorted({label for _, label in counts}), list(sizes)
    steps = list(dict.fromkeys([(periods[0], periods[-1]), *pairwise(periods)]))
    changes = []
    for step in steps:
        for label in labels:
            found = [counts.get((period, label), 0) for period in step]
            table = [
                [count, sizes[period] - count] for period, count in zip(step, found, strict=True)
            ]
            if fisher_exact(table).pvalue < LEVEL / (len(steps) * len(labels)):
                shares = (count / sizes[period] for period, count in zip(step, found, strict=True))
                changes.append(Change(label, *step, *shares))
    changes.sort(key=lambda each: (-periods.index(each.period), -abs(each.after - each.before)))
    return Trend(sizes, counts, changes, breakdown.by_date)
