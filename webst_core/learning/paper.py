"""The published learners and selection: Naive Bayes or an SVM, and m snippets at a time."""

import threading
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.special import logsumexp

from webst_core.errors import InputError
from webst_core.learning.loop import (
    NO_PREDICTION,
    NOTHING_TO_TAKE,
    ClassTrust,
    Judgement,
    Materials,
    Stop,
    Taken,
)
from webst_core.model.model import Description, Model
from webst_core.model.word_scorer import WordScorer
from webst_core.settings import FEATURE_NAMES, FeatureSet
from webst_core.text.arrays import Floats, Integers
from webst_core.text.gain import information_gain, membership
from webst_core.text.matrix import unit_rows
from webst_core.text.ngrams import Cut
from webst_core.text.tokens import stop_words

DEFAULT_ITERATIONS = 3
_LIBLINEAR = threading.Lock()  # its random state is global, so fits in two threads would differ


class PaperTrainer:
    def __init__(self, materials: Materials) -> None:
        examples, settings = materials.examples, materials.settings.effective()
        assert settings.learner and settings.features
        self._settings, self._learner = settings, settings.learner
        self._language, self._classes = examples.language, tuple(examples.classes)
        self._snippets, self._labels = materials.snippets, examples.class_numbers
        self._per_iteration = settings.per_iteration or min(examples.class_sizes.values())
        self.iterations = settings.iterations or DEFAULT_ITERATIONS
        self.warnings: list[str] = []
        self.trust: dict[str, ClassTrust] = {}

        self._cut, self._reader = _cut_of(settings.features), materials.texts.reader
        counted = [
            batch.terms(self._language, self._cut) for batch in (materials.texts, self._snippets)
        ]
        terms = counted[0].columns.keys() | counted[1].columns.keys()
        if settings.features == "content_words":
            terms -= stop_words(self._language)
        elif settings.features == "function_words":
            terms &= stop_words(self._language)
        self._terms = np.array(sorted(terms), dtype=object)
        self._counts = sparse.vstack([each.over(self._terms.tolist()) for each in counted], "csr")

    def fit(self, taken: Taken) -> Model:
        rows, examples = sorted(taken), len(self._labels)
        counts = self._counts[[*range(examples), *(examples + row for row in rows)]]
        labels = self._labels + [taken[row] for row in rows]
        kept = self._features(counts, labels)
        description = Description(
            recipe="paper",
            learner=self._learner,
            language=self._language,
            classes=self._classes,
            reader=self._reader,
        )
        if self._learner == "nb":
            weights, bias = _fit_naive_bayes(
                counts[:, kept], membership(labels, len(self._classes))
            )
        else:
            weights, bias = self._fit_svm(unit_rows(counts[:, kept]), labels)
        scorer = WordScorer(
            language=self._language,
            vocabulary=tuple(self._terms[kept].tolist()),
            cut=self._cut,
            weighting="counts" if self._learner == "nb" else "unit_counts",
            weights=weights,
            bias=bias,
        )
        return Model(description, [scorer])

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

    def _features(self, counts: sparse.csr_array, labels: list[int]) -> Integers:
        """The terms that occur more than once, or else all that occur."""
        frequencies = counts.sum(axis=0)
        if not frequencies.any():
            assert self._settings.features
            name = FEATURE_NAMES[self._settings.features].lower()
            raise InputError(f"The examples hold no {name}: there is nothing to learn from.")
        kept = np.flatnonzero(frequencies > min(1, frequencies.max() - 1))
        if not self._settings.information_gain:
            return kept
        gain = information_gain(membership(labels, len(self._classes)), counts[:, kept])
        return kept[gain > 0] if gain.any() else kept

    def _fit_svm(self, features: sparse.csr_array, labels: list[int]) -> tuple[Floats, Floats]:
        from sklearn.svm import LinearSVC

        with _LIBLINEAR:
            svm = LinearSVC(random_state=self._settings.seed, max_iter=10_000).fit(features, labels)
        if len(self._classes) == 2:  # one margin serves both classes
            return svm.coef_.T * [-1, 1], svm.intercept_ * [-1, 1]
        return svm.coef_.T, svm.intercept_


def _cut_of(features: FeatureSet) -> Cut:
    return "words" if features in ("function_words", "content_words") else features


def _fit_naive_bayes(counts: sparse.csr_array, members: sparse.csr_array) -> tuple[Floats, Floats]:
    """Multinomial, with add-one smoothing. scikit-learn's input checks take longer than this."""
    smoothed, sizes = (members @ counts).toarray() + 1, members.sum(axis=1)
    weights = np.log(smoothed) - np.log(smoothed.sum(axis=1, keepdims=True))
    return weights.T, np.log(sizes) - np.log(sizes.sum())
