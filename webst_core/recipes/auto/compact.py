"""A compact model, taught by the full one: knowledge distillation.

It is linear in a text's stems. A stem's weight is its own, plus what its word vector shares with
the stems that were seen. So it knows words that no training text holds, and yet runs no network.
"""

import numpy as np
from scipy import linalg, sparse

from webst_core.corpus.names import class_phrases
from webst_core.learning.guard import afresh
from webst_core.learning.trainer import Judgement, Stop, Taken, Trainer
from webst_core.model.decision import decide
from webst_core.model.model import Model
from webst_core.model.word_scorer import WordScorer
from webst_core.recipes.auto.trainer import AutoTrainer
from webst_core.recipes.auto.tuning import CompactTuning
from webst_core.recipes.auto.viewing import CUT
from webst_core.text.arrays import Floats, Integers, even_sample
from webst_core.text.batch import Batch, RunBatch
from webst_core.text.encoders.encoder import Encoder
from webst_core.text.polarity import NEGATED
from webst_core.text.stems import commonest_words, words_by_stem

_MOST_TEXTS = 4000  # in one fit, whose time grows with the cube of this
_MOST_OF_ONE_KIND = 1300  # of examples, and of own texts
_MOST_WEIGHTS = 900_000  # in each of two scorers, which keeps the file under 5 MB
_MOST_STEMS = 60_000
_STEP = 1 / 32  # weights are rounded to it, and then pack into under two bytes each


class CompactTrainer(Trainer):
    """The teacher has seen no snippet, and labels each by its text. No query can mislead it."""

    def __init__(self, full: AutoTrainer, encoder: Encoder, tuning: CompactTuning) -> None:
        super().__init__(full.data, full.iterations, full.per_iteration)
        data, self._tuning, self.warnings = full.data, tuning, full.warnings
        self.teacher = teacher = full.fit({})
        self._language, classes = data.examples.language, len(data.examples.classes)
        self._judgement = full.judge(teacher)
        self._description = data.describe("auto", "compact").changed(
            abstains=teacher.description.abstains, multi_label=teacher.description.multi_label
        )

        phrases = filter(None, class_phrases(data.examples).values())
        batches = [
            *(
                each.rows(even_sample(len(each), _MOST_OF_ONE_KIND))
                for each in full.viewer.given_texts
            ),
            RunBatch(phrases, "class names", data.emit).read_by(data.example_texts.reader),
            data.snippet_texts,
        ]
        self._given = sum(map(len, batches[:-1]))
        scores = np.vstack([teacher.scores(batch) for batch in batches])
        if data.examples.multi_label:
            self._bias = scores[: self._given].mean(axis=0)
            self._targets = scores - self._bias
        else:
            self._bias, even = full.log_proportions, scores - full.log_proportions
            self._targets = even - even.mean(axis=1, keepdims=True)

        self._most_stems = min(_MOST_STEMS, _MOST_WEIGHTS // classes)
        common = words_by_stem(commonest_words(self._language, tuning.common_words), self._language)
        common = dict(list(common.items())[: self._most_stems])
        stems = [batch.stems(self._language, cut=CUT) for batch in batches]
        seen = sorted({stem for each in stems for stem in each.columns} - common.keys())
        self._stems, self._common = np.array([*common, *seen], dtype=object), len(common)
        self._texts = sparse.vstack([each.over(self._stems.tolist()) for each in stems], "csr")
        self._vectors = _vectors_of(self._stems.tolist(), common, batches, self._language, encoder)
        self._meanings = self._texts @ self._vectors

    def judge(self, model: Model) -> Judgement:
        return self._judgement

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken | Stop:
        chosen = afresh(ranked, iteration, self.per_iteration)
        return Stop.NOTHING_TO_TAKE if chosen == taken else chosen

    def fit(self, taken: Taken) -> Model:
        """Kernel ridge regression to the teacher's scores."""
        snippets = np.array(sorted(taken), np.intp)
        snippets = snippets[even_sample(len(snippets), _MOST_TEXTS - self._given)]
        rows = np.concatenate([np.arange(self._given), self._given + snippets])
        texts, meanings, own = self._texts[rows], self._meanings[rows], self._tuning.stem_weight**2
        kernel = own * (texts @ texts.T).toarray() + meanings @ meanings.T
        kernel[np.diag_indices_from(kernel)] += self._tuning.ridge
        duals = linalg.cho_solve(linalg.cho_factor(kernel), self._targets_of(rows, taken))
        weights = own * (texts.T @ duals) + self._vectors @ (meanings.T @ duals)
        weights = np.round(self._tuning.sharpness * weights / _STEP) * _STEP + 0.0  # and never -0

        seen = np.setdiff1d(texts.indices, np.arange(self._common))
        strongest = np.argsort(-np.abs(weights[seen]).max(axis=1), kind="stable")
        scorers = [
            self._scorer(np.sort(seen[strongest[: self._most_stems]]), weights, is_common=False),
            self._scorer(np.arange(self._common), weights, is_common=True),
        ]
        return Model(self._description, scorers)

    def _targets_of(self, rows: Integers, taken: Taken) -> Floats:
        """The control arm gives a snippet another class than the teacher does: the two swap."""
        targets = self._targets[rows]
        for at in range(self._given, len(rows)):
            pair = [taken[rows[at] - self._given], decide(targets[[at]])[0]]
            targets[at, pair] = targets[at, pair[::-1]]
        return np.asarray(targets)

    def _scorer(self, stems: Integers, weights: Floats, is_common: bool) -> WordScorer:
        return WordScorer(
            language=self._language,
            vocabulary=tuple(self._stems[stems].tolist()),
            cut=CUT,
            weighting="weighted_stems",
            weights=weights[stems],
            bias=self._bias * is_common,  # once, between the two scorers
            is_common=is_common,
        )


def _vectors_of(
    stems: list[str], common: dict[str, str], batches: list[Batch], language: str, encoder: Encoder
) -> Floats:
    """Of a word for each stem: unit vectors, measured from the mean of the common words'."""
    written = [word for batch in batches for word in batch.terms(language).columns]
    words = words_by_stem(written, language) | common
    vectors = encoder.word_vectors([words.get(stem, stem) for stem in stems]).astype(np.float64)
    vectors -= vectors[: len(common) or None].mean(axis=0)
    vectors[[stem.startswith(NEGATED) for stem in stems]] = 0  # it is not the word's meaning
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
