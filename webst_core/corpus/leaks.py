"""Finding texts that copy others, whole, in part, or with a few words changed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from webst_core.records import Record
from webst_core.text.tokens import terms_of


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
            "test document(s) are not scored, because they copy an example.": self.examples,
            "own text(s) copy a test document, and were kept out of training.": self.own_texts,
            "snippet(s) copy a test document, and were kept out of training.": self.snippets,
        }
        return [f"{count:,} {note}" for note, count in counts.items() if count]


def copies_of(originals: Iterable[str], candidates: Sequence[str]) -> set[int]:
    """The positions of the candidates that copy an original, or that an original copies."""
    theirs = list(map(_hashed_words, set(originals))) if candidates else []
    if not theirs:
        return set()
    ours, whole = list(map(_hashed_words, candidates)), set(theirs)
    copies = {at for at, words in enumerate(ours) if words in whole}
    for rule in (_EXCERPT, _REWORDED):
        copies.update(_overlapping(theirs, ours, rule).tolist())
    return copies


@lru_cache(maxsize=30_000)  # the draws of an experiment meet the same texts again and again
def _hashed_words(text: str) -> bytes:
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


def _overlapping(theirs: list[bytes], ours: list[bytes], rule: _Rule) -> NDArray[np.intp]:
    owners, runs = _runs(theirs + ours, rule.run)
    distinct, columns = np.unique(runs, return_inverse=True)
    shape = (len(theirs) + len(ours), len(distinct))
    holds = sparse.csr_array((np.ones(len(runs), np.int32), (owners, columns)), shape=shape).sign()
    left, right = holds[: len(theirs)], holds[len(theirs) :]
    pairs = left.sum(axis=0) * right.sum(axis=0)
    telling = np.flatnonzero((pairs > 0) & (pairs <= _MOST_PAIRS))
    shared = (left[:, telling] @ right[:, telling].T).tocoo()
    shorter = np.minimum(left.sum(axis=1)[shared.row], right.sum(axis=1)[shared.col])
    return np.asarray(shared.col[shared.data >= np.maximum(rule.least, rule.share * shorter)])
