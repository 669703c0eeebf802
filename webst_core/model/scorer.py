"""What a model is made of. It adds up the scores of one or more of these."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from pydantic import ConfigDict, Field, field_validator

from webst_core.records import Record
from webst_core.text.arrays import Booleans, Floats
from webst_core.text.batch import Batch
from webst_core.text.parts import Part

Shape = tuple[int, ...]


class Scorer(Record):
    """Its fields are all that is saved: each array as a file, and the rest as JSON."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    kind: ClassVar[str]  # its name in a model's file

    reads: Part = "whole"
    share: float = Field(1, ge=0, le=100)  # of its scores in the model's

    @field_validator("*")
    @classmethod
    def _laid_out_as_when_loaded(cls, value: object) -> object:
        """Or sums would differ in their last digits once it has been saved."""
        return np.ascontiguousarray(value) if isinstance(value, np.ndarray) else value

    @abstractmethod
    def scores(self, texts: Batch) -> Floats:
        """A row for each text and a column for each class. Their softmax is the probability."""

    @abstractmethod
    def shapes(self, classes: int) -> dict[str, Shape]:
        """What each of its arrays must be, for a file to be accepted."""

    @abstractmethod
    def keeping_only_terms_of(self, texts: Sequence[Batch]) -> Self:
        """A copy that holds nothing from the training texts that is not also in these."""

    def leanings(self, texts: Batch) -> Floats:
        """Like `scores`, but moving with every word, for explanations."""
        return self.scores(texts)

    def scores_after(self, so_far: Floats, texts: Batch) -> Floats:
        """For a costly scorer, which looks only at the classes that the earlier ones favour."""
        return self.scores(texts)

    def reads_other_languages(self) -> bool:
        return False

    def has_evidence(self, texts: Batch) -> Booleans:
        """Whether there is anything to go on in each text."""
        return np.ones(len(texts), bool)

    def misfit(self, texts: Batch) -> Floats:
        """How far each text falls short of fitting any class. Above zero, it is off-topic."""
        return np.full(len(texts), -np.inf)

    @property
    def arrays(self) -> dict[str, Floats]:
        return {name: value for name, value in self if isinstance(value, np.ndarray)}
