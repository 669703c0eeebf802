"""Ranking a pile of texts by how likely each is to be of one class, from those read so far."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from webst_core.errors import InputError
from webst_core.recipes.auto.ridge import Block, Features, Rows, fit_ridge
from webst_core.text.arrays import Integers, unit_vectors
from webst_core.text.batch import Batch
from webst_core.text.encoders.encoder import Encoder
from webst_core.text.tokens import terms_of

# The last few wanted texts are found by rare words, so words count for more than in the learner.
_WORDS, _WANTED_WEIGHT, _PENALTY = 0.9, 10, 3
_MOST_TERMS, _CHARACTERS = 300_000, 5000
LAG = 5  # texts past the one on show that keep their places when the ranking changes


class Pile:
    """TF-IDF of words and pairs of words, beside the embedding, both seen from the pile's mean."""

    def __init__(self, texts: Batch, language: str, encoder: Encoder | None) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import

        self._encoder = encoder
        self._words = TfidfVectorizer(
            analyzer=partial(_words_and_pairs, language),
            sublinear_tf=True,
            max_features=_MOST_TERMS,
        )
        try:
            words = self._words.fit_transform(texts.texts)
        except ValueError as error:
            raise InputError("These texts hold no words to rank them by.") from error
        self._origin = texts.embeddings(encoder).mean(axis=0) if encoder else 0
        self.features = self._features(texts, words)
        self._centre = [np.asarray(b.values.mean(axis=0)).ravel() for b in self.features.blocks]

    def features_of(self, texts: Batch) -> Features:
        """Of texts from outside the pile."""
        if not len(texts):
            return self.features.rows([])
        return self._features(texts, self._words.transform(texts.texts))

    def _features(self, texts: Batch, words: object) -> Features:
        present = np.ones(len(texts))
        blocks = [Block(sparse.csr_array(words) * _WORDS**0.5, present)]
        if self._encoder:
            places = unit_vectors(texts.embeddings(self._encoder) - self._origin)
            blocks.append(Block((places * (1 - _WORDS) ** 0.5).astype(np.float32), present))
        return Features(blocks)

    def ranked(self, known: Features, are_wanted: Sequence[bool], about: Features) -> Integers:
        """The pile's rows, the likeliest first. `about` is any description of the class."""
        wanted = np.array(are_wanted, float)
        prior = about.sums(np.ones((len(about), 1)), self._centre)
        rows = Rows(known, self._centre, wanted[:, None], 1 + (_WANTED_WEIGHT - 1) * wanted)
        scores = self.features.scores(fit_ridge([rows], prior, _PENALTY), self._centre)
        return np.argsort(-scores[:, 0], kind="stable")


def _words_and_pairs(language: str, text: str) -> list[str]:
    words = terms_of(text[:_CHARACTERS], language)
    return [*words, *map(" ".join, pairwise(words))]
