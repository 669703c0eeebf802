"""The own texts that are most worth labelling."""

from typing import NamedTuple

import numpy as np

from webst_core.advice.likeness import likeness
from webst_core.model.model import Model
from webst_core.text.batch import Batch

SCREENFUL = 10
_MOST_CONSIDERED = 1000  # of the most doubtful. The time grows with the square of this.


class Suggestion(NamedTuple):
    text: str
    predicted: str
    confidence: float


def suggest(model: Model, own: Batch, examples: Batch, count: int = SCREENFUL) -> list[Suggestion]:
    """Each in turn is the one most like the doubtful texts that no labelled text resembles yet."""
    if not len(own):
        return []
    chances = model.probabilities(own)
    labels, first = model.best_answers(chances)
    second = 0 if model.description.task.several else np.sort(chances, axis=1)[:, -2]
    doubt = (1 - (first - second)).astype(np.float32)
    rows = sorted(np.argsort(-doubt, kind="stable")[:_MOST_CONSIDERED].tolist())
    doubtful, doubt = model.read(own).rows(rows), doubt[rows]
    alike = likeness(model, doubtful, doubtful)
    covered = likeness(model, examples, doubtful).max(axis=0, initial=0)
    lengths = doubtful.terms(model.description.language).values.sum(axis=1)
    open_to_ask = model.has_evidence(doubtful) | (lengths > 2)
    chosen: list[int] = []
    gains = np.maximum(alike - covered, 0) @ doubt
    while len(chosen) < count and open_to_ask.any():
        best = int(np.where(open_to_ask, gains, -np.inf).argmax())
        # A gain only ever falls, so one that still leads when it is brought up to date is the best.
        gain = np.maximum(alike[best] - covered, 0) @ doubt
        if gain < gains[best]:
            gains[best] = gain
            continue
        chosen.append(best)
        open_to_ask[best] = False
        covered = np.maximum(covered, alike[best])
    places = (rows[each] for each in chosen)
    return [Suggestion(own.texts[at], labels[at], float(first[at])) for at in places]
