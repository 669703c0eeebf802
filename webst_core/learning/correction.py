"""Logistic regression on whatever the prototypes still get wrong, or nearly wrong.

A prototype is a mean. It hardly moves for the hard texts that a user was asked to label, and it
keeps the runs of letters that all classes share.
"""

import math

import numpy as np
from scipy.special import softmax

from webst_core.learning.prototypes import Linear, Views
from webst_core.text.arrays import Floats

STRENGTH = 3  # the inverse of the pull back towards the prototypes
SOFTENING = 0.375  # of the model's sharpness, so that a narrow win counts as a partial miss
MOST_ROWS = 600
_STEPS = 150


def corrected(linear: Linear, texts: Views, truth: Floats, sharpness: float) -> Linear:
    """`truth` is one-hot."""
    centre = texts.embeddings.mean(axis=0)
    spread = max(math.sqrt(texts.embeddings.var(axis=0).sum()), 0.05)
    centred, scale = (texts.embeddings - centre) / spread, SOFTENING * sharpness
    likeness = centred @ centred.T + (texts.words @ texts.words.T).toarray()
    scores, pulls = scale * linear.scores(texts), np.zeros_like(truth)
    step = 1 / (1 + STRENGTH * np.linalg.eigvalsh(likeness)[-1] / 2)
    for _ in range(_STEPS):
        pulls += step * (STRENGTH * (truth - softmax(scores + likeness @ pulls, axis=1)) - pulls)
    embedding = pulls.T @ centred / spread / scale
    return Linear(
        linear.words + (texts.words.T @ pulls).T / scale,
        linear.embedding + embedding,
        linear.bias - embedding @ centre,
    )
