"""Ridge regression on the examples' words and embeddings together.

Unlike a prototype, it finds the few words or directions that tell two similar classes apart. It
matters more the more labels there are.
"""

import numpy as np
from scipy import linalg

from webst_core.recipes.auto.tuning import RidgeTuning
from webst_core.recipes.auto.views import Lessons, Linear, weighted_sum
from webst_core.text.arrays import Floats, even_sample

_MOST_ROWS = 2500  # the time grows with the cube of this


def within_limit(lessons: Lessons) -> Lessons:
    if len(lessons.labels) <= _MOST_ROWS:
        return lessons
    by_class = np.argsort(lessons.labels, kind="stable")
    return lessons.with_examples(by_class[even_sample(len(by_class), _MOST_ROWS)])


def ridge(lessons: Lessons, tuning: RidgeTuning) -> Linear:
    """Small classes count for more than their size, though not for as much as large ones."""
    lessons = within_limit(lessons)
    regression = Regression(lessons, 1 / np.sqrt(lessons.sizes[lessons.labels]), tuning)
    return weighted_sum([regression.fit(lessons.members)], [tuning.sharpness])


class Regression:
    """Solved for one coefficient an example, since there are fewer of those than words."""

    def __init__(self, lessons: Lessons, weights: Floats, tuning: RidgeTuning) -> None:
        self._lessons, self._tuning = lessons, tuning
        self._shares = shares = weights / max(weights.sum(), 1e-12)
        words, embeddings = lessons.examples.words, lessons.examples.embeddings
        self._centre, self._mean_words = shares @ embeddings, shares @ words
        self._standardised = (embeddings - self._centre) / lessons.spread
        kernel = tuning.words * _centred((words @ words.T).toarray(), shares)
        kernel += self._standardised @ self._standardised.T
        penalty = tuning.penalty * (lessons.has_embeddings + tuning.words)
        self._penalties = penalty / (len(shares) * shares)
        kernel[np.diag_indices_from(kernel)] += self._penalties
        self._factor = linalg.cho_factor(kernel, overwrite_a=True, check_finite=False)

    def fit(self, targets: Floats) -> Linear:
        """It predicts how far a text's targets lie from their mean."""
        duals = self._duals(targets)
        words = self._tuning.words * (self._lessons.examples.words.T @ duals).T
        weights = duals.T @ self._standardised / self._lessons.spread
        return Linear(words, weights, -words @ self._mean_words - weights @ self._centre)

    def left_out_errors(self, targets: Floats) -> Floats:
        """Each example's targets, less what a fit without it predicts for them."""
        inverse = linalg.cho_solve(self._factor, np.eye(len(targets)), check_finite=False)
        kept = self._penalties * inverse.diagonal() - self._shares
        return np.asarray((self._penalties / kept)[:, None] * self._duals(targets))

    def _duals(self, targets: Floats) -> Floats:
        centred = targets - self._shares @ targets
        return np.asarray(linalg.cho_solve(self._factor, centred, check_finite=False))


def _centred(kernel: Floats, shares: Floats) -> Floats:
    means = kernel @ shares
    return np.asarray(kernel - means - means[:, None] + means @ shares)
