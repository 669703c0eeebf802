"""From scores to an answer, for the page, the command and Python alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webst_core.text.arrays import Floats, Integers
from webst_core.wording import web_link


def decide(scores: Floats) -> Integers:
    """The number of each row's class. Of several that tie, it is the first."""
    return np.asarray(scores.argmax(axis=1))


class Prediction(NamedTuple):
    """A text with nothing to go on has a confidence of zero."""

    label: str
    confidence: float
    off_topic: bool
    evidence: str | None = None  # as in `LookedUp`
    link: str = ""

    @property
    def basis(self) -> str:
        if self.evidence is None:
            return "Not looked up, so classified by the name alone."
        return self.evidence or "Nothing was found, so classified by the name alone."

    def is_sure(self, threshold: float) -> bool:
        if not threshold:
            return self.confidence > 0
        return self.confidence >= threshold and not self.off_topic


class AnswerForm(NamedTuple):
    """The columns that are added to a classified table."""

    classes: Sequence[str]
    threshold: float
    shows_evidence: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        return ("predicted", "confidence", *(("evidence", "link") if self.shows_evidence else ()))

    def cells(self, prediction: Prediction) -> tuple[str | float, ...]:
        label = prediction.label
        if not prediction.is_sure(self.threshold):
            label = "unsure (no class)" if "unsure" in map(str.casefold, self.classes) else "unsure"
        if not self.shows_evidence:
            return label, prediction.confidence
        return label, prediction.confidence, prediction.basis, web_link(prediction.link)
