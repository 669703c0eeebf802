"""Scores from a vote, in which each pair of classes has a linear classifier of its own."""

import math
from typing import ClassVar

import numpy as np

from webst_core.model.scorer import Shape
from webst_core.model.word_scorer import WordScorer
from webst_core.text.arrays import Floats
from webst_core.text.batch import Batch

_NO_VOTE = 1e-9  # its logarithm is finite


class VoteScorer(WordScorer):
    """The arrays have a column for each pair: (0, 1), (0, 2), … (1, 2), and so on.

    A margin below zero is a vote for the second of the pair. A class's probability is its share of
    the votes.
    """

    kind: ClassVar[str] = "votes"

    def scores(self, texts: Batch) -> Floats:
        features, classes = self.features(texts), self._classes
        votes, start = np.zeros((len(texts), classes)), 0
        # One class at a time, since all pairs of many classes would not fit in memory.
        for first in range(classes - 1):
            pairs = slice(start, start + classes - first - 1)
            wins = features @ self.weights[:, pairs] + self.bias[pairs] >= 0
            votes[:, first] += wins.sum(axis=1)
            votes[:, first + 1 :] += ~wins
            start = pairs.stop
        return np.asarray(np.log(np.maximum(votes, _NO_VOTE)))

    def leanings(self, texts: Batch) -> Floats:
        """The sum of each class's margins."""
        firsts, seconds = np.triu_indices(self._classes, 1)
        signs = np.eye(self._classes)[firsts] - np.eye(self._classes)[seconds]
        return np.asarray(super().scores(texts) @ signs)

    def shapes(self, classes: int) -> dict[str, Shape]:
        return super().shapes(math.comb(classes, 2))

    @property
    def _classes(self) -> int:
        return math.isqrt(2 * len(self.bias)) + 1
