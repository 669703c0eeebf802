"""Predictions as people see them, in files and on the page."""

from collections.abc import Sequence
from typing import NamedTuple

from webst_core.corpus.table import Table, unique_name
from webst_core.events import Emit, Working, ignore
from webst_core.learning.model import Model
from webst_core.text.batch import Batch
from webst_core.text.encoders.encoder import open_encoder

UNSURE = "unsure"
_CHUNK = 1000


class Prediction(NamedTuple):
    """A text with nothing to go on is unsure, with a confidence of zero."""

    label: str
    confidence: float


def classify(model: Model, texts: Sequence[str], emit: Emit = ignore) -> list[Prediction]:
    classes = model.description.classes
    if model.description.encoder:
        open_encoder(model.description.encoder, emit)  # so that a download shows its progress
    predictions = []
    for start in range(0, len(texts), _CHUNK):
        batch = Batch(texts[start : start + _CHUNK])
        for row, known in zip(model.probabilities(batch), model.has_evidence(batch), strict=True):
            best = Prediction(classes[row.argmax()], round(float(row.max()), 4))
            predictions.append(best if known else Prediction(UNSURE, 0.0))
        emit(Working(message="Classifying", done=len(predictions), total=len(texts)))
    return predictions


def classify_table(
    model: Model, table: Table, text_column: str | None = None, emit: Emit = ignore
) -> Table:
    """Every row and column of `table`, followed by the prediction and its confidence."""
    predictions = classify(model, table.column(text_column or table.guess_text_column()), emit)
    return table.changed(
        columns=table.columns
        + [unique_name(n, table.columns) for n in ("predicted", "confidence")],
        rows=[[*row, *prediction] for row, prediction in zip(table.rows, predictions, strict=True)],
    )
