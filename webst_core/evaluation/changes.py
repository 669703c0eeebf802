"""What one run's arms did differently from each other."""

from typing import NamedTuple

from webst_core.arms import CONTROL, Arm
from webst_core.evaluation.comparison import Difference, mcnemar
from webst_core.evaluation.outcome import Outcome

Pair = tuple[Arm, Arm]
WEB: Pair = ("filter", "baseline")
FILTER: Pair = ("filter", "no_filter")
PAIRS: tuple[Pair, ...] = (WEB, ("no_filter", "baseline"), FILTER)
SELF_TRAINING: Pair = ("filter", CONTROL)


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
    return mcnemar(len(fixed), len(broken), len(outcome.test), len(PAIRS))
