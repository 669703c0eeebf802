"""Figures for each class."""

import pandas as pd
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from webst_core.evaluation.outcome import Outcome
from webst_core.settings import Arm


def class_figures(outcome: Outcome) -> pd.DataFrame:
    """A row for each arm and class. A figure with nothing to divide by is missing, not zero."""
    frames = []
    for arm, result in outcome.arms.items():
        figures = precision_recall_fscore_support(
            outcome.truth, result.predictions, labels=outcome.classes, zero_division=float("nan")
        )
        columns = dict(zip(("precision", "recall", "f1", "documents"), figures, strict=True))
        frames.append(pd.DataFrame({"arm": arm, "label": outcome.classes, **columns}))
    return pd.concat(frames, ignore_index=True)


def confusion(outcome: Outcome, arm: Arm) -> pd.DataFrame:
    """A row for each pair of a true and a predicted class, with its share of the true class."""
    counts = confusion_matrix(outcome.truth, outcome.arms[arm].predictions, labels=outcome.classes)
    pairs = pd.MultiIndex.from_product([outcome.classes] * 2, names=["label", "predicted"])
    frame = pd.DataFrame({"documents": counts.ravel()}, index=pairs).reset_index()
    totals = frame.groupby("label")["documents"].transform("sum")
    return frame.assign(share=(frame["documents"] / totals).fillna(0))
