"""The default learner: one ridge regression over weighted rows, and one calibration.

The classes' names are its prior. Examples, unlabelled texts and snippets are its rows.
"""

from typing import NamedTuple

import numpy as np

from webst_core.recipes.auto.calibration import Calibration, calibrate
from webst_core.recipes.auto.objectives import Objective
from webst_core.recipes.auto.ridge import Centre, Features, Rows, Weights, fit_ridge, leave_one_out
from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import Floats, Integers, even_sample

_MOST_LEFT_OUT = 2000  # examples. The time grows with the cube of this.


class Labelled(NamedTuple):
    features: Features
    members: Floats  # rows × classes
    weights: Floats


class Linear(NamedTuple):
    """Its logits know nothing yet of how common each class is."""

    weights: Weights
    centre: Centre
    bias: Floats

    def logits(self, texts: Features) -> Floats:
        return texts.scores(self.weights, self.centre) + self.bias


class LeftOut(NamedTuple):
    rows: Integers  # of the examples
    logits: Floats  # each from a fit without that example


class Learner:
    def __init__(
        self,
        examples: Features,
        unlabelled: Features,
        prior: Weights,
        objective: Objective,
        tuning: Tuning,
        strays: Labelled,
        distinct: Integers,
        strengths: Floats,
    ) -> None:
        """`strays` are texts of the class for everything else, which are unlike the user's.

        `distinct` has one example for each text. One that has a copy could not be left out.
        `strengths` are 1 for a person's labels, and may be less for a teacher's.
        """
        self._prior, self._objective, self._tuning, self._strays = prior, objective, tuning, strays
        self._strengths, members = strengths, objective.members
        self._given = [Labelled(examples, members, strengths * objective.row_weights(members))]
        self._centre = centre_of(self._given, objective)
        self._calibration, self.left_out = self._calibrated(self._given[0], distinct)
        self.baseline = self._fit()
        if len(unlabelled):
            self._self_train(unlabelled)

    def with_snippets(self, snippets: Labelled) -> Linear:
        """They have a centre of their own, so that reading like the web tells of no class."""
        return self._fit(self._rows(snippets, centre_of([snippets], self._objective)))

    def weak_weights(self, count: int) -> Floats:
        """For rows that no person has labelled. However many they are, they never swamp those."""
        most = self._tuning.weak_rows_a_class * self._objective.classes
        return np.full(count, self._tuning.weak_weight * min(1, most / max(1, count)))

    def _fit(self, *more: Rows) -> Linear:
        kinds = [self._rows(each, self._centre) for each in (*self._given, self._strays)]
        weights = fit_ridge([*kinds, *more], self._prior, self._tuning.penalty)
        (scale,), bias = self._calibration
        bias = bias + scale * self._offset(weights)
        return Linear([scale * each for each in weights], self._centre, bias)

    def _offset(self, fitted: Weights) -> Floats:
        """What a new text's scores lack, since the centre holds a share of each example's noise.

        Without it, a class with sixty examples would win every text from one with two. It fades
        as unlabelled texts take over, where it would make the rounds swing from class to class.
        """
        features, members, weights = self._given[0]
        if not len(features):
            return np.zeros(self._objective.classes)
        all_members = np.vstack([kind.members for kind in self._given])
        all_weights = np.concatenate([kind.weights for kind in self._given])
        shares = self._objective.centre_shares(all_members, all_weights)[: len(features)]
        residuals = self._objective.targets(members) - features.scores(fitted, self._centre)
        coefficients = weights[:, None] * residuals / self._tuning.penalty
        return np.asarray(shares @ coefficients * weights.sum() / all_weights.sum())

    def _rows(self, labelled: Labelled, centre: Centre) -> Rows:
        features, members, weights = labelled
        return Rows(features, centre, self._objective.targets(members), weights)

    def _calibrated(self, examples: Labelled, distinct: Integers) -> tuple[Calibration, LeftOut]:
        by_class = distinct[np.argsort(examples.members[distinct].argmax(axis=1), kind="stable")]
        chosen = np.sort(by_class[even_sample(len(by_class), _MOST_LEFT_OUT)])
        members = examples.members[chosen]
        weights = self._strengths[chosen] * self._objective.row_weights(members)
        sample = self._rows(
            Labelled(examples.features.rows(chosen), members, weights), self._centre
        )
        shares = self._objective.centre_shares(examples.members, examples.weights)[chosen]
        scores = leave_one_out(sample, shares, self._prior, self._tuning.penalty)
        # Leaving out a class's only example leaves only its name to be tested.
        alone = (members @ members.sum(axis=0) == 1) & (not self._objective.task.several)
        scores[alone] = sample.features.scores(self._prior, self._centre)[alone]
        loss, usual = self._objective.loss(members, weights), self._objective.usual_calibration()
        calibration = calibrate([scores], loss, usual, self._tuning)
        return calibration, LeftOut(chosen[~alone], calibration.logits(scores[~alone]))

    def _self_train(self, texts: Features) -> None:
        examples, weights = self._given[0], self.weak_weights(len(texts))
        logits = self.baseline.logits(texts)
        spread = spread_of(logits)
        for _ in range(self._tuning.rounds):
            members = self._objective.pseudo_labels(logits)
            if members is None:  # the texts then show only where the centre lies
                blank = Labelled(texts, np.zeros_like(logits), weights)
                self._centre = centre_of([examples, blank], self._objective)
                self.baseline = self._fit()
                return
            # Unbalanced, a class that starts ahead would draw in more texts with every round.
            balanced = weights * self._objective.row_weights(members, self._tuning.balance)
            self._given = [examples, Labelled(texts, members, balanced)]
            self._centre = centre_of(self._given, self._objective)
            fitted = self._fit()
            # Its own guesses may change the model's answers, but are no reason to be surer.
            scores = texts.scores(fitted.weights, fitted.centre)
            factor = min(1, spread / spread_of(scores))
            self._calibration = self._calibration._replace(scales=factor * self._calibration.scales)
            self.baseline = fitted._replace(weights=[factor * each for each in fitted.weights])
            logits = factor * scores + fitted.bias


def spread_of(logits: Floats) -> float:
    """How much the classes' logits differ among themselves from one text to the next."""
    relative = logits - logits.mean(axis=1, keepdims=True)
    return float(np.sqrt(relative.var(axis=0).mean() + 1e-9))


def centre_of(kinds: list[Labelled], objective: Objective) -> Centre:
    members = np.vstack([kind.members for kind in kinds])
    weights = np.concatenate([kind.weights for kind in kinds])
    starts = np.cumsum([len(kind.features) for kind in kinds])[:-1]
    centre = []
    for blocks in zip(*(kind.features.blocks for kind in kinds), strict=True):
        present = np.concatenate([block.present for block in blocks])
        shares = np.split(objective.centre_shares(members, weights * present), starts)
        means = [each @ block.values for each, block in zip(shares, blocks, strict=True)]
        centre.append(np.sum(means, axis=0))
    return centre
