"""The published training: a learner over counted terms, and m more snippets at a time."""

from typing import cast

import numpy as np
from scipy import sparse

from webst_core.errors import InputError
from webst_core.learning.trainer import NO_PREDICTION, Judgement, Taken, Trainer, TrainingData
from webst_core.model.model import Model
from webst_core.model.task import decide
from webst_core.model.word_scorer import weighted
from webst_core.recipes.common_options import ITERATIONS, PER_ITERATION, SEED
from webst_core.recipes.paper.learners import LEARNERS
from webst_core.recipes.paper.options import FEATURES, FRESH_POOLS, INFORMATION_GAIN, LEARNER
from webst_core.recipes.settings import Settings
from webst_core.text.arrays import Booleans, Integers
from webst_core.text.gain import information_gain, membership
from webst_core.text.ngrams import Cut
from webst_core.text.tokens import stop_words


class PaperTrainer(Trainer):
    def __init__(self, data: TrainingData, settings: Settings) -> None:
        super().__init__(data, settings.or_default(ITERATIONS), settings[PER_ITERATION])
        self._settings, self._language = settings, data.examples.language
        self._description = data.describe("paper", settings.or_default(LEARNER))
        self._learner = LEARNERS[settings.or_default(LEARNER)]
        self._labels, features = data.examples.class_numbers, settings.or_default(FEATURES)

        is_part_of_words = features in ("function_words", "content_words")
        self._cut = "words" if is_part_of_words else cast(Cut, features)
        batches = (data.example_texts, data.snippet_texts)
        counted = [batch.terms(self._language, self._cut) for batch in batches]
        terms = counted[0].columns.keys() | counted[1].columns.keys()
        if features == "content_words":
            terms -= stop_words(self._language)
        elif features == "function_words":
            terms &= stop_words(self._language)
        self._terms = np.array(sorted(terms), dtype=object)
        self._counts = sparse.vstack([each.over(self._terms.tolist()) for each in counted], "csr")

    def fit(self, taken: Taken) -> Model:
        rows, examples = sorted(taken), len(self._labels)
        counts = self._counts[[*range(examples), *(examples + row for row in rows)]]
        labels = self._labels + [taken[row] for row in rows]
        kept = self._features(counts, labels)
        terms = weighted(counts[:, kept], self._learner.weighting)
        weights, bias = self._learner.fit(terms, labels, self._settings[SEED])
        scorer = self._learner.scorer(
            language=self._language,
            vocabulary=tuple(self._terms[kept].tolist()),
            cut=self._cut,
            weighting=self._learner.weighting,
            weights=weights,
            bias=bias,
        )
        return Model(self._description, [scorer])

    def judge(self, model: Model) -> Judgement:
        scores = model.scores(self.data.snippet_texts)
        known = model.has_evidence(self.data.snippet_texts)
        predicted = np.where(known, decide(scores), NO_PREDICTION)
        return Judgement(predicted, self._learner.confidence(scores))

    def tie_order(self) -> Integers:
        if not self._learner.breaks_ties_at_random:
            return super().tie_order()
        return np.random.default_rng(self._settings[SEED]).permutation(len(self.data.snippets))

    def offered(self, iteration: int) -> Booleans:
        if not self._settings[FRESH_POOLS]:
            return super().offered(iteration)
        pool_of = self.data.pool.successive(self.iterations)
        return np.array([pool_of[snippet.id] == iteration for snippet in self.data.snippets])

    def _features(self, counts: sparse.csr_array, labels: list[int]) -> Integers:
        """The terms that occur more than once, or else all that occur."""
        frequencies = counts.sum(axis=0)
        if not frequencies.any():
            name = FEATURES.shown(self._settings.or_default(FEATURES)).lower()
            raise InputError(f"The examples hold no {name}: there is nothing to learn from.")
        kept = np.flatnonzero(frequencies > 1 if frequencies.max() > 1 else frequencies)
        if not self._settings[INFORMATION_GAIN]:
            return kept
        members = membership(labels, len(self._description.classes))
        gain = information_gain(members, counts[:, kept])
        return kept[gain > 0] if gain.any() else kept
