"""The learner for texts that may have several labels, or none. Each class has odds of its own.

A class's name is the first guess at it. Ridge regression on the examples then corrects that guess,
as far as a text resembles them. So a class needs few examples, or none, if its name is a good one.
"""

import numpy as np
from scipy.special import expit, logit

from webst_core.learning.trainer import one_hot
from webst_core.recipes.auto.ridge import Regression, within_limit
from webst_core.recipes.auto.tuning import Tuning
from webst_core.recipes.auto.views import Lessons, Linear, Views, weighted_sum
from webst_core.text.arrays import Floats, Integers, unit_vectors

_STEPS = 25
_FEWEST_TO_LEAVE_OUT = 4


class MultiLabelLearner:
    own_trust = 1.0  # own texts show only where the middle lies

    def __init__(self, lessons: Lessons, tuning: Tuning) -> None:
        self._lessons = lessons = within_limit(lessons)
        self._tuning = usual = tuning.multi_label
        count = len(lessons.members)
        self._regression = Regression(lessons, np.ones(count), tuning.ridge)
        self._directions = unit_vectors(lessons.name_offsets)
        self._name_words = lessons.names.words.toarray()
        expected = usual.rate_doubt * min(0.5, usual.labels_a_text / lessons.classes)
        self._log_odds = logit((lessons.sizes + expected) / (count + usual.rate_doubt))

        self._weights = np.array(usual.weights)
        if count >= _FEWEST_TO_LEAVE_OUT:
            self._weights = self._calibrated(expected)
        self.baseline = self._model(self._directions, self._name_words)

    def with_snippets(self, snippets: Views, labels: Integers, trust: Floats) -> Linear:
        """A class's snippets join its name."""
        members, weight = (
            one_hot(labels, self._lessons.classes),
            self._tuning.snippets * trust[:, None],
        )
        sums, counts = members.T @ snippets.embeddings, members.sum(axis=0)[:, None]
        offsets = sums - counts * sums.sum(axis=0) / counts.sum()
        return self._model(
            unit_vectors(self._directions + weight * unit_vectors(offsets)),
            unit_vectors(self._name_words + weight * unit_vectors(members.T @ snippets.words)),
        )

    def _guesses(self, directions: Floats, words: Floats) -> list[Linear]:
        """A text's likeness to each name, by its embedding and by its words."""
        zeros = np.zeros(len(words))
        return [
            Linear(np.zeros_like(words), directions / self._lessons.spread, zeros),
            Linear(words, np.zeros_like(directions), zeros),
        ]

    def _model(self, directions: Floats, words: Floats) -> Linear:
        lessons, parts = self._lessons, [self._regression.fit(self._lessons.members)]
        for guess in self._guesses(directions, words):
            on_examples, on_own = guess.scores(lessons.examples), guess.scores(lessons.own)
            own_weight = min(len(on_own), self._tuning.own_centre)
            total = on_examples.sum(axis=0) + own_weight * on_own.sum(axis=0) / max(1, len(on_own))
            usual = total / (len(on_examples) + own_weight)
            explained = self._regression.fit(on_examples)
            parts.append(weighted_sum([guess, explained], [1, -1]).plus(-usual))
        *weights, of_log_odds, constant = self._weights
        return weighted_sum(parts, weights).plus(of_log_odds * self._log_odds + constant)

    def _calibrated(self, expected: float) -> Floats:
        """Logistic regression over all the classes at once, on examples left out one at a time."""
        lessons, usual = self._lessons, self._tuning
        truth, count = lessons.members, len(lessons.members)
        guesses = [
            each.scores(lessons.examples)
            for each in self._guesses(self._directions, self._name_words)
        ]
        errors = np.hsplit(self._regression.left_out_errors(np.hstack([truth, *guesses])), 3)
        others = lessons.sizes - truth
        columns = [
            truth - errors[0] - others / (count - 1),
            *errors[1:],
            logit((others + expected) / (count - 1 + usual.rate_doubt)),
            np.ones_like(truth),
        ]
        features = np.stack([column.ravel() for column in columns], axis=1)
        precision, weights = np.diag(1 / np.square(usual.doubts)), np.array(usual.weights)
        for _ in range(_STEPS):  # Newton's method, held to a doubt at a time
            chances = expit(features @ weights)
            gradient = features.T @ (truth.ravel() - chances) - precision @ (
                weights - usual.weights
            )
            curvature = (features.T * chances * (1 - chances)) @ features + precision
            step = np.linalg.solve(curvature, gradient)
            weights += step / max(1, np.abs(step / usual.doubts).max())
        return weights
