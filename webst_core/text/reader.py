"""The text as Webst reads it, in training and in prediction alike."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from webst_core.records import Record
from webst_core.text.mail import own_words
from webst_core.text.markup import without_markup
from webst_core.text.passages import sentences_of
from webst_core.text.tokens import words_of

_SAMPLE_TEXTS, _SAMPLE_SENTENCES = 300, 60
_FEWEST_WORDS = 3
_SHARED_BY, _FEWEST_UNLABELLED = 0.2, 4


class Reader(Record):
    """`shared` has fingerprints of the sentences that many texts hold, which tell nothing."""

    shared: tuple[str, ...] = ()
    language: str = "en"

    @classmethod
    def of(
        cls, examples: Sequence[tuple[str, str]], unlabelled: Sequence[str], language: str = "en"
    ) -> Reader:
        """A sentence that the examples of only one class hold may be what tells that class."""
        labels = dict(examples)
        sample = _sample(labels)
        holders, least = _holders(sample), _SHARED_BY * len(sample)
        shared = {
            key
            for key, texts in holders.items()
            if len(texts) >= least and len({labels[text] for text in texts}) > 1
        }
        own = _sample(unlabelled)
        least = max(_FEWEST_UNLABELLED, _SHARED_BY * len(own))
        shared |= {key for key, texts in _holders(own).items() if len(texts) >= least} - {*holders}
        return cls(shared=sorted(shared), language=language)

    def message(self, text: str) -> str:
        message = unwrapped(text)
        if not self.shared:
            return message
        shared = _as_set(self.shared)
        rest = "".join(each for each in sentences_of(message) if _key(each) not in shared)
        return rest.strip() or message


def unwrapped(text: str) -> str:
    return own_words(without_markup(text))


@lru_cache(maxsize=8)
def _as_set(keys: tuple[str, ...]) -> frozenset[str]:
    return frozenset(keys)


def _sample(texts: Iterable[str]) -> tuple[str, ...]:
    ordered = sorted(set(texts))
    return tuple(ordered[:: len(ordered) // _SAMPLE_TEXTS + 1])


@lru_cache(maxsize=8)
def _holders(texts: tuple[str, ...]) -> dict[str, list[str]]:
    """For each sentence, the texts that hold it. Of a long text, only both ends count."""
    holders = defaultdict(list)
    for text in texts:
        sentences = sentences_of(unwrapped(text))
        ends = {*sentences[:_SAMPLE_SENTENCES], *sentences[-_SAMPLE_SENTENCES:]}
        for key in set(filter(None, map(_key, ends))):
            holders[key].append(text)
    return dict(holders)


def _key(sentence: str) -> str:
    """Whatever its numbers. A very short sentence has none, since it may well recur by chance."""
    words = words_of(sentence)
    if len(words) < _FEWEST_WORDS:
        return ""
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:12]
