"""Scores that are linear in a text's terms."""

from collections.abc import Sequence
from itertools import compress
from typing import ClassVar, Literal, Self

import numpy as np
from scipy import sparse

from webst_core.model.scorer import Scorer, Shape
from webst_core.text.arrays import Booleans, Floats
from webst_core.text.batch import Batch
from webst_core.text.language_codes import LanguageCode
from webst_core.text.matrix import TermMatrix, root_shares, unit_rows
from webst_core.text.ngrams import Cut

Weighting = Literal[
    "counts", "unit_counts", "presence", "weighted_stems", "stems_and_runs", "root_shares"
]


class WordScorer(Scorer):
    kind: ClassVar[str] = "words"

    language: LanguageCode
    vocabulary: tuple[str, ...]
    cut: Cut
    weighting: Weighting
    weights: Floats  # vocabulary × classes
    bias: Floats
    is_common: bool = False  # its vocabulary is the language's, and owes nothing to the texts

    def scores(self, texts: Batch) -> Floats:
        return np.asarray(self.features(texts) @ self.weights + self.bias)

    def features(self, texts: Batch) -> sparse.csr_array:
        terms = self._all_terms(texts)
        if self.weighting == "root_shares":
            terms = root_shares(terms)
        return weighted(terms.over(self.vocabulary), self.weighting)

    def has_evidence(self, texts: Batch) -> Booleans:
        return np.asarray(np.diff(self.features(texts).indptr) > 0)

    def keeping_only_terms_of(self, texts: Sequence[Batch]) -> Self:
        if self.is_common:
            return self
        allowed = set[str]().union(*(self._all_terms(batch).columns for batch in texts))
        kept = [term in allowed for term in self.vocabulary]
        if all(kept):
            return self
        return self.changed(
            vocabulary=tuple(compress(self.vocabulary, kept)), weights=self.weights[kept]
        )

    def shapes(self, classes: int) -> dict[str, Shape]:
        return {"weights": (len(self.vocabulary), classes), "bias": (classes,)}

    @property
    def _reads_stems(self) -> bool:
        return self.weighting in ("weighted_stems", "stems_and_runs")

    def _all_terms(self, texts: Batch) -> TermMatrix:
        if self._reads_stems:
            return texts.stems(self.language, self.weighting == "stems_and_runs", self.cut)
        return texts.terms(self.language, self.cut)


def weighted(counts: sparse.csr_array, weighting: Weighting) -> sparse.csr_array:
    """The step that comes after a text has been cut down to the vocabulary."""
    if weighting == "presence":
        return counts.sign()
    return unit_rows(counts) if weighting == "unit_counts" else counts
