"""The published learners and selection: Naive Bayes or an SVM, and m snippets at a time."""

from collections import Counter
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.special import logsumexp

from webst_core.errors import InputError
from webst_core.learning.loop import (
    NO_PREDICTION,
    NOTHING_TO_TAKE,
    ClassTrust,
    Integers,
    Judgement,
    Materials,
    Stop,
    Taken,
)
from webst_core.learning.model import Description, Floats, Model, word_features
from webst_core.text.batch import Batch
from webst_core.text.tokens import stop_words

DEFAULT_ITERATIONS = 3


class PaperTrainer:
    def __init__(self, materials: Materials) -> None:
        examples, settings = materials.examples, materials.settings
        self._language, self._classes = examples.language, tuple(examples.classes)
        self._examples, self._snippets = Batch(examples.texts), materials.snippets
        self._labels = examples.class_numbers
        self._learner, self._seed = settings.learner or "nb", settings.seed
        self._per_iteration = settings.per_iteration or min(examples.class_sizes.values())
        self.iterations = settings.iterations or DEFAULT_ITERATIONS
        self.warnings: list[str] = []
        self.trust: dict[str, ClassTrust] = {}

    def fit(self, taken: Taken) -> Model:
        rows = sorted(taken)
        description = Description(
            recipe="paper",
            learner=self._learner,
            language=self._language,
            classes=self._classes,
            vocabulary=self._vocabulary(rows),
            features="counts" if self._learner == "nb" else "unit_counts",
        )
        examples, snippets = (
            word_features(b, description) for b in (self._examples, self._snippets)
        )
        features = sparse.vstack([examples, snippets[rows]], "csr")
        fit = _fit_naive_bayes if self._learner == "nb" else self._fit_svm
        return Model(description, *fit(features, self._labels + [taken[row] for row in rows]))

    def judge(self, model: Model) -> Judgement:
        scores = model.scores(self._snippets)
        predicted, confidence = scores.argmax(axis=1), scores.max(axis=1)
        if self._learner == "nb":  # log-odds, since the posteriors round to 1
            scores[np.arange(len(scores)), predicted] = -np.inf
            confidence = confidence - logsumexp(scores, axis=1)
        known = model.has_evidence(self._snippets)
        return Judgement(np.where(known, predicted, NO_PREDICTION), confidence)

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken | Stop:
        chosen = dict(taken)
        for label, candidates in enumerate(ranked):
            fresh = (row for row in candidates.tolist() if row not in taken)
            chosen |= dict.fromkeys(islice(fresh, self._per_iteration), label)
        return NOTHING_TO_TAKE if chosen == taken else chosen

    def _vocabulary(self, rows: list[int]) -> tuple[str, ...]:
        frequencies = Counter(self._examples.counts.totals())
        frequencies.update(self._snippets.counts.totals(rows))
        words = sorted(frequencies.keys() - stop_words(self._language))
        if not words:
            raise InputError(
                "The examples hold only numbers and stop words: nothing to learn from."
            )
        return tuple([word for word in words if frequencies[word] > 1] or words)

    def _fit_svm(self, features: sparse.csr_array, labels: list[int]) -> tuple[Floats, Floats]:
        from sklearn.svm import LinearSVC

        svm = LinearSVC(random_state=self._seed, max_iter=10_000).fit(features, labels)
        if len(self._classes) == 2:  # one margin serves both classes
            return svm.coef_.T * [-1, 1], svm.intercept_ * [-1, 1]
        return svm.coef_.T, svm.intercept_


def _fit_naive_bayes(counts: sparse.csr_array, labels: list[int]) -> tuple[Floats, Floats]:
    from sklearn.naive_bayes import MultinomialNB

    bayes = MultinomialNB().fit(counts, labels)
    return bayes.feature_log_prob_.T, bayes.class_log_prior_
