"""Scores that are linear in a text's embedding."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np

from webst_core.errors import InputError
from webst_core.events import Emit, ignore
from webst_core.model.scorer import Scorer, Shape
from webst_core.text.arrays import Booleans, Floats, unit_vectors
from webst_core.text.batch import Batch
from webst_core.text.encoders.encoder import TWO_LAYERS, Embeddings, Encoder, Pooling
from webst_core.text.encoders.opening import open_encoder
from webst_core.text.language_codes import LanguageCode
from webst_core.text.ngrams import Cut

_ON_TOPIC = 8  # how much being on topic raises a passage's weight
_SAME_ENCODER = 0.98  # the least cosine between two signatures


class Scope(NamedTuple):
    """A text fits a class if, seen from the centre, its cosine with the class reaches the least."""

    centre: Floats
    directions: Floats  # dimensions × classes
    least: Floats


class EmbeddingScorer(Scorer):
    kind: ClassVar[str] = "embedding"

    language: LanguageCode
    cut: Cut  # of the words that count as evidence
    encoder: str
    pooling: Pooling
    signature: Floats
    weights: Floats  # dimensions × classes
    passage_bias: Floats  # only for judging which passages are clear
    topic_direction: Floats  # from everyday texts towards the user's
    # In formats 2 to 4, a text is off-topic if its product with that direction is below this.
    off_topic_below: float | None = None
    scope_centre: Floats | None = None
    scope_directions: Floats | None = None
    scope_least: Floats | None = None

    def with_scope(self, scope: Scope) -> Self:
        return self.changed(**{f"scope_{name}": each for name, each in scope._asdict().items()})

    def scores(self, texts: Batch) -> Floats:
        return np.asarray(self._embeddings(texts) @ self.weights)

    def has_evidence(self, texts: Batch) -> Booleans:
        """An encoder makes something of any string, so the word must be a real one."""
        return texts.has_real_word(self.language, self.cut, self.reads_other_languages())

    def reads_other_languages(self) -> bool:
        return not self.open().english_only

    def misfit(self, texts: Batch) -> Floats:
        if self.scope_centre is not None and self.scope_directions is not None:
            last_layer = unit_vectors(self._embeddings(texts)[:, : len(self.scope_centre)])
            cosines = unit_vectors(last_layer - self.scope_centre) @ self.scope_directions
            return np.asarray((self.scope_least - cosines).min(axis=1))
        if self.off_topic_below is None:
            return super().misfit(texts)
        return np.asarray(self.off_topic_below - self._embeddings(texts) @ self.topic_direction)

    def keeping_only_terms_of(self, texts: Sequence[Batch]) -> Self:
        return self

    def shapes(self, classes: int) -> dict[str, Shape]:
        dimensions = self.signature.size
        shapes: dict[str, Shape] = {
            "signature": (dimensions,),
            "weights": (dimensions, classes),
            "passage_bias": (classes,),
            "topic_direction": (dimensions,),
        }
        if self.scope_centre is not None:
            layer = dimensions // 2 if self.pooling == TWO_LAYERS else dimensions
            shapes["scope_centre"], shapes["scope_least"] = (layer,), (classes,)
            shapes["scope_directions"] = (layer, classes)
        return shapes

    def open(self, emit: Emit = ignore) -> Encoder:
        encoder = open_encoder(self.encoder, emit, self.pooling)
        found = encoder.signature
        if found.shape != self.signature.shape or found @ self.signature < _SAME_ENCODER:
            raise InputError(f"{encoder.name} is not the encoder that this model was trained with.")
        return encoder

    def _embeddings(self, texts: Batch) -> Embeddings:
        """A long text's passages count by how clearly each points to one class, and by how much
        more it resembles the user's texts than everyday talk."""
        passages = texts.passages(self.open())
        if passages.are_whole_texts:
            return passages.vectors
        scores = passages.vectors @ self.weights + self.passage_bias
        leads = scores.max(axis=1) - scores.mean(axis=1)
        direction = self.topic_direction
        on_topic = passages.vectors @ direction / (direction @ direction + 1e-3)
        return passages.pooled((leads + 1e-3) * np.exp(_ON_TOPIC * on_topic))
