"""The two learners that the papers took from WEKA, at its defaults, on the presence of terms."""

import math

import numpy as np
from scipy import sparse
from scipy.special import ndtr
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import SVC

from webst_core.errors import InputError
from webst_core.text.arrays import Floats

_MOST_WEIGHTS = 20_000_000
_LEAST_DEVIATION = 1 / 6  # of the step between two values, as in WEKA's NormalEstimator


def fit_smo(present: sparse.csr_array, labels: list[int], seed: int) -> tuple[Floats, Floats]:
    """A linear SVM for each pair of classes, in the order that `VoteScorer` reads."""
    classes, terms = len(set(labels)), present.shape[1]
    if math.comb(classes, 2) * terms > _MOST_WEIGHTS:
        raise InputError(
            f"WEKA's SVM keeps a classifier for each pair of classes, and {classes} classes with "
            f"{terms:,} terms are too many for it. Choose another learner."
        )
    indices, starts = sparse.safely_cast_index_arrays(present, np.int32)  # as libsvm needs
    rows = sparse.csr_array((present.data, indices, starts), present.shape)
    svm = SVC(kernel="linear", random_state=seed).fit(rows, labels)
    sign = -1 if classes == 2 else 1  # a lone pair's margin is given for its second class
    return sign * svm.coef_.T.toarray(), sign * svm.intercept_


def fit_gaussian_bayes(
    present: sparse.csr_array, labels: list[int], seed: int
) -> tuple[Floats, Floats]:
    """WEKA fits a normal curve to each term in each class, and rounds its values to 0 and 1."""
    counted = BernoulliNB().fit(present, labels)
    sizes = counted.class_count_
    mean = counted.feature_count_.T / sizes
    deviation = np.maximum(np.sqrt(mean * (1 - mean)), _LEAST_DEVIATION)

    def log_chance(value: int) -> Floats:
        distance = np.abs(value - mean)  # the lower tail keeps its precision
        chance = ndtr((0.5 - distance) / deviation) - ndtr((-0.5 - distance) / deviation)
        return np.asarray(np.log(chance))

    prior = (sizes + 1) / (sizes + 1).sum()
    return log_chance(1) - log_chance(0), np.log(prior) + log_chance(0).sum(axis=0)
