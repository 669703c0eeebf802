"""From scores to an answer, for the page, the command and Python alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webst_core.text.arrays import Floats, Integers

ANSWER_COLUMNS = ("predicted", "confidence")


def decide(scores: Floats) -> Integers:
    """The number of each row's class. Of several that tie, it is the first."""
    return np.asarray(scores.argmax(axis=1))


class Prediction(NamedTuple):
    """A text with nothing to go on has a confidence of zero."""

    label: str
    confidence: float
    off_topic: bool

    def is_sure(self, threshold: float) -> bool:
        if not threshold:
            return self.confidence > 0
        return self.confidence >= threshold and not self.off_topic

    def answer(self, classes: Sequence[str], threshold: float) -> tuple[str, float]:
        """A value for each of `ANSWER_COLUMNS`."""
        if self.is_sure(threshold):
            return self.label, self.confidence
        is_a_class = "unsure" in map(str.casefold, classes)
        return ("unsure (no class)" if is_a_class else "unsure"), self.confidence
