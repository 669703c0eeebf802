"""Teaching a compact model the full one's scores: knowledge distillation.

It is linear in a text's stems. A stem's weight is its own, plus what its word vector shares with
the stems that were seen. So it knows words that no training text holds, and yet runs no network.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg, sparse

from webst_core.model.task import Task
from webst_core.model.word_scorer import WordScorer
from webst_core.recipes.auto.features import CUT
from webst_core.recipes.auto.tuning import CompactTuning
from webst_core.text.arrays import Floats, Integers, unit_vectors
from webst_core.text.batch import Batch
from webst_core.text.encoders.encoder import Embeddings, Encoder
from webst_core.text.polarity import NEGATED
from webst_core.text.stems import commonest_words, words_by_stem

MOST_TEXTS = 4000  # in one fit, whose time grows with the cube of this
_MOST_WEIGHTS = 900_000  # in each of two scorers, which keeps the file under 5 MB
_MOST_STEMS = 60_000
_STEP = 1 / 32  # weights are rounded to it, and then pack into under two bytes each


class Targets(NamedTuple):
    """The teacher's scores, as the offsets that are learned and a bias that every text gets."""

    offsets: Floats
    bias: Floats

    @classmethod
    def of(cls, scores: Floats, bias: Floats, task: Task) -> Self:
        return cls(task.deciding_part(scores - bias), bias)


class WordVectors:
    """Unit vectors for stems, measured from the mean of the language's common words."""

    def __init__(self, language: str, classes: int, encoder: Encoder, common_words: int) -> None:
        self.language, self._encoder = language, encoder
        self.most_stems = min(_MOST_STEMS, _MOST_WEIGHTS // classes)
        common = words_by_stem(commonest_words(language, common_words), language)
        self.common = list(common)[: self.most_stems]
        vectors = encoder.word_vectors([common[stem] for stem in self.common])
        self._centre = vectors.sum(axis=0) / max(1, len(vectors))
        self._of_common = unit_vectors(vectors - self._centre)

    def with_those_of(self, batches: Sequence[Batch]) -> tuple[list[str], Embeddings]:
        """The common stems, followed by the texts' others, and a vector for each."""
        stems = {stem for each in batches for stem in each.stems(self.language, cut=CUT).columns}
        seen = sorted(stems.difference(self.common))
        written = [word for batch in batches for word in batch.terms(self.language).columns]
        words = words_by_stem(written, self.language)
        vectors = self._encoder.word_vectors([words.get(stem, stem) for stem in seen])
        vectors = unit_vectors(vectors - self._centre)
        vectors[[stem.startswith(NEGATED) for stem in seen]] = 0  # it is not the word's meaning
        return [*self.common, *seen], np.vstack([self._of_common, vectors])


class Student:
    """It can learn from any of the batches' rows, which are numbered straight through."""

    def __init__(self, words: WordVectors, batches: Sequence[Batch], tuning: CompactTuning) -> None:
        self._words, self._tuning = words, tuning
        self._stems, self._vectors = words.with_those_of(batches)
        stems = (batch.stems(words.language, cut=CUT).over(self._stems) for batch in batches)
        self._texts = sparse.vstack(list(stems), "csr", np.float32)
        self._meanings = self._texts @ self._vectors

    def fit(self, rows: Integers, targets: Targets) -> list[WordScorer]:
        """Kernel ridge regression."""
        texts, meanings, own = self._texts[rows], self._meanings[rows], self._tuning.stem_weight**2
        kernel = own * (texts @ texts.T).toarray() + meanings @ meanings.T
        kernel[np.diag_indices_from(kernel)] += self._tuning.ridge
        factor = linalg.cho_factor(kernel, overwrite_a=True, check_finite=False)
        duals = linalg.cho_solve(factor, targets.offsets.astype(np.float32), check_finite=False)
        weights = (own * (texts.T @ duals) + self._vectors @ (meanings.T @ duals)).astype(float)
        weights = np.round(self._tuning.sharpness * weights / _STEP) * _STEP + 0.0  # and never -0

        common = np.arange(len(self._words.common))
        seen = np.setdiff1d(texts.indices, common)
        strongest = np.argsort(-np.abs(weights[seen]).max(axis=1), kind="stable")
        seen = np.sort(seen[strongest[: self._words.most_stems]])
        return [
            self._scorer(seen, weights, np.zeros_like(targets.bias), is_common=False),
            self._scorer(common, weights, targets.bias, is_common=True),
        ]

    def _scorer(
        self, stems: Integers, weights: Floats, bias: Floats, is_common: bool
    ) -> WordScorer:
        return WordScorer(
            language=self._words.language,
            vocabulary=tuple(self._stems[at] for at in stems.tolist()),
            cut=CUT,
            weighting="weighted_stems",
            weights=weights[stems],
            bias=bias,
            is_common=is_common,
        )
