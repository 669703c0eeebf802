"""The default learner: each class is a prototype in two views, its words and its embedding.

A prototype is a weighted sum of the class's examples, its name, the user's own texts that resemble
it, and its snippets. Every weight below is counted in examples.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from webst_core.learning.guard import judge_own_texts
from webst_core.text.arrays import Floats, Integers


class Weight(NamedTuple):
    words: float
    embedding: float


NAME = Weight(5, 4)
ALL_SNIPPETS = Weight(15, 3)  # of one class together, however many there are
ALL_OWN_TEXTS = Weight(10, 8)
HALF_WEIGHT_AT = 5  # snippets or own texts in a class
OWN_ROUNDS = 3
OWN_HALF_TRUSTED_AT = 2  # examples a class, when there is no second view to check them by
EXAMPLE_WHITENING, OWN_WHITENING = 0.3, 0.05  # what one text adds to the within-class scatter
HALF_BELIEVED_AT = 4  # examples
WITHIN_CLASS = 0.8  # the share of the embeddings' variance that lies within a class
NAME_REACH = 0.2  # how far apart classes lie, as a share of how far apart their names do
NAME_FIT = (0.65, 0.85)  # names count not at all, and in full, at these fits to the examples


class Views(NamedTuple):
    """A row for each text. Without an encoder, `embeddings` has no columns."""

    words: sparse.csr_array
    embeddings: Floats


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


class Prototypes:
    def __init__(
        self,
        examples: Views,
        labels: Integers,
        names: Views,
        named: NDArray[np.bool_],
        own: Views,
        word_weight: float,
    ) -> None:
        self._own, self._word_weight, self._classes = own, word_weight, len(named)
        members = self.one_hot(labels)
        sizes = members.sum(axis=0)
        # Each class's say in what an average text looks like, and each example's part in that.
        say = sizes / (sizes + HALF_BELIEVED_AT)
        say /= say.sum()
        part = say[labels] / sizes[labels]
        mean_name = names.embeddings[named].sum(axis=0) / max(1, named.sum())
        name_offsets = (names.embeddings - mean_name) * named[:, None]
        self._centre = part @ examples.embeddings
        if not sizes.all():  # the names say which way the classes without examples lie
            self._centre = self._centre - NAME_REACH * say @ name_offsets
        variance = examples.embeddings.var(axis=0, ddof=min(1, len(labels) - 1)).sum()
        self._spread = max(math.sqrt(variance), 0.05)
        centred = (examples.embeddings - self._centre) / self._spread
        # The centre holds each class's own noise, which would count against the small classes.
        self._correction = WITHIN_CLASS * (say - sizes * (part @ part)) * bool(centred.size)
        # The other classes' words show what any text would score.
        others = (1 - members) * part[:, None]
        others /= np.maximum(others.sum(axis=0), 1e-12)
        count = len(labels) * (1 - 1 / self._classes)
        self._background = count / (count + HALF_BELIEVED_AT) * (others.T @ examples.words)

        name_directions = _unit(name_offsets)
        fit = _name_trust(centred @ name_directions.T, labels, named) if centred.size else 1.0
        name_trust = np.where(sizes > 0, fit, 1)[:, None]
        class_sums = members.T @ centred
        self._words = members.T @ examples.words + NAME.words * name_trust * names.words.toarray()
        self._embedding = class_sums + NAME.embedding * name_trust * name_directions
        residuals = centred - class_sums[labels] / sizes[labels, None]
        self._scatter = EXAMPLE_WHITENING * residuals.T @ residuals
        self.own_trust = self._judge_own_texts(sizes.mean()) if len(own.embeddings) else 0.0

    def _judge_own_texts(self, class_size: float) -> float:
        if not self._own.embeddings.size:
            return class_size / (class_size + OWN_HALF_TRUSTED_AT)
        model = self._solve(self._words, self._embedding, self._scatter)
        return judge_own_texts(
            self._own.words @ model.words.T, self._own.embeddings @ model.embedding.T
        )

    def one_hot(self, labels: Integers) -> Floats:
        """A label of -1 gives a row of zeros."""
        return np.equal.outer(labels, np.arange(self._classes)).astype(float)

    def without_snippets(self) -> Linear:
        return self._learn(self._words, self._embedding)

    def with_snippets(self, snippets: Views, labels: Integers, trust: Floats) -> Linear:
        words, embedding, _ = self._evidence(snippets, labels, ALL_SNIPPETS, trust)
        return self._learn(self._words + words, self._embedding + embedding)

    def _learn(self, words: Floats, embedding: Floats) -> Linear:
        """Solve, then label the user's own texts and solve again with them, a few times."""
        first = model = self._solve(words, embedding, self._scatter)
        for _ in range(OWN_ROUNDS if self.own_trust else 0):
            guesses = model.scores(self._own).argmax(axis=1)
            more_words, more_embedding, means = self._evidence(self._own, guesses, ALL_OWN_TEXTS, 1)
            residuals = (self._own.embeddings - means[guesses]) / self._spread
            scatter = self._scatter + OWN_WHITENING * residuals.T @ residuals
            model = self._solve(words + more_words, embedding + more_embedding, scatter)
        return first.towards(model, self.own_trust)

    def _evidence(
        self, texts: Views, labels: Integers, weight: Weight, trust: Floats | float
    ) -> tuple[Floats, Floats, Floats]:
        """What a group of texts adds to each class in each view, and its mean in each class."""
        members = self.one_hot(labels)
        shares = members * trust / (members.sum(axis=0) + HALF_WEIGHT_AT)
        amounts = shares.sum(axis=0)
        means = shares.T @ texts.embeddings / np.maximum(amounts, 1e-12)[:, None]
        # Less the group's own centre, so that "reads like an encyclopedia" teaches nothing.
        centre = amounts @ means / max(amounts.sum(), 1e-12)
        offsets = amounts[:, None] * (means - centre) / self._spread
        return weight.words * (shares.T @ texts.words), weight.embedding * offsets, means

    def _solve(self, words: Floats, embedding: Floats, scatter: Floats) -> Linear:
        word_weights = self._word_weight * _unit(np.sqrt(words))  # the root lets rare words count
        # Whitening: directions in which one class's texts differ among themselves count less.
        directions = np.linalg.solve(np.eye(len(scatter)) + scatter, embedding.T).T
        lengths = np.sqrt(np.maximum((directions * embedding).sum(axis=1), 1e-2))
        weights = directions / lengths[:, None] / self._spread
        bias = self._correction / lengths - weights @ self._centre
        return Linear(word_weights, weights, bias - (word_weights * self._background).sum(axis=1))


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))


def _name_trust(similarity: Floats, labels: Integers, named: NDArray[np.bool_]) -> float:
    """From 0 to 1, by how often an example is nearer its own class's name than another's."""
    rows = np.flatnonzero(named[labels])
    if len(rows) < 2 or named.sum() < 2:
        return 1.0
    wins = similarity[rows, labels[rows], None] > similarity[rows][:, named]
    return float(np.interp(wins.sum(axis=1).mean() / (named.sum() - 1), NAME_FIT, (0, 1)))
