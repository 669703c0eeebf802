"""Texts as words and embeddings, and a linear model over both."""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from webst_core.text.arrays import Floats

_LEAST_SPREAD = 0.05  # or two near-copies would blow every other difference up


class Views(NamedTuple):
    """A row for each text. Without an encoder, `embeddings` has no columns."""

    words: sparse.csr_array
    embeddings: Floats

    def rows(self, positions: list[int]) -> "Views":
        return Views(self.words[positions], self.embeddings[positions])

    def spread(self, ddof: int = 0) -> float:
        """The root of the embeddings' total variance."""
        return max(math.sqrt(self.embeddings.var(axis=0, ddof=ddof).sum()), _LEAST_SPREAD)


class Linear(NamedTuple):
    """A row for each class."""

    words: Floats
    embedding: Floats
    bias: Floats

    def scores(self, texts: Views) -> Floats:
        return np.asarray(
            texts.words @ self.words.T + texts.embeddings @ self.embedding.T + self.bias
        )

    def towards(self, other: "Linear", share: float) -> "Linear":
        return Linear(*(old + share * (new - old) for old, new in zip(self, other, strict=True)))
