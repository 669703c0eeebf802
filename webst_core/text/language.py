"""Which language a set of texts is in."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from webst_core.text.identifier import language_scores
from webst_core.text.matrix import TermMatrix
from webst_core.text.polarity import NEGATED
from webst_core.text.reader import unwrapped
from webst_core.text.stems import has_word_list, zipfs
from webst_core.text.tokens import stop_words, words_of

_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 100, 300
# A few English titles full of product names score close to several languages.
_ENGLISH_HEAD_START = 12.0
_FEWEST_WORDS, _PLAIN_LEAD, _PLAIN_LEAD_A_CHARACTER = 4, 25, 0.3
# With more stop words than this, a text needs no check. Few languages share English's.
_NATIVE_SHARE = {"en": 0.2}
_USUAL_ZIPF, _CLEAR_LEAD = 3.6, 20  # the mean of a text's words is about 5 in their own language
_STOP_WORDS_IN_PROSE = 0.08  # their least share
_STRAY_SHARE = 0.25  # single short texts are sometimes misjudged


def detect_language(texts: Iterable[str]) -> str:
    return evident_language(texts) or "en"


def evident_language(texts: Iterable[str]) -> str | None:
    """`None` if only their spelling suggests another one than English, as names' often does."""
    sample = "\n".join(_sample(texts))
    language = _language_of(sample)
    if language == "en":
        return language
    words = words_of(sample, language)
    own_stop_words = stop_words(language) - stop_words("en")
    if sum(word in own_stop_words for word in words) > _STOP_WORDS_IN_PROSE * len(words):
        return language
    if 2 * sum(map(str.isascii, words)) < len(words):
        return language
    if has_word_list(language):
        lead = np.sum(zipfs(words, language) - zipfs(words, "en"))
        return language if lead > len(words) else None  # ten times as common, on average
    return None


def mixes_languages(texts: Iterable[str]) -> bool:
    """Whether a good part of these mostly English texts is in some other language."""
    others = [_language_of(text) != "en" for text in _sample(texts)]
    return sum(others) > _STRAY_SHARE * len(others)


@lru_cache(maxsize=30_000)  # the draws of an experiment find the same snippets again
def is_foreign(text: str, language: str) -> bool:
    """Only when it is plain. Names, and a quoted phrase or two, do not make a text foreign."""
    words, known = words_of(text, language), stop_words(language)
    common = len([word for word in words if word in known])
    if len(words) < _FEWEST_WORDS or common > _NATIVE_SHARE.get(language, 0.35) * len(words):
        return False
    scores = language_scores(text)
    lead = max(scores.values()) - scores.get(language, math.inf)
    return bool(lead > max(_PLAIN_LEAD, _PLAIN_LEAD_A_CHARACTER * len(text)))


def foreign_rows(texts: Sequence[str], counts: TermMatrix, language: str) -> list[int]:
    """The texts that are in another language. Only those made of unusual words are examined."""
    if not has_word_list(language):
        return []
    words = [term.removeprefix(NEGATED) for term in counts.columns]
    is_word = np.array([word[0].isalpha() for word in words], float)
    lengths = counts.values @ is_word
    commonness = counts.values @ (is_word * zipfs(words, language))
    rows = []
    for row in np.flatnonzero((lengths >= 2) & (commonness < _USUAL_ZIPF * lengths)).tolist():
        opening = texts[row][:_SAMPLE_CHARACTERS]
        scores = language_scores(opening)
        lead = max(scores.values()) - scores.get(language, math.inf)
        if lead > max(_CLEAR_LEAD, _PLAIN_LEAD_A_CHARACTER * len(opening)):
            rows.append(row)
    return rows


def _sample(texts: Iterable[str]) -> list[str]:
    ordered = sorted(texts)
    return list(map(_opening, ordered[:: len(ordered) // _SAMPLE_TEXTS + 1]))


@lru_cache(maxsize=4 * _SAMPLE_TEXTS)
def _opening(text: str) -> str:
    return unwrapped(text)[:_SAMPLE_CHARACTERS]


@lru_cache(maxsize=4 * _SAMPLE_TEXTS)
def _language_of(text: str) -> str:
    scores = language_scores(text)
    scores["en"] += _ENGLISH_HEAD_START
    return str(max(scores, key=scores.__getitem__))
