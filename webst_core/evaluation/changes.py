"""What one run's arms did differently from each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webst_core.arms import CONTROL, SAVED, Arm, Scored
from webst_core.corpus.corpus import Document
from webst_core.evaluation.result import Result

Pair = tuple[Scored, Arm]
WEB: Pair = ("filter", "baseline")
FILTER: Pair = ("filter", "no_filter")
PAIRS: tuple[Pair, ...] = (WEB, ("no_filter", "baseline"), FILTER)
WRITTEN: Pair = (SAVED, "baseline")
SELF_TRAINING: Pair = ("filter", CONTROL)


class ChangedDocument(NamedTuple):
    text: str
    label: str
    before: str
    after: str


def changed_rows(result: Result, arm: Scored, against: Arm) -> tuple[list[int], list[int]]:
    """The places of the test documents that `arm` fixed, and of those that it broke."""
    now, before = result.right(arm), result.right(against)
    return np.flatnonzero(now & ~before).tolist(), np.flatnonzero(before & ~now).tolist()


def changed_documents(
    result: Result, test: Sequence[Document], arm: Arm, against: Arm
) -> tuple[list[ChangedDocument], list[ChangedDocument]]:
    before, after = result.predicted(against), result.predicted(arm)
    fixed, broken = (
        [ChangedDocument(*test[at], before[at], after[at]) for at in rows]
        for rows in changed_rows(result, arm, against)
    )
    return fixed, broken
