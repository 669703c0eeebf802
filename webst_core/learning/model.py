"""A trained classifier: linear in a text's words and, if it has an encoder, its embedding."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy import sparse
from scipy.special import softmax

from webst_core.errors import InputError
from webst_core.learning.card import Card
from webst_core.learning.decision import ANSWER_COLUMNS, Prediction
from webst_core.records import Record
from webst_core.text.batch import Batch
from webst_core.text.cells import cell_text, plain_cell
from webst_core.text.encoders.encoder import Embeddings, Encoder
from webst_core.text.encoders.opening import open_encoder
from webst_core.text.matrix import TermMatrix, root_shares, unit_rows
from webst_core.text.ngrams import Cut
from webst_core.text.reader import Reader
from webst_core.text.stems import real_words
from webst_core.text.tokens import stop_words

if TYPE_CHECKING:
    import pandas as pd

Floats = NDArray[np.float64]
Features = Literal["counts", "unit_counts", "weighted_stems", "stems_and_runs", "root_shares"]

_ON_TOPIC = 8  # how much being on topic raises a passage's weight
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
    reader: Reader | None = None  # formats 1 and 2 read a text as it is, and embed its opening
    encoder: str | None = None
    off_topic_below: float | None = None  # for an embedding's product with `topic_direction`
    threshold: float = Field(0, ge=0, le=1)  # the least confidence for an answer


@dataclass(frozen=True, eq=False)
class Model:
    description: Description
    weights: Floats  # vocabulary × classes
    bias: Floats
    embedding_weights: Floats = field(default_factory=lambda: np.zeros(0))  # dimensions × classes
    encoder_signature: Floats = field(default_factory=lambda: np.zeros(0))
    topic_direction: Floats = field(default_factory=lambda: np.zeros(0))
    card: Card | None = None

    @property
    def classes_(self) -> NDArray[Any]:
        return np.array(self.description.classes, dtype=object)

    def predict(self, texts: Iterable[str]) -> NDArray[Any]:
        """The most probable class of each text."""
        return self.labels(as_batch(texts))

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """A row for each text and a column for each of `classes_`."""
        return self.probabilities(as_batch(texts))

    def classify(self, texts: Iterable[object]) -> "pd.DataFrame":
        """The columns that `webst predict` adds: a class or "unsure", and the confidence."""
        import pandas as pd  # slow to import, and the command does without

        cells = ("" if cell is pd.NA else cell for cell in _column(texts))
        classes, threshold = self.description.classes, self.description.threshold
        predictions = self.predictions(Batch(cell_text(plain_cell(cell)) for cell in cells))
        return pd.DataFrame(
            [prediction.answer(classes, threshold) for prediction in predictions],
            index=texts.index if isinstance(texts, pd.Series | pd.DataFrame) else None,
            columns=list(ANSWER_COLUMNS),
        )

    def with_threshold(self, threshold: float) -> "Model":
        """A copy that calls less confident texts unsure and, above zero, off-topic ones too."""
        return replace(self, description=self.description.changed(threshold=threshold))

    def predictions(self, batch: Batch) -> list[Prediction]:
        chances = self.probabilities(batch)
        confidences = chances.max(axis=1).round(4) * self.has_evidence(batch)
        labels, off_topic = self.classes_[chances.argmax(axis=1)], self.is_off_topic(batch)
        return list(map(Prediction, labels, confidences.tolist(), off_topic.tolist()))

    def labels(self, batch: Batch) -> NDArray[Any]:
        return np.asarray(self.classes_[self.scores(batch).argmax(axis=1)])

    def probabilities(self, batch: Batch) -> Floats:
        scores = self.scores(batch)
        return np.asarray(softmax(scores, axis=1)) if len(batch) else scores

    def scores(self, batch: Batch) -> Floats:
        batch = self.read(batch)
        scores = word_features(batch, self.description) @ self.weights + self.bias
        if encoder := self.encoder():
            scores += self._embeddings(batch, encoder) @ self.embedding_weights
        return np.asarray(scores)

    def read(self, batch: Batch) -> Batch:
        return batch.read_by(self.description.reader)

    def _embeddings(self, batch: Batch, encoder: Encoder) -> Embeddings:
        """A long text's passages count by how clearly each points to one class, and by how much
        more it resembles the user's texts than everyday talk."""
        passages = batch.passages(encoder)
        if passages.are_whole_texts:
            return passages.vectors
        scores = passages.vectors @ self.embedding_weights + self.bias
        leads = scores.max(axis=1) - scores.mean(axis=1)
        direction = self.topic_direction
        on_topic = passages.vectors @ direction / (direction @ direction + 1e-3)
        return passages.pooled((leads + 1e-3) * np.exp(_ON_TOPIC * on_topic))

    def has_evidence(self, batch: Batch) -> NDArray[np.bool_]:
        """Whether a text has a telling word that the vocabulary or the encoder knows."""
        batch = self.read(batch)
        known = np.diff(word_features(batch, self.description).indptr) > 0
        if self.description.features in ("weighted_stems", "stems_and_runs"):
            language, encoder = self.description.language, self.encoder()
            counts, common = batch.terms(language, self.description.cut), stop_words(language)
            if encoder:
                words = real_words(list(counts.columns), language, not encoder.english_only)
                known |= np.diff(counts.over(words).indptr) > 0
            known &= counts.values.sum(axis=1) > counts.over(list(common)).sum(axis=1)
        return np.asarray(known)

    def is_off_topic(self, batch: Batch) -> NDArray[np.bool_]:
        """Only an encoder can tell. Without one, such texts just get a low confidence."""
        least, encoder = self.description.off_topic_below, self.encoder()
        if least is None or encoder is None:
            return np.zeros(len(batch), bool)
        return np.asarray(
            self._embeddings(self.read(batch), encoder) @ self.topic_direction < least
        )

    def encoder(self) -> Encoder | None:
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


def term_matrix(batch: Batch, description: Description) -> TermMatrix:
    """Every term that such a model could know of these texts."""
    if description.features in ("weighted_stems", "stems_and_runs"):
        return batch.stems(
            description.language, description.features == "stems_and_runs", description.cut
        )
    return batch.terms(description.language, description.cut)


def word_features(batch: Batch, description: Description) -> sparse.csr_array:
    terms = term_matrix(batch, description)
    if description.features == "root_shares":
        terms = root_shares(terms)
    known = terms.over(description.vocabulary)
    return unit_rows(known) if description.features == "unit_counts" else known


def _column(texts: Iterable[Any]) -> Iterable[Any]:
    if getattr(texts, "shape", ())[1:] == (1,):  # a table of one column
        return np.asarray(texts)[:, 0]
    if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
        raise InputError("Pass a list or a single column of texts.")
    return texts


def as_batch(texts: Iterable[str]) -> Batch:
    batch = Batch(_column(texts))
    for position, text in enumerate(batch.texts):
        if not isinstance(text, str):
            raise InputError(f"Item {position} is {text!r}, not a text.")
    return batch
