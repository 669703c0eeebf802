"""One label a text, or several: how labels are written, and how scores become an answer."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import compress
from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy.special import expit, logit, softmax

from webst_core.label_sets import NO_LABEL, joinable, joined, parted
from webst_core.records import Record
from webst_core.text.arrays import Booleans, Floats, Integers


def decide(scores: Floats) -> Integers:
    """The number of each row's class. Of several that tie, it is the first."""
    return np.asarray(scores.argmax(axis=1))


def unsure_among(classes: Sequence[str]) -> str:
    """The answer for a text that gets no class."""
    return "unsure (no class)" if "unsure" in map(str.casefold, classes) else "unsure"


class Task(Record):
    """A label is one string in either task. Every array is texts × classes."""

    several: ClassVar[bool]

    @abstractmethod
    def classes_in(self, label: str) -> list[str]: ...

    @abstractmethod
    def class_name(self, name: str) -> str:
        """One that can stand in a label."""

    @abstractmethod
    def stratum(self, label: str) -> str:
        """The group within which a text is sampled."""

    @abstractmethod
    def no_answer(self, classes: Sequence[str]) -> str:
        """What "unsure" is scored as."""

    @abstractmethod
    def cell(self, label: str) -> str:
        """As a user's table has it."""

    @abstractmethod
    def chances(self, scores: Floats) -> Floats: ...

    @abstractmethod
    def chosen(self, chances: Floats) -> Booleans: ...

    @abstractmethod
    def chance_of(self, chosen: Booleans, chances: Floats) -> Floats:
        """That exactly the chosen classes are right."""

    @abstractmethod
    def margins(self, scores: Floats) -> Floats:
        """How far each text's scores are from giving another answer."""

    @abstractmethod
    def deciding_part(self, scores: Floats) -> Floats: ...

    def best_answers(self, chances: Floats, classes: Sequence[str]) -> tuple[list[str], Floats]:
        """Each text's label, and the chance that it is right."""
        chosen = self.chosen(chances)
        return self._labels(chosen, classes), self.chance_of(chosen, chances)

    def _labels(self, chosen: Booleans, classes: Sequence[str]) -> list[str]:
        return [joined(compress(classes, row)) for row in chosen.tolist()]


class OneLabel(Task):
    several: ClassVar[bool] = False

    def classes_in(self, label: str) -> list[str]:
        return [label]

    def class_name(self, name: str) -> str:
        return name

    def stratum(self, label: str) -> str:
        return label

    def no_answer(self, classes: Sequence[str]) -> str:
        return unsure_among(classes)

    def cell(self, label: str) -> str:
        return label

    def chances(self, scores: Floats) -> Floats:
        return np.asarray(softmax(scores, axis=1)) if len(scores) else scores

    def chosen(self, chances: Floats) -> Booleans:
        return np.asarray(np.equal.outer(decide(chances), np.arange(chances.shape[1])))

    def chance_of(self, chosen: Booleans, chances: Floats) -> Floats:
        return np.asarray((chances * chosen).sum(axis=1))

    def margins(self, scores: Floats) -> Floats:
        ordered = np.sort(scores, axis=1)
        return np.asarray(ordered[:, -1] - ordered[:, -2])

    def deciding_part(self, scores: Floats) -> Floats:
        """What all the classes share decides nothing."""
        return np.asarray(scores - scores.mean(axis=1, keepdims=True))

    def _labels(self, chosen: Booleans, classes: Sequence[str]) -> list[str]:
        return [classes[number] for number in chosen.argmax(axis=1).tolist()]


class SeveralLabels(Task):
    """Each class has a probability of its own, and a text is given all that reach `least`."""

    several: ClassVar[bool] = True

    least: float = Field(0.5, ge=0, le=1)
    at_least_one: bool = False

    def classes_in(self, label: str) -> list[str]:
        return parted(label)

    def class_name(self, name: str) -> str:
        return joinable(name)

    def stratum(self, label: str) -> str:
        return ""  # a text is in several classes, so all are sampled together

    def no_answer(self, classes: Sequence[str]) -> str:
        return NO_LABEL

    def cell(self, label: str) -> str:
        return "" if label == NO_LABEL else label

    def chances(self, scores: Floats) -> Floats:
        return np.asarray(expit(scores))

    def chosen(self, chances: Floats) -> Booleans:
        chosen = chances >= self.least
        chosen[np.arange(len(chances)), decide(chances)] |= self.at_least_one
        return chosen

    def chance_of(self, chosen: Booleans, chances: Floats) -> Floats:
        chance = np.where(chosen, chances, 1 - chances).prod(axis=1)
        if self.at_least_one:
            chance /= np.maximum(1 - (1 - chances).prod(axis=1), 1e-12)
        return np.asarray(chance.clip(1e-4, 1))

    def margins(self, scores: Floats) -> Floats:
        return np.asarray(np.abs(scores - logit(self.least)).min(axis=1))

    def deciding_part(self, scores: Floats) -> Floats:
        return scores


ONE_LABEL, SEVERAL_LABELS = OneLabel(), SeveralLabels()


def task_of(multi_label: bool) -> Task:
    """From the flag that files, commands and stored data have."""
    return SEVERAL_LABELS if multi_label else ONE_LABEL
