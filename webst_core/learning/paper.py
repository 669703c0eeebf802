"""The published learners and selection: Naive Bayes or an SVM, and m snippets at a time."""

from collections import Counter
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.special import logsumexp

from webst_core.corpus.corpus import Corpus
from webst_core.errors import InputError
from webst_core.learning.loop import NO_PREDICTION, Integers, Judgement, Taken
from webst_core.learning.model import Description, Floats, Model, Scaling, scale
from webst_core.settings import Settings
from webst_core.text.batch import Batch
from webst_core.text.tokens import stop_words

DEFAULT_ITERATIONS = 3


class PaperTrainer:
    def __init__(self, examples: Corpus, snippets: Batch, settings: Settings) -> None:
        self._language, self._classes = examples.language, tuple(examples.classes)
        self._examples, self._snippets = Batch(examples.texts), snippets
        self._labels = [self._classes.index(label) for label in examples.labels]
        self._learner, self._seed = settings.learner or "nb", settings.seed
        self._per_iteration = settings.per_iteration or min(examples.class_sizes.values())
        self.iterations = settings.iterations or DEFAULT_ITERATIONS

    def fit(self, taken: Taken) -> Model:
        rows = sorted(taken)
        vocabulary = self._vocabulary(rows)
        counts = sparse.vstack(
            [self._examples.counts(vocabulary), self._snippets.counts(vocabulary)[rows]], "csr"
        )
        labels = self._labels + [taken[row] for row in rows]
        scaling: Scaling = "counts" if self._learner == "nb" else "unit_length"
        fit = _fit_naive_bayes if self._learner == "nb" else self._fit_svm
        description = Description(
            recipe="paper",
            learner=self._learner,
            language=self._language,
            classes=self._classes,
            vocabulary=vocabulary,
            scaling=scaling,
        )
        return Model(description, *fit(scale(counts, scaling), labels))

    def judge(self, model: Model, taken: Taken) -> Judgement:
        scores = model.scores(self._snippets)
        predicted, confidence = scores.argmax(axis=1), scores.max(axis=1)
        if self._learner == "nb":  # log-odds, since the posteriors round to 1
            scores[np.arange(len(scores)), predicted] = -np.inf
            confidence = confidence - logsumexp(scores, axis=1)
        known = model.has_evidence(self._snippets)
        return Judgement(np.where(known, predicted, NO_PREDICTION), confidence)

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken:
        chosen = dict(taken)
        for label, candidates in enumerate(ranked):
            fresh = (row for row in candidates.tolist() if row not in taken)
            chosen |= dict.fromkeys(islice(fresh, self._per_iteration), label)
        return chosen

    def _vocabulary(self, rows: list[int]) -> tuple[str, ...]:
        frequencies = Counter(self._examples.frequencies())
        frequencies.update(self._snippets.frequencies(rows))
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
