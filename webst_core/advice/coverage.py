"""What a threshold costs in answers, and gains in accuracy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webst_core.model.decision import Prediction

THRESHOLDS = tuple(step / 20 for step in range(20))


class Coverage(NamedTuple):
    threshold: float
    answered: float  # the share of the texts
    accuracy: float | None  # among those


def coverage_curve(predictions: Sequence[Prediction], truth: Sequence[str]) -> list[Coverage]:
    if not predictions:
        return []
    right = np.array([each.label == label for each, label in zip(predictions, truth, strict=True)])
    curve = []
    for threshold in THRESHOLDS:
        sure = np.array([each.is_sure(threshold) for each in predictions])
        accuracy = float(right[sure].mean()) if sure.any() else None
        curve.append(Coverage(threshold, float(sure.mean()), accuracy))
    return curve
