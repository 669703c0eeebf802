"""The difference between two arms that were tested on the same documents."""

import math
from statistics import NormalDist
from typing import NamedTuple

from webst_core.evaluation.outcome import Outcome
from webst_core.settings import Arm

CONFIDENCE_LEVEL = 0.95
PAIRS: tuple[tuple[Arm, Arm], ...] = (
    ("filter", "baseline"),
    ("no_filter", "baseline"),
    ("filter", "no_filter"),
)


class Difference(NamedTuple):
    """In accuracy, as fractions."""

    change: float
    low: float
    high: float
    fixed: int
    broken: int

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


class ChangedDocument(NamedTuple):
    text: str
    label: str
    before: str
    after: str


def changed_documents(
    outcome: Outcome, arm: Arm, against: Arm
) -> tuple[list[ChangedDocument], list[ChangedDocument]]:
    """The test documents that `arm` fixed, and those that it broke."""
    rows = zip(
        outcome.test, outcome.arms[against].predictions, outcome.arms[arm].predictions, strict=True
    )
    changed = [ChangedDocument(*document, old, new) for document, old, new in rows if old != new]
    return (
        [document for document in changed if document.after == document.label],
        [document for document in changed if document.before == document.label],
    )


def compare(outcome: Outcome, arm: Arm, against: Arm) -> Difference:
    fixed, broken = changed_documents(outcome, arm, against)
    return paired_difference(len(fixed), len(broken), len(outcome.test))


def paired_difference(fixed: int, broken: int, total: int) -> Difference:
    """With Bonett and Price's (2012) interval, which keeps its level on small test sets."""
    gained, lost = (fixed + 1) / (total + 2), (broken + 1) / (total + 2)
    centre = gained - lost
    error = math.sqrt((gained + lost - centre**2) / (total + 2))
    reach = NormalDist().inv_cdf((1 + CONFIDENCE_LEVEL) / 2) * error
    change = (fixed - broken) / total
    return Difference(change, max(-1, centre - reach), min(1, centre + reach), fixed, broken)
