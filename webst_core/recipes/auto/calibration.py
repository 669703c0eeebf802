"""How much each classifier counts, and how sure the sum may be, from examples that were left out.

This is stacking with a prior: a few examples move the usual weights a little, and many decide them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from webst_core.recipes.auto.tuning import CalibrationTuning
from webst_core.text.arrays import Floats, Integers, even_sample

_MOST_LEFT_OUT = 2000
_MOST_STEPS, _SETTLED = 100, 1e-4


class Calibration(NamedTuple):
    weights: Floats  # for each classifier
    bias: Floats  # for each class


def folds(labels: Integers, count: int) -> Iterator[tuple[Integers, Integers]]:
    """The rows to learn from, and those left out. A class's only example is kept.

    A fold takes as many from each class as from any other of its size. Otherwise, the class of the
    example that is left out would always be the weakest.
    """
    by_class = np.argsort(labels, kind="stable")
    rank_in_class = np.empty_like(by_class)
    rank_in_class[by_class] = np.arange(len(labels)) - np.searchsorted(
        labels[by_class], labels[by_class]
    )
    can_be_left_out = np.bincount(labels)[labels] > 1
    if labels.size and not can_be_left_out.any():  # then only the names can be put to the test
        yield np.zeros(0, np.intp), np.arange(len(labels))
    for number in range(count):
        left_out = can_be_left_out & (rank_in_class % count == number)
        if (rows := np.flatnonzero(left_out)).size:
            yield np.flatnonzero(~left_out), rows[even_sample(len(rows), _MOST_LEFT_OUT // count)]


def calibrate(
    scores: Floats, truth: Floats, sizes: Floats, tuning: CalibrationTuning
) -> Calibration:
    """`scores` is examples × classes × classifiers, and `truth` is one-hot.

    The weights are the exponentials of a shared parameter plus one of their own, so none turns a
    classifier round. They are fitted by Fisher scoring. The labels' own proportions are held
    apart, so the result is for classes that are equally likely.
    """
    _, classes, count = scores.shape
    covariance = np.diag([tuning.each_weight**2] * count + [tuning.bias**2] * classes)
    covariance[:count, :count] += tuning.all_weights**2
    usual = np.array([-tuning.modesty / (1 + sizes.mean())] * count + [0] * classes)
    precision, parameters = np.linalg.inv(covariance), usual.copy()
    for _ in range(_MOST_STEPS):
        weighted = scores * np.exp(parameters[:count])
        chances = softmax(weighted.sum(axis=2) + parameters[count:] + np.log(sizes + 0.5), axis=1)
        errors = truth - chances
        offsets = weighted - np.einsum("ec,eck->ek", chances, weighted)[:, None]
        pulls = chances[:, :, None] * offsets
        gradient = np.concatenate([np.tensordot(errors, weighted, 2), errors.sum(axis=0)])
        crossed = pulls.sum(axis=0)
        of_weights = np.tensordot(pulls, offsets, ((0, 1), (0, 1)))
        of_weights += np.diag(np.maximum(-gradient[:count], 0))  # or a fall would overshoot
        of_bias = np.diag(chances.sum(axis=0)) - chances.T @ chances
        curvature = np.block([[of_weights, crossed.T], [crossed, of_bias]]) + precision
        step = np.linalg.solve(curvature, gradient - precision @ (parameters - usual))
        parameters += step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < _SETTLED:
            break
    return Calibration(np.exp(parameters[:count]), parameters[count:])
