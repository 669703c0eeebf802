"""Finding texts that copy others, whole, in part, or with a few words changed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from webst_core.records import Record
from webst_core.text.reader import Reader
from webst_core.text.tokens import terms_of
from webst_core.wording import agreeing


class _Rule(NamedTuple):
    run: int  # words
    share: float  # of the shorter text's runs
    least: int  # shared runs


_EXCERPT, _REWORDED = _Rule(6, 0.5, 3), _Rule(3, 0.7, 6)
# A run that joins more pairs of texts than this is boilerplate, and would cost quadratic time.
_MOST_PAIRS = 2500
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Hashes = NDArray[np.uint64]


class Leaks(Record):
    """How many copies were kept apart from the test set."""

    examples: int = 0  # test documents that copy an example, and are not scored
    own_texts: int = 0
    snippets: int = 0

    def notes(self) -> list[str]:
        counts = {
            "test document|documents copies|copy an example, and went unscored.": self.examples,
            "own text|texts copies|copy a test document, and trained nothing.": self.own_texts,
            "snippet|snippets copies|copy a test document, and trained nothing.": self.snippets,
        }
        return [agreeing(count, note) for note, count in counts.items() if count]


def copies_of(originals: Iterable[str], candidates: Sequence[str]) -> frozenset[int]:
    """The positions of the candidates that copy an original, or that an original copies."""
    theirs = frozenset(originals if candidates else ())
    return _copies(theirs, tuple(candidates)) if theirs else frozenset()


@lru_cache(maxsize=8)  # a change of recipe splits the same texts again
def _copies(originals: frozenset[str], candidates: tuple[str, ...]) -> frozenset[int]:
    reader = Reader.of((), [*originals, *candidates])  # a common banner makes no copy
    theirs = [_hashed_words(text, reader) for text in originals]
    ours, whole = [_hashed_words(text, reader) for text in candidates], set(theirs)
    copies = {at for at, words in enumerate(ours) if words in whole}
    for rule in (_EXCERPT, _REWORDED):
        copies.update(_overlapping(theirs, ours, rule)[1].tolist())
    return frozenset(copies)


def later_copies(texts: Sequence[str]) -> set[int]:
    """The positions of the texts that copy a longer one, or an earlier one as long."""
    hashed = list(map(_hashed_words, texts))
    ranks = np.argsort(np.argsort([-len(words) for words in hashed], kind="stable"))
    first, second = _overlapping(hashed, None, _REWORDED)
    return set(second[ranks[first] < ranks[second]].tolist())


@lru_cache(maxsize=30_000)  # the draws of an experiment meet the same texts again and again
def _hashed_words(text: str, reader: Reader | None = None) -> bytes:
    text = reader.message(text) if reader else text
    return np.array(list(map(hash, terms_of(text) or [text.strip()])), np.int64).tobytes()


def _runs(texts: list[bytes], length: int) -> tuple[NDArray[np.intp], Hashes]:
    """Every run of words, after the position of its text."""
    words = np.frombuffer(b"".join(texts), np.uint64)
    owners = np.repeat(np.arange(len(texts)), [len(text) // words.itemsize for text in texts])
    starts = max(0, len(words) - length + 1)
    runs = np.zeros(starts, np.uint64)
    for offset in range(length):
        runs = runs * _MULTIPLIER + words[offset : offset + starts]
    within_one_text = owners[:starts] == owners[length - 1 :]
    return owners[:starts][within_one_text], runs[within_one_text]


def _overlapping(
    theirs: list[bytes], ours: list[bytes] | None, rule: _Rule
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pairs of positions. Without `ours`, `theirs` are compared among themselves."""
    texts = theirs + (ours or [])
    owners, runs = _runs(texts, rule.run)
    distinct, columns = np.unique(runs, return_inverse=True)
    shape = (len(texts), len(distinct))
    holds = sparse.csr_array((np.ones(len(runs), np.int32), (owners, columns)), shape=shape).sign()
    left, right = holds[: len(theirs)], holds[len(theirs) :] if ours else holds
    pairs = left.sum(axis=0) * right.sum(axis=0)
    telling = np.flatnonzero((pairs > (not ours)) & (pairs <= _MOST_PAIRS))
    shared = (left[:, telling] @ right[:, telling].T).tocoo()
    shorter = np.minimum(left.sum(axis=1)[shared.row], right.sum(axis=1)[shared.col])
    copied = shared.data >= np.maximum(rule.least, rule.share * shorter)
    return shared.row[copied], shared.col[copied]
