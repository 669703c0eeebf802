"""Each class as a prototype in two views, its words and its embedding.

A prototype is a weighted sum of the class's examples, its name, the user's own texts that resemble
it, and its snippets.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import linalg
from scipy.special import softmax

from webst_core.learning.trainer import one_hot
from webst_core.recipes.auto.name_axes import NameAxes
from webst_core.recipes.auto.trust import trust_in_names, trust_in_own_texts
from webst_core.recipes.auto.tuning import Scales, Tuning, Weight
from webst_core.recipes.auto.views import Lessons, Linear, Views
from webst_core.text.arrays import Floats, Integers, unit_vectors


class Opinions(NamedTuple):
    """Three classifiers, whose scores add up to logits."""

    by_words: Linear
    by_embedding: Linear
    by_names: Linear

    def scores(self, texts: Views) -> Floats:
        words = texts.words @ self.by_words.words.T
        embedding = texts.along(self.by_embedding.embedding + self.by_names.embedding)
        return np.asarray(words + embedding + sum(each.bias for each in self))

    def towards(self, other: "Opinions", share: float) -> "Opinions":
        return Opinions(*(old.towards(new, share) for old, new in zip(self, other, strict=True)))


class _Sums(NamedTuple):
    """What the prototypes are solved from, with a row for each class."""

    words: Floats
    embeddings: Floats  # standardised


class Prototypes:
    def __init__(self, lessons: Lessons, scales: Scales, tuning: Tuning) -> None:
        self._lessons, self._scales, self._tuning = lessons, scales, tuning
        examples, labels, sizes = lessons.examples, lessons.labels, lessons.sizes
        prior = _shrunk_prior(sizes, tuning.shrinkage)
        example_weights = prior[labels] / sizes[labels]

        # Embeddings are standardised: measured from the centre, in units of their spread.
        self._centre = example_weights @ examples.embeddings
        if not sizes.all():  # the names say which way the classes without examples lie
            self._centre = self._centre - tuning.name_reach * prior @ lessons.name_offsets
        own_share = 0.0
        if len(lessons.own) or not len(labels):
            own_share = tuning.own_centre**2 / (tuning.own_centre**2 + len(labels) ** 2)
        self._centre = self._centre + own_share * (lessons.usual_mean - self._centre)
        standardised = (examples.embeddings - self._centre) / lessons.spread

        # The centre holds each class's own noise, which would count against the small classes.
        self._noise_bias = np.zeros(lessons.classes)
        if lessons.has_embeddings:
            noise_in_centre = prior - sizes * (example_weights @ example_weights)
            self._noise_bias = tuning.within_class_share * (1 - own_share) * noise_in_centre
        self._background = self._words_of_other_classes(example_weights)

        name_directions, fit = unit_vectors(lessons.name_offsets), 1.0
        if lessons.has_embeddings:
            fit = trust_in_names(standardised @ name_directions.T, labels, lessons.named, tuning)
        name_trust = np.where(sizes > 0, fit, 1)[:, None]  # a name may be all that a class has
        class_sums = lessons.members.T @ standardised
        residuals = standardised - class_sums[labels] / sizes[labels, None]
        self._sums = _Sums(
            words=lessons.members.T @ examples.words
            + tuning.name.words * name_trust * lessons.names.words.toarray(),
            embeddings=class_sums + tuning.name.embedding * name_trust * name_directions,
        )
        # Whitening: directions in which one class's texts differ among themselves count less.
        self._covariance = np.eye(len(self._centre))
        self._covariance += tuning.example_scatter * (residuals.T @ residuals)
        self._whitening = _factored(self._covariance)

        self._axes = NameAxes(lessons, self._centre, tuning.axes)
        self._by_names = self._axes.classifier()
        self._sharpness = scales.sharpness * (1 - tuning.axes.takes_over * self._axes.share)
        self.own_trust = self._trust_in_own_texts()
        # One for each round. They are costly, and snippets hardly change them.
        self._own_whitenings: list[Any] = []
        self.without_snippets = self._learn(self._sums)

    def with_snippets(self, snippets: Views, labels: Integers, trust: Floats) -> Opinions:
        members = one_hot(labels, self._lessons.classes)
        return self._learn(
            self._adding(self._sums, snippets, members, self._tuning.snippets, trust)
        )

    def _words_of_other_classes(self, weights: Floats) -> Floats:
        """For each class, their mean, shrunk. It shows what any text would score."""
        lessons = self._lessons
        others = (1 - lessons.members) * weights[:, None]
        others /= np.maximum(others.sum(axis=0), 1e-12)
        count = len(weights) * (1 - 1 / lessons.classes)
        means = others.T @ lessons.examples.words
        return np.asarray(count / (count + self._tuning.shrinkage) * means)

    def _trust_in_own_texts(self) -> float:
        own, class_size = self._lessons.own, max(1, self._lessons.sizes.mean())
        if not len(own):
            return 0.0
        if not self._lessons.has_embeddings:
            return float(class_size / (class_size + self._tuning.own_half_trusted_at))
        first = self._solve(self._sums, self._whitening, self._by_names)
        by_words, by_embedding = first.by_words.scores(own), first.by_embedding.scores(own)
        return trust_in_own_texts(by_words, by_embedding, self._tuning)

    def _learn(self, sums: _Sums) -> Opinions:
        """Solve, then label the user's own texts and solve again with them, a few times."""
        own, tuning = self._lessons.own, self._tuning
        first = latest = self._solve(sums, self._whitening, self._by_names)
        if not self.own_trust:
            return first
        for number in range(tuning.own_rounds):
            members = softmax(tuning.own_hardening * latest.scores(own), axis=1)
            if number == len(self._own_whitenings):
                self._own_whitenings.append(self._whitening_with_own_texts(members))
            latest = self._solve(
                self._adding(sums, own, members, tuning.own_texts, 1),
                self._own_whitenings[number],
                self._axes.classifier(members),
            )
        return first.towards(latest, self.own_trust)

    def _whitening_with_own_texts(self, members: Floats) -> Any:
        own, weight = self._lessons.own, self._tuning.own_text_scatter / self._lessons.spread**2
        class_sums = own.sums(members)
        between = class_sums.T @ (class_sums / (members.sum(axis=0)[:, None] + 1e-9))
        return _factored(self._covariance + weight * (own.products - between))

    def _adding(
        self, sums: _Sums, texts: Views, members: Floats, weight: Weight, trust: Floats | float
    ) -> _Sums:
        shares = members * trust / (members.sum(axis=0) + self._tuning.half_weight_at)
        amounts, totals = shares.sum(axis=0), texts.sums(shares)
        # Less the group's own centre, so that "reads like an encyclopedia" teaches nothing.
        centre = totals.sum(axis=0) / max(amounts.sum(), 1e-12)
        offsets = (totals - amounts[:, None] * centre) / self._lessons.spread
        words, embeddings = weight.words * (shares.T @ texts.words), weight.embedding * offsets
        return _Sums(sums.words + words, sums.embeddings + embeddings)

    def _solve(self, sums: _Sums, whitening: Any, by_names: Linear) -> Opinions:
        roots = unit_vectors(np.sqrt(sums.words))  # so that rare words count
        words = self._sharpness * self._scales.words * roots
        directions = linalg.cho_solve(whitening, sums.embeddings.T, check_finite=False).T
        lengths = np.sqrt(np.maximum((directions * sums.embeddings).sum(axis=1), 1e-2))
        weights = self._sharpness * directions / lengths[:, None] / self._lessons.spread
        bias = self._sharpness * self._noise_bias / lengths - weights @ self._centre
        return Opinions(
            Linear(words, np.zeros_like(weights), -(words * self._background).sum(axis=1)),
            Linear(np.zeros_like(words), weights, bias),
            by_names,
        )


def _factored(covariance: Floats) -> Any:
    return linalg.cho_factor(covariance, check_finite=False)


def _shrunk_prior(sizes: Floats, shrinkage: float) -> Floats:
    """Each class's part in an average text. It is equal for all that have many examples."""
    believed = sizes / (sizes + shrinkage)
    return np.asarray(believed / max(believed.sum(), 1e-12))
