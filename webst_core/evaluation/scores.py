"""Accuracy and the macro averages, with each test document's part in them."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from webst_core.text.arrays import Floats

Measure = Literal["accuracy", "precision", "recall", "f1"]
MEASURES: dict[Measure, str] = {
    "accuracy": "Accuracy",
    "precision": "Macro precision",
    "recall": "Macro recall",
    "f1": "Macro F1",
}


def score(truth: Sequence[int], predicted: Sequence[int], measure: Measure) -> Floats:
    """A part for each document. Their mean is the score, and their spread is its uncertainty.

    They are jackknife pseudo-values. Macro averages are over the classes in the test set, and one
    that is never predicted has a precision of zero.
    """
    true, said = np.asarray(truth), np.asarray(predicted)
    right: Floats = (true == said).astype(float)
    if measure == "accuracy":
        return right
    classes = max(true.max(), said.max()) + 1
    hits, actual, claimed = (
        np.bincount(labels, weights, classes).astype(np.float64)
        for labels, weights in ((true, right), (true, None), (said, None))
    )

    def share(hits: Floats, actual: Floats, claimed: Floats) -> Floats:
        out_of = {"precision": claimed, "recall": actual, "f1": (actual + claimed) / 2}[measure]
        return np.asarray(hits / np.maximum(out_of, 0.5))

    each, tested = share(hits, actual, claimed), np.count_nonzero(actual)
    # Leaving a document out touches only its true class and its predicted one.
    as_true = share(hits[true] - right, actual[true] - 1.0, claimed[true] - right) - each[true]
    as_said = share(hits[said], actual[said], claimed[said] - 1.0) - each[said]
    change = (as_true + (1 - right) * as_said) / tested
    return np.asarray(each.sum() / tested - (len(true) - 1) * (change - change.mean()))
