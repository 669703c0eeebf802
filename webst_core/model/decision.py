"""From scores to an answer, for the page, the command and Python alike."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from pydantic import Field

from webst_core.label_sets import NO_LABEL, joined, parted
from webst_core.records import Code, Record
from webst_core.text.arrays import Booleans, Floats, Integers
from webst_core.wording import web_link


def decide(scores: Floats) -> Integers:
    """The number of each row's class. Of several that tie, it is the first."""
    return np.asarray(scores.argmax(axis=1))


class MultiLabel(Record):
    """Each class has a probability of its own, and a text is given all that reach `least`."""

    least: float = Field(ge=0, le=1)
    at_least_one: bool

    def chosen(self, chances: Floats) -> Booleans:
        chosen = chances >= self.least
        chosen[np.arange(len(chances)), decide(chances)] |= self.at_least_one
        return chosen


def best_answers(
    chances: Floats, classes: Sequence[str], multi_label: MultiLabel | None
) -> tuple[list[str], Floats]:
    """Each row's class or classes, and the chance that exactly that is right."""
    if multi_label is None:
        return [classes[number] for number in decide(chances).tolist()], chances.max(axis=1)
    chosen = multi_label.chosen(chances)
    confidences = np.where(chosen, chances, 1 - chances).prod(axis=1)
    if multi_label.at_least_one:
        confidences /= np.maximum(1 - (1 - chances).prod(axis=1), 1e-12)
    return [joined(compress(classes, row)) for row in chosen.tolist()], confidences.clip(1e-4, 1)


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
    multi_label: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        evidence = ("evidence", "link") if self.shows_evidence else ()
        return ("predicted", "confidence", *evidence, "reason")

    def answer(self, prediction: Prediction) -> str | None:
        """`None` is "unsure"."""
        return prediction.label if prediction.is_sure(self.threshold) else None

    def classes_in(self, answer: str | None) -> list[str]:
        if answer is None:
            return []
        return parted(answer) if self.multi_label else [answer]

    def cells(self, prediction: Prediction) -> tuple[str | float, ...]:
        doubt = prediction.doubt(self.threshold)
        label = unsure_among(self.classes) if doubt else prediction.label
        if self.multi_label and label == NO_LABEL:
            label = ""
        evidence = (prediction.basis, web_link(prediction.link)) if self.shows_evidence else ()
        return label, prediction.confidence, *evidence, doubt.sentence if doubt else ""
