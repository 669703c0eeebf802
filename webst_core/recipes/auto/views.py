"""Texts as words and embeddings, and a linear model over both."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from webst_core.text.arrays import Booleans, Floats, Integers

_LEAST_SPREAD = 0.05  # or two near-copies would blow every other difference up


@dataclass(frozen=True)
class Views:
    """A row for each text. Without an encoder, `embeddings` has no columns."""

    words: sparse.csr_array
    embeddings: Floats

    def __len__(self) -> int:
        return len(self.embeddings)

    def rows(self, positions: list[int] | Integers) -> "Views":
        return Views(self.words[positions], self.embeddings[positions])

    def sums(self, weights: Floats) -> Floats:
        """Of the embeddings, with a row for each column of `weights`."""
        return np.asarray(weights.T.astype(np.float32) @ self._single, np.float64)

    def along(self, directions: Floats) -> Floats:
        """The embeddings' products with each row of `directions`."""
        return np.asarray((directions.astype(np.float32) @ self._single.T).T, np.float64)

    @cached_property
    def _single(self) -> NDArray[np.float32]:
        """As exact as the encoder gave them. Half the bytes make a product twice as quick."""
        return self.embeddings.astype(np.float32)

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self.embeddings.sum(axis=0) / max(1, len(self)))

    @cached_property
    def squares(self) -> float:
        """The sum of the embeddings' squared distances from their mean."""
        return float(((self.embeddings - self.mean) ** 2).sum())

    @cached_property
    def products(self) -> Floats:
        """The sum of the embeddings' outer products. It is costly, and every fold needs it."""
        return self.embeddings.T @ self.embeddings


@dataclass(frozen=True)
class Lessons:
    """All that the user gave to learn from."""

    examples: Views
    members: Floats  # examples × classes: 1 where the one is of the other
    names: Views
    named: Booleans  # for each class, whether its name says anything
    own: Views
    # Of the embeddings of texts like these, for where the examples are too few to show them.
    usual_mean: Floats
    usual_variance: float

    def with_examples(self, rows: Integers) -> "Lessons":
        return replace(self, examples=self.examples.rows(rows), members=self.members[rows])

    @property
    def classes(self) -> int:
        return len(self.named)

    @property
    def has_embeddings(self) -> bool:
        return self.names.embeddings.size > 0

    @cached_property
    def labels(self) -> Integers:
        """Where each example has one class."""
        return np.asarray(self.members.argmax(axis=1))

    @cached_property
    def sizes(self) -> Floats:
        return np.asarray(self.members.sum(axis=0))

    @cached_property
    def name_offsets(self) -> Floats:
        """From the names' mean. Zero for a class whose name says nothing."""
        names = self.names.embeddings
        mean = names[self.named].sum(axis=0) / max(1, self.named.sum())
        return np.where(self.named[:, None], names - mean, 0.0)

    @cached_property
    def spread(self) -> float:
        """The root of the embeddings' total variance. The usual one counts as two examples."""
        variance = (self.examples.squares + 2 * self.usual_variance) / (
            max(1, len(self.labels)) + 1
        )
        return max(math.sqrt(variance), _LEAST_SPREAD)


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
        return weighted_sum([self, other], [1 - share, share])

    def plus(self, bias: Floats) -> "Linear":
        return self._replace(bias=self.bias + bias)


def weighted_sum(models: Iterable[Linear], weights: Iterable[float]) -> Linear:
    scaled = [
        [weight * each for each in model] for model, weight in zip(models, weights, strict=True)
    ]
    return Linear(*(np.sum(arrays, axis=0) for arrays in zip(*scaled, strict=True)))
