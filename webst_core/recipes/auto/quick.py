"""Classifying a large file quickly: a compact model answers where it is sure.

The full model reads the first rows, and so teaches it. From then on, the full model reads a random
sample of each block, which measures their agreement, and the rows that the compact one is least
sure of, which teach it more.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from webst_core.model.decision import Prediction
from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.model import Model
from webst_core.model.quick_report import QuickReport
from webst_core.model.word_scorer import WordScorer
from webst_core.recipes.auto.distilling import Student, Targets, WordVectors
from webst_core.recipes.auto.tuning import QuickTuning, Tuning
from webst_core.text.arrays import Booleans, Floats
from webst_core.text.batch import Batch
from webst_core.text.parts import Text

_LEARNED_CHARACTERS = 20_000


class _Read(NamedTuple):
    """By the full model."""

    prediction: Prediction
    chances: Floats


class _Check(NamedTuple):
    """A random row, as both models saw it."""

    sureness: float  # the compact model's
    agrees: bool
    confidence: float  # the full model's, in the compact one's answer
    loss: float  # how much likelier it thinks its own. Differing on a toss-up costs little.


class QuickClassifier:
    """Give it a file's blocks in order, each of `block_size` texts."""

    def __init__(self, full: Model, tuning: Tuning | None = None) -> None:
        tuning = tuning or Tuning()
        self._full, self._tuning = full, tuning.quick
        self._compact = replace(tuning.compact, sharpness=1)  # the checks set the confidence
        # That part of the full model is quick already, so only the rest has to be learned.
        by_words, embedding = full.scorer(WordScorer), full.scorer(EmbeddingScorer)
        assert by_words and embedding
        self._by_words, self._embedding = by_words, embedding
        self._form, self._random = full.answer_form, np.random.default_rng(0)
        self._lessons: list[tuple[str, Floats]] = []
        self._taught_from = 0
        self._student: Model | None = None
        self._words: WordVectors | None = None
        self._checks = deque[_Check](maxlen=self._tuning.remembered_checks)
        self.report = QuickReport()

    @property
    def block_size(self) -> int:
        """Small at first, while the compact model still has much to learn."""
        return min(self._tuning.block, self._tuning.first_rows + self.report.rows // 4)

    def classify(self, texts: Sequence[str | Text]) -> list[Prediction]:
        batch, answers = self._full.read(Batch(texts)), dict[int, Prediction]()
        self._learn()
        if self._student:
            answers = self._answer_where_sure(self._student, batch)
        rest = self._ask_the_full_model(
            batch, [at for at in range(len(batch)) if at not in answers]
        )
        answers |= {at: each.prediction for at, each in rest.items()}
        self.report = self.report.changed(rows=self.report.rows + len(batch))
        return [answers[at] for at in range(len(batch))]

    def _answer_where_sure(self, student: Model, batch: Batch) -> dict[int, Prediction]:
        """The sample's answers are the full model's."""
        guesses = student.predictions(batch)
        sureness = self._form.task.margins(student.scores(batch))
        sureness[[self._form.answer(each) is None for each in guesses]] = -np.inf
        wanted = max(
            self._tuning.least_checks - len(self._checks), self._tuning.sample * len(batch)
        )
        sample = sorted(self._random.permutation(len(batch))[: int(wanted) + 1].tolist())
        read = self._ask_the_full_model(batch, sample)
        checks = [self._check(guesses[at], sureness[at], *each) for at, each in read.items()]
        self._checks.extend(checks)

        least = _least_sureness(self._checks, self._tuning)
        answers = {at: each.prediction for at, each in read.items()}
        like_those_answered = [each for each in checks if each.sureness >= least]
        if _has_drifted(like_those_answered, self._tuning.drift):
            return answers
        confidences = _confidences(sureness, self._checks)
        is_sure: Booleans = (sureness >= least) & (confidences > self._form.threshold)
        is_sure[sample] = False
        for at in np.flatnonzero(is_sure).tolist():
            answers[at] = guesses[at]._replace(confidence=float(confidences[at]))
        self.report = self.report.changed(
            answered=self.report.answered + int(is_sure.sum()),
            sampled=self.report.sampled + len(like_those_answered),
            agreed=self.report.agreed + sum(each.agrees for each in like_those_answered),
        )
        return answers

    def _check(
        self, guess: Prediction, sureness: float, full: Prediction, chances: Floats
    ) -> _Check:
        answer = self._form.answer(full)
        if answer == guess.label:
            return _Check(sureness, True, full.confidence, 0)
        is_guessed = np.isin(self._form.classes, self._form.classes_in(guess.label))
        confidence = float(self._form.task.chance_of(is_guessed[None], chances[None])[0])
        loss = max(0, full.confidence - confidence) if answer else self._tuning.missed_unsure
        return _Check(sureness, False, confidence, loss)

    def _ask_the_full_model(self, batch: Batch, rows: list[int]) -> dict[int, _Read]:
        if not rows:
            return {}
        asked = batch.rows(rows)
        lessons = zip(
            asked.texts, self._full.scores(asked) - self._by_words.scores(asked), strict=True
        )
        for text, scores in islice(lessons, self._tuning.lessons - len(self._lessons)):
            self._lessons.append((text[:_LEARNED_CHARACTERS], scores))
        read = map(
            _Read, self._full.predictions(asked), self._full.probabilities(asked), strict=True
        )
        return dict(zip(rows, read, strict=True))

    def _learn(self) -> None:
        """Whenever there is a good deal more to learn from."""
        count, facts = len(self._lessons), self._full.description
        if count == self._taught_from or count < min(
            self._tuning.lessons, self._tuning.growth * self._taught_from
        ):
            return
        if self._words is None:
            self._words = WordVectors(
                facts.language,
                len(facts.classes),
                self._embedding.open(),
                self._compact.common_words,
            )
        texts = Batch(text for text, _ in self._lessons)
        scores = np.vstack([scores for _, scores in self._lessons])
        targets = Targets.of(scores, scores.mean(axis=0), self._form.task)
        scorers = Student(self._words, [texts], self._compact).fit(np.arange(count), targets)
        self._student = Model(
            facts.changed(everything_else=None, threshold=0), [self._by_words, *scorers]
        )
        self._taught_from = count


def _least_sureness(checks: Sequence[_Check], tuning: QuickTuning) -> float:
    """The lowest at which accuracy over all the rows is expected to stay within the limit."""
    least, loss = np.inf, tuning.unseen_loss
    for each in sorted(checks, reverse=True):
        loss += each.loss
        if loss > tuning.loss * len(checks) or each.sureness == -np.inf:
            break
        least = each.sureness
    return least


def _has_drifted(checks: list[_Check], most_loss: float) -> bool:
    """A sorted file, for one, moves on to rows that are unlike those before."""
    return not checks or sum(each.loss for each in checks) > 1 + most_loss * len(checks)


def _confidences(sureness: Floats, checks: Sequence[_Check]) -> Floats:
    """What the full model's confidence has been, on average, where the compact one was as sure."""
    known = sorted(each for each in checks if each.sureness > -np.inf)
    fitted = isotonic_regression([each.confidence for each in known]).x
    return np.asarray(np.interp(sureness, [each.sureness for each in known], fitted).round(4))
