"""Each word's frequency in each class, and its information gain."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from webst_core.corpus.corpus import Corpus, Document
from webst_core.queries.plan import Origin, Word
from webst_core.queries.privacy import private_words
from webst_core.text.batch import Batch
from webst_core.text.gain import information_gain, membership
from webst_core.text.tokens import stop_words

_LONGEST_WORD = 60


class WordStatistics:
    """Arrays have a row for each class and a column for each word, both in sorted order."""

    def __init__(self, corpus: Corpus, keep_stop_words: bool = False) -> None:
        self.batch = batch = Batch(corpus.texts).read_by(corpus.reader)
        self.classes = corpus.classes
        dropped = frozenset() if keep_stop_words else stop_words(corpus.language)
        self.vocabulary = [
            word for word in batch.terms(corpus.language).columns if word not in dropped
        ]
        self.column = {word: at for at, word in enumerate(self.vocabulary)}
        counts = batch.terms(corpus.language).over(self.vocabulary)
        self.members = members = membership(corpus.class_numbers, len(self.classes))
        self.sizes: NDArray[np.float64] = members.sum(axis=1)
        self.frequency: NDArray[np.float64] = (members @ counts).toarray()
        self.gain = information_gain(members, counts)
        totals = dict(zip(self.vocabulary, self.frequency.sum(axis=0).tolist(), strict=True))
        given = set(corpus.texts)
        texts = [*corpus.texts, *(text for text in batch.texts if text not in given)]
        private = private_words(texts, corpus.language, lambda word: totals.get(word, 0))
        # An encoded attachment is no word to search with either.
        self.searchable = np.array(
            [len(word) <= _LONGEST_WORD and word not in private for word in self.vocabulary], bool
        )

    def describe(self, row: int, word: str, score: float, origin: Origin) -> Word:
        at = self.column.get(word)
        frequency, gain = (0, 0.0) if at is None else (self.frequency[row, at], self.gain[at])
        return Word(word=word, frequency=int(frequency), gain=gain, score=score, origin=origin)


def statistics_of(corpus: Corpus, keep_stop_words: bool = False) -> WordStatistics:
    return _statistics(corpus.documents, tuple(corpus.classes), corpus.language, keep_stop_words)


@lru_cache(maxsize=4)  # a change of recipe or source plans from the same examples again
def _statistics(
    documents: tuple[Document, ...], classes: tuple[str, ...], language: str, keep_stop_words: bool
) -> WordStatistics:
    corpus = Corpus.model_construct(
        documents=documents, language=language, descriptions=dict.fromkeys(classes, "")
    )
    return WordStatistics(corpus, keep_stop_words)
