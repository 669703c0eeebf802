"""A prediction, and the answer that it gives, for the page, the command and Python alike."""

from collections.abc import Sequence
from typing import NamedTuple

from webst_core.model.task import ONE_LABEL, Task, unsure_among
from webst_core.records import Code
from webst_core.text.parts import Evidence
from webst_core.wording import web_link


class Doubt(Code):
    """Why an answer is "unsure"."""

    NOTHING_TO_GO_ON = "nothing_to_go_on", "There is nothing to go on in this text."
    FOREIGN = "foreign", "It is in a language that the model cannot read."
    FITS_NO_CLASS = "fits_no_class", "It fits none of the classes."
    CLASS_DELETED = "class_deleted", "The class that it was given has been deleted."
    BELOW_THRESHOLD = "below_threshold", "The confidence is below the threshold."


class Prediction(NamedTuple):
    """A text with nothing to go on has a confidence of zero."""

    label: str
    confidence: float
    off_topic: bool
    evidence: str | None = None  # empty if nothing was found, and `None` if nothing was searched
    link: str = ""
    abstention: Doubt | None = None  # it holds at any threshold
    answered_by: str = ""  # a language model whose label this is. All else is still Webst's.

    @property
    def found(self) -> Evidence | None:
        return None if self.evidence is None else Evidence(self.evidence, self.link)

    @property
    def basis(self) -> str:
        if self.evidence is None:
            return "Not looked up, so classified by the name alone."
        return self.evidence or "Nothing was found, so classified by the name alone."

    def doubt(self, threshold: float) -> Doubt | None:
        if self.answered_by:
            return None
        if self.abstention:
            return self.abstention
        if not self.confidence:
            return Doubt.NOTHING_TO_GO_ON
        if threshold and self.off_topic:
            return Doubt.FITS_NO_CLASS
        return Doubt.BELOW_THRESHOLD if self.confidence < threshold else None

    def is_sure(self, threshold: float) -> bool:
        return self.doubt(threshold) is None


class AnswerForm(NamedTuple):
    """The columns that are added to a classified table."""

    classes: Sequence[str]
    threshold: float
    shows_evidence: bool = False
    task: Task = ONE_LABEL
    shows_answerer: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        evidence = ("evidence", "link") if self.shows_evidence else ()
        answerer = ("answered_by",) if self.shows_answerer else ()
        return ("predicted", "confidence", *evidence, "reason", *answerer)

    def answer(self, prediction: Prediction) -> str | None:
        """`None` is "unsure"."""
        return prediction.label if prediction.is_sure(self.threshold) else None

    def classes_in(self, answer: str | None) -> list[str]:
        return [] if answer is None else self.task.classes_in(answer)

    def counted_as(self, prediction: Prediction) -> list[str]:
        answer = self.answer(prediction)
        return self.classes_in(answer) if answer else [unsure_among(self.classes)]

    def cells(self, prediction: Prediction) -> tuple[str | float | None, ...]:
        doubt = prediction.doubt(self.threshold)
        label = unsure_among(self.classes) if doubt else self.task.cell(prediction.label)
        evidence = (prediction.basis, web_link(prediction.link)) if self.shows_evidence else ()
        confidence = None if prediction.answered_by else prediction.confidence
        answerer = (prediction.answered_by or "Webst",) if self.shows_answerer else ()
        return label, confidence, *evidence, doubt.sentence if doubt else "", *answerer
