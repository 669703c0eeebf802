"""How common each class is among the texts that will be classified."""

import numpy as np
from scipy.special import softmax

from webst_core.recipes.auto.tuning import ProportionTuning
from webst_core.text.arrays import Floats

_ROUNDS = 40


def proportions(
    sizes: Floats, fair_sizes: Floats, own_scores: Floats, tuning: ProportionTuning
) -> Floats:
    """`fair_sizes` counts the labels that may have come as they are in life.

    `own_scores` are logits for classes that are equally likely.
    """
    labelled = shares = _from_labels(fair_sizes, tuning)
    # Expectation maximisation, after Saerens, Latinne and Decaestecker (2002). It is only as good
    # as the scores, which take labels, and as the sample of texts.
    believed = _half_at(sizes.mean() + 1, tuning.class_size_for_own_texts)
    believed *= _half_at(len(own_scores), tuning.own_texts)
    for _ in range(_ROUNDS if len(own_scores) else 0):
        found = softmax(own_scores + np.log(shares), axis=1).mean(axis=0)
        shares = labelled + believed * (found - labelled)
    return shares


def _from_labels(sizes: Floats, tuning: ProportionTuning) -> Floats:
    """Examples may have been picked, and then their numbers say nothing.

    That is likely if most classes have the very same number, or all but one have a token few.
    """
    _, repeats = np.unique(sizes, return_counts=True)
    believed = _half_at((sizes.sum() - sizes.max()) ** 2, tuning.labels_of_other_classes**2)
    if repeats.max() > len(sizes) / 2:
        believed = 0
    return np.asarray(believed * (sizes + 1) / (sizes + 1).sum() + (1 - believed) / len(sizes))


def _half_at(amount: float, half: float) -> float:
    return amount / (amount + half)
