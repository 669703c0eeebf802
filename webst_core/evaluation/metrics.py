"""Figures for each class."""

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from webst_core.arms import Arm
from webst_core.evaluation.result import Result


def class_figures(result: Result) -> pd.DataFrame:
    """A row for each arm and class. A figure with nothing to divide by is missing, not zero."""
    rows = [
        {"arm": arm, "label": label, **dict(figures)}
        for arm in result.arms
        for label, figures in result.class_scores(arm).items()
    ]
    frame = pd.DataFrame(rows, columns=["arm", "label", "precision", "recall", "f1", "documents"])
    return frame.astype(dict.fromkeys(["precision", "recall", "f1"], float))


def confusion(result: Result, arm: Arm) -> pd.DataFrame:
    """A row for each pair of a true and a predicted class, with its share of the true class."""
    counts = confusion_matrix(
        result.truth, result.arms[arm].predictions, labels=range(len(result.answers))
    )
    pairs = pd.MultiIndex.from_product(
        [result.answers, result.answers], names=["label", "predicted"]
    )
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return pd.DataFrame({"documents": counts.ravel(), "share": shares.ravel()}, pairs).reset_index()
