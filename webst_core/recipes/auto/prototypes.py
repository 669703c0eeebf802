"""The default learner: each class is a prototype in two views, its words and its embedding.

A prototype is a weighted sum of the class's examples, its name, the user's own texts that resemble
it, and its snippets.
"""

from typing import NamedTuple

import numpy as np

from webst_core.learning.trainer import one_hot
from webst_core.model.decision import decide
from webst_core.recipes.auto.trust import trust_in_names, trust_in_own_texts
from webst_core.recipes.auto.tuning import Tuning, Weight
from webst_core.recipes.auto.views import Linear, Views
from webst_core.text.arrays import Booleans, Floats, Integers


class _Sums(NamedTuple):
    """What the prototypes are solved from. The first two have a row for each class."""

    words: Floats
    embeddings: Floats  # standardised
    scatter: Floats  # within the classes


class Prototypes:
    def __init__(
        self,
        examples: Views,
        labels: Integers,
        names: Views,
        named: Booleans,
        own: Views,
        word_weight: float,
        tuning: Tuning,
    ) -> None:
        self._own, self._word_weight, self._tuning = own, word_weight, tuning
        self._classes, has_embeddings = len(named), examples.embeddings.size > 0
        members = one_hot(labels, self._classes)
        sizes = members.sum(axis=0)
        prior = _shrunk_prior(sizes, tuning.shrinkage)
        example_weights = prior[labels] / sizes[labels]
        name_offsets = _offsets_from_their_mean(names.embeddings, named)

        # Embeddings are standardised: measured from the centre, in units of their spread.
        self._centre = example_weights @ examples.embeddings
        if not sizes.all():  # the names say which way the classes without examples lie
            self._centre = self._centre - tuning.name_reach * prior @ name_offsets
        self._spread = examples.spread(ddof=min(1, len(labels) - 1))
        standardised = (examples.embeddings - self._centre) / self._spread

        # The centre holds each class's own noise, which would count against the small classes.
        self._noise_bias = np.zeros(self._classes)
        if has_embeddings:
            noise_in_centre = prior - sizes * (example_weights @ example_weights)
            self._noise_bias = tuning.within_class_share * noise_in_centre
        self._background = self._words_of_other_classes(examples, members, example_weights)

        name_directions, fit = _unit(name_offsets), 1.0
        if has_embeddings:
            fit = trust_in_names(standardised @ name_directions.T, labels, named, tuning)
        name_trust = np.where(sizes > 0, fit, 1)[:, None]  # a name may be all that a class has
        class_sums = members.T @ standardised
        residuals = standardised - class_sums[labels] / sizes[labels, None]
        self._sums = _Sums(
            words=members.T @ examples.words
            + tuning.name.words * name_trust * names.words.toarray(),
            embeddings=class_sums + tuning.name.embedding * name_trust * name_directions,
            scatter=tuning.example_scatter * residuals.T @ residuals,
        )
        self.own_trust = self._trust_in_own_texts(sizes.mean())

    def without_snippets(self) -> Linear:
        return self._learn(self._sums)

    def with_snippets(self, snippets: Views, labels: Integers, trust: Floats) -> Linear:
        sums, _ = self._adding(self._sums, snippets, labels, self._tuning.snippets, trust)
        return self._learn(sums)

    def _words_of_other_classes(self, examples: Views, members: Floats, weights: Floats) -> Floats:
        """For each class, their mean, shrunk. It shows what any text would score."""
        others = (1 - members) * weights[:, None]
        others /= np.maximum(others.sum(axis=0), 1e-12)
        count = len(weights) * (1 - 1 / self._classes)
        return np.asarray(count / (count + self._tuning.shrinkage) * (others.T @ examples.words))

    def _trust_in_own_texts(self, class_size: float) -> float:
        if not len(self._own.embeddings):
            return 0.0
        if not self._own.embeddings.size:
            return class_size / (class_size + self._tuning.own_half_trusted_at)
        model = self._solve(self._sums)
        by_words = self._own.words @ model.words.T
        return trust_in_own_texts(by_words, self._own.embeddings @ model.embedding.T, self._tuning)

    def _learn(self, sums: _Sums) -> Linear:
        """Solve, then label the user's own texts and solve again with them, a few times."""
        first = model = self._solve(sums)
        if not self.own_trust:
            return first
        for _ in range(self._tuning.own_rounds):
            guesses = decide(model.scores(self._own))
            with_own, means = self._adding(sums, self._own, guesses, self._tuning.own_texts, 1)
            residuals = (self._own.embeddings - means[guesses]) / self._spread
            scatter = sums.scatter + self._tuning.own_text_scatter * residuals.T @ residuals
            model = self._solve(with_own._replace(scatter=scatter))
        return first.towards(model, self.own_trust)

    def _adding(
        self, sums: _Sums, texts: Views, labels: Integers, weight: Weight, trust: Floats | float
    ) -> tuple[_Sums, Floats]:
        """The sums with a group of texts added, and the group's mean embedding in each class."""
        members = one_hot(labels, self._classes)
        shares = members * trust / (members.sum(axis=0) + self._tuning.half_weight_at)
        amounts = shares.sum(axis=0)
        means = shares.T @ texts.embeddings / np.maximum(amounts, 1e-12)[:, None]
        # Less the group's own centre, so that "reads like an encyclopedia" teaches nothing.
        centre = amounts @ means / max(amounts.sum(), 1e-12)
        offsets = amounts[:, None] * (means - centre) / self._spread
        words, embeddings = weight.words * (shares.T @ texts.words), weight.embedding * offsets
        return _Sums(sums.words + words, sums.embeddings + embeddings, sums.scatter), means

    def _solve(self, sums: _Sums) -> Linear:
        word_weights = self._word_weight * _unit(np.sqrt(sums.words))  # so that rare words count
        # Whitening: directions in which one class's texts differ among themselves count less.
        covariance = np.eye(len(sums.scatter)) + sums.scatter
        directions = np.linalg.solve(covariance, sums.embeddings.T).T
        lengths = np.sqrt(np.maximum((directions * sums.embeddings).sum(axis=1), 1e-2))
        weights = directions / lengths[:, None] / self._spread
        bias = self._noise_bias / lengths - weights @ self._centre
        return Linear(word_weights, weights, bias - (word_weights * self._background).sum(axis=1))


def _shrunk_prior(sizes: Floats, shrinkage: float) -> Floats:
    """Each class's part in an average text. It is equal for all that have many examples."""
    believed = sizes / (sizes + shrinkage)
    return np.asarray(believed / believed.sum())


def _offsets_from_their_mean(names: Floats, named: Booleans) -> Floats:
    """Zero for a class whose name says nothing."""
    mean = names[named].sum(axis=0) / max(1, named.sum())
    return np.where(named[:, None], names - mean, 0.0)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))
