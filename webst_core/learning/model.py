"""A trained classifier: linear in a text's words and, if it has an encoder, its embedding."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from webst_core.errors import InputError
from webst_core.records import Record
from webst_core.text.batch import Batch
from webst_core.text.encoders.encoder import Encoder, open_encoder
from webst_core.text.matrix import root_shares, unit_rows
from webst_core.text.ngrams import Cut

Floats = NDArray[np.float64]
Features = Literal["counts", "unit_counts", "weighted_stems", "root_shares"]

_SAME_ENCODER = 0.98  # the least cosine between two signatures


class Description(Record):
    """All of a model but its arrays."""

    recipe: str
    learner: str
    language: str
    classes: tuple[str, ...]
    vocabulary: tuple[str, ...]
    features: Features
    cut: Cut = "words"
    encoder: str | None = None


@dataclass(frozen=True, eq=False)
class Model:
    description: Description
    weights: Floats  # vocabulary × classes
    bias: Floats
    embedding_weights: Floats = field(default_factory=lambda: np.zeros(0))  # dimensions × classes
    encoder_signature: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def classes_(self) -> NDArray[Any]:
        return np.array(self.description.classes, dtype=object)

    def predict(self, texts: Iterable[str]) -> NDArray[Any]:
        """The most probable class of each text."""
        return self.labels(as_batch(texts))

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """A row for each text and a column for each of `classes_`."""
        return self.probabilities(as_batch(texts))

    def labels(self, batch: Batch) -> NDArray[Any]:
        return np.asarray(self.classes_[self.scores(batch).argmax(axis=1)])

    def probabilities(self, batch: Batch) -> Floats:
        scores = self.scores(batch)
        return np.asarray(softmax(scores, axis=1)) if len(batch) else scores

    def scores(self, batch: Batch) -> Floats:
        scores = word_features(batch, self.description) @ self.weights + self.bias
        if encoder := self._encoder():
            scores += batch.embeddings(encoder) @ self.embedding_weights
        return np.asarray(scores)

    def has_evidence(self, batch: Batch) -> NDArray[np.bool_]:
        """An encoder can read any word; without one, only the vocabulary counts."""
        known = (
            batch.counts.values
            if self.description.encoder
            else word_features(batch, self.description)
        )
        return np.asarray(known.sum(axis=1) > 0)

    def _encoder(self) -> Encoder | None:
        if self.description.encoder is None:
            return None
        encoder = open_encoder(self.description.encoder)
        signature = encoder.signature
        if (
            signature.shape != self.encoder_signature.shape
            or signature @ self.encoder_signature < _SAME_ENCODER
        ):
            raise InputError(f"{encoder.name} is not the encoder that this model was trained with.")
        return encoder


def word_features(batch: Batch, description: Description) -> sparse.csr_array:
    if description.features == "weighted_stems":
        return batch.stems(description.language).over(description.vocabulary)
    if description.features == "root_shares":
        return root_shares(batch.terms(description.cut)).over(description.vocabulary)
    counts = batch.terms(description.cut).over(description.vocabulary)
    return counts if description.features == "counts" else unit_rows(counts)


def as_batch(texts: Iterable[str]) -> Batch:
    if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
        raise InputError("Pass a list or a single column of texts.")
    batch = Batch(texts)
    for position, text in enumerate(batch.texts):
        if not isinstance(text, str):
            raise InputError(f"Item {position} is {text!r}, not a text.")
    return batch
