"""A trained classifier: a vocabulary and the arrays of a linear model."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from webst_core.errors import InputError
from webst_core.records import Record
from webst_core.text.batch import Batch

Floats = NDArray[np.float64]
Scaling = Literal["counts", "unit_length"]


class Description(Record):
    """All of a model but its arrays."""

    recipe: str
    learner: str
    language: str
    classes: tuple[str, ...]
    vocabulary: tuple[str, ...]
    scaling: Scaling


@dataclass(frozen=True, eq=False)
class Model:
    description: Description
    weights: Floats  # words × classes
    bias: Floats

    @property
    def classes_(self) -> NDArray[Any]:
        return np.array(self.description.classes, dtype=object)

    def predict(self, texts: Iterable[str]) -> NDArray[Any]:
        """The most probable class of each text."""
        return np.asarray(self.classes_[self.scores(as_batch(texts)).argmax(axis=1)])

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """A row for each text and a column for each of `classes_`."""
        return self.probabilities(as_batch(texts))

    def probabilities(self, batch: Batch) -> Floats:
        scores = self.scores(batch)
        return np.asarray(softmax(scores, axis=1)) if len(batch) else scores

    def scores(self, batch: Batch) -> Floats:
        features = scale(batch.counts(self.description.vocabulary), self.description.scaling)
        return np.asarray(features @ self.weights + self.bias)

    def has_evidence(self, batch: Batch) -> NDArray[np.bool_]:
        return np.asarray(batch.counts(self.description.vocabulary).sum(axis=1) > 0)


def scale(counts: sparse.csr_array, scaling: Scaling) -> sparse.csr_array:
    if scaling == "counts":
        return counts
    lengths = np.sqrt(counts.power(2).sum(axis=1))
    return counts.multiply(1 / np.where(lengths > 0, lengths, 1)[:, None]).tocsr()


def as_batch(texts: Iterable[str]) -> Batch:
    if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
        raise InputError("Pass a list or a single column of texts.")
    batch = Batch(texts)
    for position, text in enumerate(batch.texts):
        if not isinstance(text, str):
            raise InputError(f"Item {position} is {text!r}, not a text.")
    return batch
