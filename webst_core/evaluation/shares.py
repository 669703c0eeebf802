"""How much of a file is in each class.

Counting predictions is biased, since a classifier errs more in some directions than in others. A
random sample whose labels are known measures that bias. This is prediction-powered inference with
a tuned weight (Angelopoulos, Duchi and Zrnic, 2023). The interval is Wilson's, which also holds
for rare classes. A small sample's correction is mostly noise, so the estimate within that interval
is shrunk towards the raw count, as James and Stein's is.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from webst_core.model.decision import AnswerForm, Prediction
from webst_core.text.arrays import Floats

_Z = 1.96  # for 95%
_UNSEEN_ERRORS = 2  # a small sample may show no error where the file has some
_TUNING_COST = 1.08  # the weight is itself estimated


class Estimate(NamedTuple):
    estimate: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low


class Checked(NamedTuple):
    prediction: Prediction
    label: str  # the right one, which need be no class


@dataclass
class Tally:
    """The raw counts of a file's answers."""

    rows: int = 0
    unsure: int = 0
    confidence: float = 0  # summed
    counts: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, predictions: Iterable[Prediction], form: AnswerForm) -> Tally:
        tally = cls()
        for prediction in predictions:
            tally.add(prediction, form)
        return tally

    def add(self, prediction: Prediction, form: AnswerForm) -> None:
        self.rows += 1
        self.confidence += prediction.confidence
        self.unsure += form.answer(prediction) is None
        self.counts.update(form.classes_in(form.answer(prediction)))


class Corrected(NamedTuple):
    checked: int
    accuracy: Estimate
    shares: dict[str, Estimate]
    no_class: Estimate | None  # if a checked row had none of the classes


def corrected_shares(
    tally: Tally, checked: Sequence[Checked], form: AnswerForm, shrink: bool = True
) -> Corrected:
    def marks(answers: Iterable[str | None]) -> Floats:
        """A column for each class, and one for none."""
        rows = [set(form.classes_in(answer)) & {*form.classes} for answer in answers]
        return np.array([[*(c in row for c in form.classes), not row] for row in rows], float)

    true = marks(each.label for each in checked)
    said = marks(form.answer(each.prediction) for each in checked)
    if form.task.several:  # the rows that were given no label are not counted
        said[:, -1] = 0
    counts = [
        *(tally.counts[label] for label in form.classes),
        tally.unsure * (not form.task.several),
    ]
    *shares, no_class = _powered(true, said, np.array(counts) / tally.rows, shrink)

    right = (true == said)[:, :-1].all(axis=1, keepdims=True).astype(float)
    confidence = np.array([[each.prediction.confidence] for each in checked])
    (accuracy,) = _powered(right, confidence, np.array([tally.confidence / tally.rows]))
    by_class = dict(zip(form.classes, shares, strict=True))
    return Corrected(len(checked), accuracy, by_class, no_class if true[:, -1].any() else None)


def _powered(
    true: Floats, guessed: Floats, guessed_in_all: Floats, shrink: bool = False
) -> list[Estimate]:
    """One weight serves all the columns, so shares that must add up to one still do."""
    count = len(true)
    true_offsets, offsets = true - true.mean(axis=0), guessed - guessed.mean(axis=0)
    weight = np.clip((true_offsets * offsets).sum() / ((offsets**2).sum() + 1), 0, 1)
    unbiased = (true.mean(axis=0) + weight * (guessed_in_all - guessed.mean(axis=0))).clip(0, 1)
    left = ((true_offsets - weight * offsets) ** 2).sum(axis=0)
    gain = (left + _UNSEEN_ERRORS) / ((true_offsets**2).sum(axis=0) + _UNSEEN_ERRORS)
    worth = count / np.minimum(1, _TUNING_COST * gain)  # in rows checked without a model
    intervals = list(map(wilson, unbiased.tolist(), worth.tolist(), strict=True))
    if not shrink:
        return intervals
    correction, noise = unbiased - guessed_in_all, left.sum() / count / max(1, count - 1)
    kept = max(0, 1 - noise / (correction @ correction)) if correction.any() else 0
    return [
        each._replace(estimate=float(np.clip(shrunk, each.low, each.high)))
        for each, shrunk in zip(intervals, guessed_in_all + kept * correction, strict=True)
    ]


def wilson(share: float, rows: float) -> Estimate:
    spread = _Z * math.sqrt(rows * share * (1 - share) + _Z**2 / 4)
    low, high = ((rows * share + _Z**2 / 2 + sign * spread) / (rows + _Z**2) for sign in (-1, 1))
    return Estimate(share, 0.0 if share == 0 else low, 1.0 if share == 1 else high)
