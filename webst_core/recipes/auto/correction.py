"""Logistic regression on whatever the prototypes still get wrong, or nearly wrong.

A prototype is a mean. It hardly moves for the hard texts that a user was asked to label, and it
keeps the runs of letters that all classes share.
"""

import numpy as np
from scipy.special import softmax

from webst_core.recipes.auto.tuning import Tuning
from webst_core.recipes.auto.views import Linear, Views
from webst_core.text.arrays import Floats

MOST_ROWS = 600
_STEPS = 150


def corrected(linear: Linear, texts: Views, truth: Floats, spread: float, tuning: Tuning) -> Linear:
    """By gradient descent on one coefficient for each text and class. `truth` is one-hot."""
    strength, scale = tuning.correction_strength, tuning.correction_softening
    centre = texts.mean
    standardised = (texts.embeddings - centre) / spread
    kernel = standardised @ standardised.T + (texts.words @ texts.words.T).toarray()
    scores, coefficients = scale * linear.scores(texts), np.zeros_like(truth)
    step = 1 / (1 + strength * np.linalg.eigvalsh(kernel)[-1] / 2)
    for _ in range(_STEPS):
        errors = truth - softmax(scores + kernel @ coefficients, axis=1)
        coefficients += step * (strength * errors - coefficients)
    embedding = coefficients.T @ standardised / spread / scale
    return Linear(
        linear.words + (texts.words.T @ coefficients).T / scale,
        linear.embedding + embedding,
        linear.bias - embedding @ centre,
    )
