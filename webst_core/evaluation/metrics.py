"""Figures for each class."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from webst_core.arms import Arm
from webst_core.evaluation.outcome import Outcome


def _counts(outcome: Outcome, arm: Arm) -> NDArray[np.intp]:
    """A row for each true class, and a column for each predicted one."""
    number, size = {label: at for at, label in enumerate(outcome.classes)}, len(outcome.classes)
    pairs = zip(outcome.truth, outcome.arms[arm].predictions, strict=True)
    cells = [number[true] * size + number[said] for true, said in pairs]
    return np.bincount(cells, minlength=size**2).reshape(size, size)


def class_figures(outcome: Outcome) -> pd.DataFrame:
    """A row for each arm and class. A figure with nothing to divide by is missing, not zero."""
    counts = np.array([_counts(outcome, arm) for arm in outcome.arms])
    hits = counts.diagonal(axis1=1, axis2=2).ravel()
    actual, claimed = counts.sum(axis=2).ravel(), counts.sum(axis=1).ravel()
    with np.errstate(invalid="ignore"):
        shares = {
            "precision": hits / claimed,
            "recall": hits / actual,
            "f1": 2 * hits / (actual + claimed),
        }
    arms = np.repeat(list(outcome.arms), len(outcome.classes))
    return pd.DataFrame(
        {"arm": arms, "label": outcome.classes * len(counts), **shares, "documents": actual}
    )


def confusion(outcome: Outcome, arm: Arm) -> pd.DataFrame:
    """A row for each pair of a true and a predicted class, with its share of the true class."""
    counts = _counts(outcome, arm)
    pairs = pd.MultiIndex.from_product([outcome.classes] * 2, names=["label", "predicted"])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return pd.DataFrame({"documents": counts.ravel(), "share": shares.ravel()}, pairs).reset_index()
