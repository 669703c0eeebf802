"""The own texts that are most worth labelling."""

from typing import NamedTuple

import numpy as np

from webst_core.advice.likeness import likeness
from webst_core.model.model import Model
from webst_core.text.batch import Batch

SCREENFUL = 10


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
    second = 0 if model.description.multi_label else np.sort(chances, axis=1)[:, -2]
    doubt = (1 - (first - second)).astype(np.float32)
    alike = likeness(model, own, own)
    covered = likeness(model, examples, own).max(axis=0, initial=0)
    open_to_ask = model.has_evidence(own) | (
        own.terms(model.description.language).values.sum(axis=1) > 2
    )
    chosen: list[int] = []
    while len(chosen) < count and open_to_ask.any():
        gains = np.maximum(alike - covered, 0) @ doubt
        chosen.append(int(np.where(open_to_ask, gains, -1).argmax()))
        open_to_ask[chosen[-1]] = False
        covered = np.maximum(covered, alike[chosen[-1]])
    return [Suggestion(own.texts[at], labels[at], float(first[at])) for at in chosen]
