"""The result of training the arms once, whether as a run or as a trial of an experiment."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from webst_core.arms import KEPT, SAVED, Arm, Scored
from webst_core.corpus.corpus import Document
from webst_core.corpus.leaks import Leaks
from webst_core.evaluation.filtering import Filtering
from webst_core.evaluation.label_scores import Marks
from webst_core.learning.trainer import ClassTrust, Stop
from webst_core.model.card import ClassScore
from webst_core.model.task import task_of, unsure_among
from webst_core.records import Record, fingerprint
from webst_core.sources.chat.usage import Teaching, Usage
from webst_core.sources.pool import Shortfall
from webst_core.text.arrays import Booleans, Integers


class IterationScore(NamedTuple):
    """A class that the test set lacks has no recall."""

    accuracy: float
    recalls: dict[str, float]

    @classmethod
    def of(cls, truth: Integers, predicted: Integers, answers: Sequence[str]) -> Self | None:
        if not len(truth):
            return None
        right = predicted == truth
        hits, sizes = np.bincount(truth, right), np.bincount(truth)
        recalls = {
            answers[at]: float(hits[at] / sizes[at]) for at in np.flatnonzero(sizes).tolist()
        }
        return cls(float(right.mean()), recalls)


class LeftOutScore(NamedTuple):
    """Each example was classified by a model of all the others."""

    right: int
    examples: int

    @classmethod
    def of(cls, are_right: Booleans) -> Self | None:
        return cls(int(are_right.sum()), len(are_right)) if len(are_right) else None

    @property
    def accuracy(self) -> float:
        return self.right / self.examples


class ArmResult(Record):
    predictions: tuple[int, ...]
    snippets: int
    iterations: int = 0
    stop: Stop | None = None  # trials of formats 2 and 3 kept neither this nor `iterations`
    unsure: int | None = None  # how many of its answers; results before format 6 did not count
    course: tuple[IterationScore, ...] = ()  # from iteration 0; empty without test documents


class ArmExam(Record):
    """On the examples that a writer never saw, by cross-validation."""

    examples: int
    brier_scores: dict[Arm, float]
    kept: Arm


class Result(Record):
    """Classes are given by their place in `answers`. No example or test text is kept."""

    classes: tuple[str, ...]
    examples: int
    documents: tuple[int, ...]  # the `document_number` of each test document
    truth: tuple[int, ...]
    arms: dict[Arm, ArmResult]
    fetched: int
    source: str = ""
    shortfall: Shortfall | None = None
    encoder: str | None = None
    trust: dict[str, ClassTrust] = {}  # noqa: RUF012
    leaks: Leaks = Leaks()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    overlap: float | None = None  # the held-out part over the rest; None with a test file
    filtering: Filtering = Filtering()  # stored for a trial; a run's follows from its fates
    label_sets: tuple[str, ...] = ()  # the answers, where a text may have several labels
    left_out: LeftOutScore | None = None  # only without test documents
    written: int = 0  # of the snippets, by a language model
    writing: Usage | None = None
    exam: ArmExam | None = None
    teaching: Teaching | None = None
    untaught: ArmResult | None = None  # the baseline, without the teacher's labels

    @property
    def kept(self) -> Arm:
        return self.exam.kept if self.exam else KEPT

    def arm(self, name: Scored) -> ArmResult:
        return self.arms[self.kept if name == SAVED else name]

    @property
    def multi_label(self) -> bool:
        return bool(self.label_sets)

    @property
    def answers(self) -> tuple[str, ...]:
        """The classes, and then "unsure" if that is ever the answer, or should be."""
        if self.label_sets:
            return self.label_sets
        numbers = (*self.truth, *(n for arm in self.arms.values() for n in arm.predictions))
        if len(self.classes) in numbers:
            return (*self.classes, unsure_among(self.classes))
        return self.classes

    @property
    def tested(self) -> int:
        return len(self.truth)

    @property
    def searched(self) -> bool:
        return bool(self.source or self.fetched)

    @property
    def compared_arms(self) -> tuple[Arm, ...]:
        """Without a search, the arms are one and the same."""
        return tuple(self.arms) if self.searched else ("baseline",)

    @property
    def used_snippets(self) -> bool:
        return any(arm.snippets for arm in self.arms.values())

    @property
    def all_notes(self) -> list[str]:
        return [*self.notes, *self.leaks.notes()]

    def right(self, arm: Scored) -> Booleans:
        return np.asarray(np.equal(self.arm(arm).predictions, self.truth))

    def accuracy(self, arm: Scored) -> float | None:
        return float(self.right(arm).mean()) if self.tested else None

    def answered(self, arm: Scored) -> float | None:
        """The share of the test documents that did not get "unsure"."""
        unsure = self.arm(arm).unsure
        if unsure is None:
            unsure = 0 if self.multi_label else self.arm(arm).predictions.count(len(self.classes))
        return 1 - unsure / self.tested if self.tested else None

    def marks(self, arm: Scored) -> Marks:
        return Marks.of(
            self.true_answers, self.predicted(arm), self.classes, task_of(self.multi_label)
        )

    def class_scores(self, arm: Scored) -> dict[str, ClassScore]:
        return self.marks(arm).class_scores() if self.tested else {}

    def micro_f1(self, arm: Scored) -> float | None:
        """Only where a text may have several labels."""
        return self.marks(arm).micro_f1 if self.multi_label and self.tested else None

    @property
    def true_answers(self) -> list[str]:
        answers = self.answers
        return [answers[number] for number in self.truth]

    def predicted(self, arm: Scored) -> list[str]:
        answers = self.answers
        return [answers[number] for number in self.arm(arm).predictions]


def document_number(document: Document) -> int:
    """It is the same in every draw and every run."""
    return int(fingerprint(document)[:12], 16)
