"""The default learner: four linear classifiers, weighed on examples that they have not seen."""

import numpy as np
from scipy.special import softmax

from webst_core.recipes.auto.calibration import Calibration, calibrate, folds
from webst_core.recipes.auto.proportions import proportions
from webst_core.recipes.auto.prototypes import Opinions, Prototypes
from webst_core.recipes.auto.ridge import ridge
from webst_core.recipes.auto.tuning import Scales, Tuning
from webst_core.recipes.auto.views import Lessons, Linear, Views, weighted_sum
from webst_core.text.arrays import Floats, Integers


class Learner:
    """Its models take all the classes to be equally likely."""

    def __init__(self, lessons: Lessons, scales: Scales, tuning: Tuning) -> None:
        self._lessons, self._tuning = lessons, tuning
        self._prototypes, self._ridge = (
            Prototypes(lessons, scales, tuning),
            ridge(lessons, tuning.ridge),
        )
        self.own_trust = self._prototypes.own_trust

        count = len(Opinions._fields) + 1
        rows, scores = [np.zeros(0, np.intp)], [np.zeros((0, lessons.classes, count))]
        for kept, left_out in folds(lessons.labels, tuning.calibration.folds):
            fewer, unseen = lessons.with_examples(kept), lessons.examples.rows(left_out)
            parts = [
                *Prototypes(fewer, scales, tuning).without_snippets,
                ridge(fewer, tuning.ridge),
            ]
            rows.append(left_out)
            scores.append(np.stack([part.scores(unseen) for part in parts], axis=2))
        self._left_out, self._left_out_scores = np.concatenate(rows), np.concatenate(scores)
        truth = lessons.members[self._left_out]
        self._calibration = calibrate(
            self._left_out_scores, truth, lessons.sizes, tuning.calibration
        )
        opinions = self._prototypes.without_snippets
        self._calibration = self._modest(self._combined(opinions).scores(lessons.own))
        self.baseline = self._combined(opinions)

    def with_snippets(self, snippets: Views, labels: Integers, trust: Floats) -> Linear:
        return self._combined(self._prototypes.with_snippets(snippets, labels, trust))

    def proportions(self, fair_sizes: Floats) -> Floats:
        own_scores = self.baseline.scores(self._lessons.own)
        return proportions(self._lessons.sizes, fair_sizes, own_scores, self._tuning.proportions)

    def left_out(self) -> tuple[Integers, Floats]:
        """Some examples' rows, and their scores from models that had not seen them."""
        weights, bias = self._calibration
        return self._left_out, self._left_out_scores @ weights + bias

    def _modest(self, own_scores: Floats) -> Calibration:
        """Own texts may fall into tight groups, but only labels show that those are the classes."""
        most = 1 - 1 / (len(self._lessons.labels) + self._tuning.calibration.labels_taken_on_trust)
        scale = 1.0
        while len(own_scores) and softmax(scale * own_scores, axis=1).max(axis=1).mean() > most:
            scale *= 0.95
        return Calibration(*(scale * each for each in self._calibration))

    def _combined(self, opinions: Opinions) -> Linear:
        weights, bias = self._calibration
        return weighted_sum([*opinions, self._ridge], weights).plus(bias)
