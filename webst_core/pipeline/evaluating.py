"""Scoring a saved model on newly labelled texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webst_core.corpus.corpus import Document
from webst_core.corpus.splits import spelled_like, truth_of
from webst_core.evaluation.scores import class_scores, score
from webst_core.evaluation.significance import Difference, accuracy_interval, mcnemar
from webst_core.events import Emit, ignore
from webst_core.model.card import ClassScore
from webst_core.model.decision import unsure_among
from webst_core.model.model import Model
from webst_core.pipeline.classifying import Searching, classify
from webst_core.text.arrays import Booleans

Interval = tuple[float, float]  # of 95%


class ClassReport(NamedTuple):
    score: ClassScore
    precision_interval: Interval | None
    recall_interval: Interval | None


class Evaluation(NamedTuple):
    """The answer "unsure" is right for a text of no known class, and wrong for any other."""

    right: Booleans
    macro_f1: float
    unsure: int
    classes: dict[str, ClassReport]
    notes: list[str]

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def interval(self) -> Interval:
        return accuracy_interval(self.accuracy, len(self.right))

    def lead_over(self, other: "Evaluation") -> Difference:
        """Both must have scored the same texts."""
        fixed, broken = self.right & ~other.right, other.right & ~self.right
        return mcnemar(int(fixed.sum()), int(broken.sum()), len(self.right))


def evaluate_model(
    model: Model,
    documents: Sequence[Document],
    emit: Emit = ignore,
    searching: Searching | None = None,
) -> Evaluation:
    classes = model.description.classes
    documents, notes = spelled_like(classes, documents, model.description.everything_else)
    texts, truth = [each.text for each in documents], truth_of(documents, classes)
    said = model.answer_form.numbers(classify(model, texts, emit, len(texts), searching))
    claimed, answers = (
        np.bincount(said, minlength=len(classes) + 1),
        [*classes, unsure_among(classes)],
    )
    reports = {}
    scores = class_scores(truth.tolist(), said.tolist(), answers)
    for (answer, each), times in zip(scores.items(), claimed.tolist(), strict=True):
        if answer in classes or each.documents:
            precision, recall = (
                _interval(each.precision, times),
                _interval(each.recall, each.documents),
            )
            reports[answer] = ClassReport(each, precision, recall)
    macro_f1 = float(score(truth.tolist(), said.tolist(), "f1").mean())
    return Evaluation(said == truth, macro_f1, int(claimed[-1]), reports, notes)


def _interval(share: float | None, out_of: int) -> Interval | None:
    return None if share is None else accuracy_interval(share, out_of)
