"""Each word's frequency in each class, and its information gain."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy

from webst_core.corpus.corpus import Corpus
from webst_core.queries.plan import Origin, Word
from webst_core.text.batch import Batch
from webst_core.text.tokens import stop_words

_ZERO_GAIN = 1e-12
_LONGEST_WORD = 60


class WordStatistics:
    """Arrays have a row for each class and a column for each word, both in sorted order."""

    def __init__(self, corpus: Corpus) -> None:
        self.batch = batch = Batch(corpus.texts)
        self.classes = corpus.classes
        self.vocabulary = sorted(batch.counts.columns.keys() - stop_words(corpus.language))
        self.column = {word: at for at, word in enumerate(self.vocabulary)}
        # An unspaced sentence or an encoded attachment is no word to search with.
        self.searchable = np.array([len(w) <= _LONGEST_WORD for w in self.vocabulary], dtype=bool)
        counts = batch.counts.over(self.vocabulary)
        in_class = np.equal.outer(range(len(self.classes)), corpus.class_numbers)
        self.members = members = sparse.csr_array(in_class.astype(float))
        self.sizes: NDArray[np.float64] = members.sum(axis=1)
        self.frequency: NDArray[np.float64] = (members @ counts).toarray()
        holders = (members @ counts.sign()).toarray()
        self.gain = _information_gain(holders, self.sizes[:, None])

    def describe(self, row: int, word: str, score: float, origin: Origin) -> Word:
        at = self.column.get(word)
        frequency, gain = (0, 0.0) if at is None else (self.frequency[row, at], self.gain[at])
        return Word(word=word, frequency=int(frequency), gain=gain, score=score, origin=origin)


def _information_gain(
    holders: NDArray[np.float64], sizes: NDArray[np.float64]
) -> NDArray[np.float64]:
    """H(class) − H(class | the word is in the document), in bits."""

    def total_entropy(counts: NDArray[np.float64]) -> NDArray[np.float64]:
        # Summed in sorted order, so that words with equal gain tie exactly.
        total = counts.sum(axis=0)
        return np.asarray(xlogy(total, total) - np.sort(xlogy(counts, counts), axis=0).sum(axis=0))

    remaining = total_entropy(holders) + total_entropy(sizes - holders)
    gain = (total_entropy(sizes) - remaining) / (sizes.sum() * np.log(2))
    return np.where(gain > _ZERO_GAIN, gain, 0.0)
