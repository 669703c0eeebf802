"""The published learners. Each gives linear scores over the counts of a text's terms."""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import logsumexp, softmax
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from webst_core.model.task import decide
from webst_core.model.vote_scorer import VoteScorer
from webst_core.model.word_scorer import Weighting, WordScorer
from webst_core.recipes.paper.weka import fit_gaussian_bayes, fit_smo
from webst_core.text.arrays import Floats

_LIBLINEAR = threading.Lock()  # its random state is global, so fits in two threads would differ


class Learner(NamedTuple):
    weighting: Weighting
    # From the weighted terms, the labels and a seed to the weights and the bias.
    fit: Callable[[sparse.csr_array, list[int], int], tuple[Floats, Floats]]
    confidence: Callable[[Floats], Floats]  # from each snippet's scores to its rank
    scorer: type[WordScorer] = WordScorer
    breaks_ties_at_random: bool = False


def _fit_naive_bayes(
    counts: sparse.csr_array, labels: list[int], seed: int
) -> tuple[Floats, Floats]:
    bayes = MultinomialNB(alpha=1).fit(counts, labels)
    return bayes.feature_log_prob_.T, bayes.class_log_prior_


def _log_odds(scores: Floats) -> Floats:
    """Of the best class against the rest, since the posteriors round to 1."""
    others = scores.copy()
    others[np.arange(len(scores)), decide(scores)] = -np.inf
    return np.asarray(scores.max(axis=1) - logsumexp(others, axis=1))


def _fit_svm(terms: sparse.csr_array, labels: list[int], seed: int) -> tuple[Floats, Floats]:
    with _LIBLINEAR:
        svm = LinearSVC(random_state=seed, max_iter=10_000).fit(terms, labels)
    if len(svm.classes_) == 2:  # one margin serves both classes
        return svm.coef_.T * [-1, 1], svm.intercept_ * [-1, 1]
    return svm.coef_.T, svm.intercept_


def _margin(scores: Floats) -> Floats:
    return np.asarray(scores.max(axis=1))


def _vote_share(scores: Floats) -> Floats:
    return np.asarray(softmax(scores, axis=1).max(axis=1).round(6))


LEARNERS = {
    "nb": Learner("counts", _fit_naive_bayes, _log_odds),
    "svm": Learner("unit_counts", _fit_svm, _margin),
    "weka_nb": Learner("presence", fit_gaussian_bayes, _log_odds),
    "smo": Learner("presence", fit_smo, _vote_share, VoteScorer, breaks_ties_at_random=True),
}
