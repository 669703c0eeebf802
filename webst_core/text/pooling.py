"""One embedding for a long text, from a few of its passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webst_core.text.encoders.encoder import Embeddings
from webst_core.text.passages import passages_of
from webst_core.text.polarity import with_emoji_named
from webst_core.text.stems import zipfs
from webst_core.text.tokens import words_of

MOST_PASSAGES = 3
_PASSAGE_CHARACTERS = 550
_TEXT_SECONDS, _CHARACTER_SECONDS = 0.003, 3.5e-5  # of one core of a small server
_OPENING_WEIGHT = 2
_ZIPF_RARE, _ZIPF_PLAIN = 3.5, 5.5


def passages_to_encode(text: str, language: str) -> list[str]:
    """The opening, and the passages that have the most to say."""
    opening, *later = passages_of(text)
    if len(later) >= MOST_PASSAGES:
        later.sort(key=lambda passage: _substance(passage, language), reverse=True)
    return list(map(with_emoji_named, [opening, *later[: MOST_PASSAGES - 1]]))


def seconds_to_encode(texts: Sequence[str]) -> float:
    lengths = np.fromiter(map(len, texts), np.intp)
    characters = int(lengths.clip(max=MOST_PASSAGES * _PASSAGE_CHARACTERS).sum())
    return len(texts) * _TEXT_SECONDS + characters * _CHARACTER_SECONDS


def _substance(passage: str, language: str) -> float:
    """How rare its words are. One that the language lacks, such as a code, counts for nothing."""
    commonness = zipfs(list(dict.fromkeys(words_of(passage, language))), language)
    rarity = _ZIPF_PLAIN - commonness[commonness > 0].clip(_ZIPF_RARE, _ZIPF_PLAIN)
    return float(rarity.sum() / (len(commonness) + 10))  # a few rare words are not enough


@dataclass(frozen=True)
class Passages:
    """The embeddings of all the texts' passages. Each text's begin at its place in `starts`."""

    vectors: Embeddings
    starts: NDArray[np.intp]
    counts: NDArray[np.intp]

    @classmethod
    def of(cls, vectors: Embeddings, counts: Sequence[int] | NDArray[np.intp]) -> Passages:
        each = np.array(counts, np.intp)
        return cls(vectors, each.cumsum() - each, each)

    def rows(self, positions: list[int]) -> Passages:
        starts, counts = self.starts[positions], self.counts[positions]
        kept = [start + at for start, n in zip(starts, counts, strict=True) for at in range(n)]
        return Passages.of(self.vectors[kept], counts)

    @property
    def are_whole_texts(self) -> bool:
        return len(self.vectors) == len(self.starts)

    @cached_property
    def mean(self) -> Embeddings:
        return self.pooled(np.ones(len(self.vectors)))

    def pooled(self, weights: NDArray[Any]) -> Embeddings:
        """A unit vector for each text. A text of one passage keeps its own, to the last digit."""
        if self.are_whole_texts:
            return self.vectors
        weights = weights.copy()
        weights[self.starts] *= _OPENING_WEIGHT
        pooled, is_long = self.vectors[self.starts], self.counts > 1
        counts, of_long = self.counts[is_long], np.repeat(is_long, self.counts)
        weighted = self.vectors[of_long] * weights[of_long, None]
        sums = np.add.reduceat(weighted, counts.cumsum() - counts)
        pooled[is_long] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return pooled
