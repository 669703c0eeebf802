"""From scores to an answer, for the page, the command and Python alike."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from webst_core.records import Code
from webst_core.text.arrays import Floats, Integers
from webst_core.wording import web_link


def decide(scores: Floats) -> Integers:
    """The number of each row's class. Of several that tie, it is the first."""
    return np.asarray(scores.argmax(axis=1))


class Doubt(Code):
    """Why an answer is "unsure"."""

    NOTHING_TO_GO_ON = "nothing_to_go_on", "There is nothing to go on in this text."
    FOREIGN = "foreign", "It is in a language that the model cannot read."
    FITS_NO_CLASS = "fits_no_class", "It fits none of the classes."
    BELOW_THRESHOLD = "below_threshold", "The confidence is below the threshold."


class Prediction(NamedTuple):
    """A text with nothing to go on has a confidence of zero."""

    label: str
    confidence: float
    off_topic: bool
    evidence: str | None = None  # as in `LookedUp`
    link: str = ""
    abstention: Doubt | None = None  # it holds at any threshold

    @property
    def basis(self) -> str:
        if self.evidence is None:
            return "Not looked up, so classified by the name alone."
        return self.evidence or "Nothing was found, so classified by the name alone."

    def doubt(self, threshold: float) -> Doubt | None:
        if self.abstention:
            return self.abstention
        if not self.confidence:
            return Doubt.NOTHING_TO_GO_ON
        if threshold and self.off_topic:
            return Doubt.FITS_NO_CLASS
        return Doubt.BELOW_THRESHOLD if self.confidence < threshold else None

    def is_sure(self, threshold: float) -> bool:
        return self.doubt(threshold) is None


def unsure_among(classes: Sequence[str]) -> str:
    """The answer for a text that gets no class."""
    return "unsure (no class)" if "unsure" in map(str.casefold, classes) else "unsure"


class AnswerForm(NamedTuple):
    """The columns that are added to a classified table."""

    classes: Sequence[str]
    threshold: float
    shows_evidence: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        evidence = ("evidence", "link") if self.shows_evidence else ()
        return ("predicted", "confidence", *evidence, "reason")

    def numbers(self, predictions: Iterable[Prediction]) -> Integers:
        """Each answer as the number of its class. The number after the last is "unsure"."""
        numbers = {label: number for number, label in enumerate(self.classes)}
        found = (
            numbers[each.label] if each.is_sure(self.threshold) else len(numbers)
            for each in predictions
        )
        return np.fromiter(found, np.intp)

    def cells(self, prediction: Prediction) -> tuple[str | float, ...]:
        doubt = prediction.doubt(self.threshold)
        label = unsure_among(self.classes) if doubt else prediction.label
        evidence = (prediction.basis, web_link(prediction.link)) if self.shows_evidence else ()
        return label, prediction.confidence, *evidence, doubt.sentence if doubt else ""
