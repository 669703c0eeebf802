"""Stems, weighted by how rare their words are in general usage."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
import tantivy

from webst_core.text.language import language_name
from webst_core.text.matrix import TermMatrix, unit_rows
from webst_core.text.tokens import stop_words

_STEMMED = "ar da de el en es fi fr hu it nl no pt ro ru sv tr"
_FREQUENCY_LIST = {"hr": "sh", "no": "nb", "tl": "fil"}
# On the Zipf scale, 3 is once in a million words and 6 is once in a thousand. A word weighs its
# distance below the top, and all rare words weigh the same.
_ZIPF_TOP, _ZIPF_RARE = 7.5, 4.0
_ZIPF_UNKNOWN, _ZIPF_PART = 2.0, 3.3
_LONGEST_PART = 14
_UNSPACED = ("ja", "zh")


def with_stemmer(builder: tantivy.TextAnalyzerBuilder, language: str) -> tantivy.TextAnalyzer:
    if language in _STEMMED.split():
        builder = builder.filter(tantivy.Filter.stemmer(language_name(language).lower()))
    return builder.build()


@cache
def _stemmer(language: str) -> tantivy.TextAnalyzer:
    return with_stemmer(tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw()), language)


def stem(word: str, language: str) -> str:
    return _stemmer(language).analyze(word)[0]


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    code = _FREQUENCY_LIST.get(language, language)
    return wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}


def zipf(word: str, language: str) -> float:
    """How common a word is, or 0 if it is unknown."""
    if not (frequencies := _frequencies(language)):
        return _ZIPF_TOP if word in stop_words(language) else _ZIPF_RARE
    return 9 + math.log10(frequencies.get(word.casefold(), 1e-9))


def _parts(word: str, language: str) -> Iterator[str]:
    """The known words inside an unknown one, such as a hashtag, longest first from the left."""
    shortest = 2 if language in _UNSPACED else 4
    if len(word) < shortest + 2 or zipf(word, language) > _ZIPF_UNKNOWN:
        return
    start = 0
    while start + shortest <= len(word):
        ends = range(min(len(word), start + _LONGEST_PART), start + shortest - 1, -1)
        end = next((end for end in ends if zipf(word[start:end], language) > _ZIPF_PART), None)
        if end:
            yield word[start:end]
        start = end or start + 1


def weigh_stems(counts: TermMatrix, language: str) -> TermMatrix:
    """Rows of unit length, each of which depends on its own text alone."""
    pieces = TermMatrix.count([word, *_parts(word, language)] for word in counts.columns)
    counts = TermMatrix(pieces.columns, counts.values @ pieces.values)
    rarity = np.array(
        [_ZIPF_TOP - max(_ZIPF_RARE, zipf(word, language)) for word in counts.columns]
    )
    merge = TermMatrix.count(
        [stem(word, language)] if len(word) > 1 and weight > 0 else []
        for word, weight in zip(counts.columns, rarity, strict=True)
    )
    occurrences = (counts.values @ merge.values).sorted_indices()
    weights = (counts.values @ merge.values.multiply(rarity[:, None])).sorted_indices()
    weights.data *= (1 + np.log(occurrences.data)) / occurrences.data
    return TermMatrix(merge.columns, unit_rows(weights))
