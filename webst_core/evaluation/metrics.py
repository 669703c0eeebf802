"""Figures for each class."""

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from webst_core.arms import Arm
from webst_core.evaluation.result import Result


def class_figures(result: Result) -> pd.DataFrame:
    """A row for each arm and class. A figure with nothing to divide by is missing, not zero."""
    frames = []
    for arm, each in result.arms.items():
        precision, recall, f1, documents = precision_recall_fscore_support(
            result.truth, each.predictions, labels=range(len(result.classes)), zero_division=np.nan
        )
        figures = {"precision": precision, "recall": recall, "f1": f1}
        frames.append(
            pd.DataFrame(
                {"arm": arm, "label": result.classes, **figures, "documents": documents.astype(int)}
            )
        )
    return pd.concat(frames, ignore_index=True)


def confusion(result: Result, arm: Arm) -> pd.DataFrame:
    """A row for each pair of a true and a predicted class, with its share of the true class."""
    counts = confusion_matrix(
        result.truth, result.arms[arm].predictions, labels=range(len(result.classes))
    )
    pairs = pd.MultiIndex.from_product(
        [result.classes, result.classes], names=["label", "predicted"]
    )
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return pd.DataFrame({"documents": counts.ravel(), "share": shares.ravel()}, pairs).reset_index()
