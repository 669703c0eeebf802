"""Turning scores into log odds: temperature scaling with a bias, held near its usual values."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import Floats

# From each example's logits to their negative log likelihood, and its gradient.
Loss = Callable[[Floats], tuple[float, Floats]]


class Calibration(NamedTuple):
    scales: Floats  # the inverse temperature of each set of scores
    bias: Floats  # for each class

    def logits(self, *scores: Floats) -> Floats:
        return np.asarray(np.stack(scores, axis=2) @ self.scales + self.bias)


def calibrate(scores: list[Floats], loss: Loss, usual: Calibration, tuning: Tuning) -> Calibration:
    """The most probable one, under normal priors on the scales' logarithms and on the bias.

    Each of `scores` is examples × classes, from a model that has not seen those examples.
    """
    stacked, count = np.stack(scores, axis=2), len(scores)
    deviations = np.repeat(
        [tuning.scale_deviation, tuning.bias_deviation], [count, len(usual.bias)]
    )

    def moved_by(steps: Floats) -> Calibration:
        changes = steps * deviations
        return Calibration(usual.scales * np.exp(changes[:count]), usual.bias + changes[count:])

    def objective(steps: Floats) -> tuple[float, Floats]:
        scales, bias = moved_by(steps)
        value, slopes = loss(stacked @ scales + bias)
        gradient = np.concatenate([np.tensordot(slopes, stacked, 2) * scales, slopes.sum(axis=0)])
        return value + float(steps @ steps) / 2, gradient * deviations + steps

    return moved_by(minimize(objective, np.zeros(len(deviations)), jac=True, method="L-BFGS-B").x)
