"""Stems, weighted by how rare their words are in general usage."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
import tantivy
from numpy.typing import NDArray
from scipy import sparse

from webst_core.text.language import language_name
from webst_core.text.matrix import TermMatrix, unit_rows
from webst_core.text.tokens import UNSPACED, fold, stop_words

_STEMMED = "ar da de el en es fi fr hu it nl no pt ro ru sv tr"
_FREQUENCY_LIST = {"hr": "sh", "no": "nb", "tl": "fil"}
# On the Zipf scale, 3 is once in a million words and 6 is once in a thousand. A word weighs its
# distance below the top, and all rare words weigh the same.
_ZIPF_TOP, _ZIPF_RARE = 7.5, 4.0
_ZIPF_UNKNOWN, _ZIPF_PART = 2.0, 3.3
_SHORTEST_PART, _LONGEST_PART = 4, 14
_RUN = "#"  # sorts before every stem
_FOLDED = ("ar", "fa", "hi", "ur")  # wordfreq keeps marks that `fold` takes out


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
    known: dict[str, float] = (
        wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}
    )
    if language not in _FOLDED:
        return known
    # Rarest first, so that the commonest spelling of a word has the last say.
    return dict(
        zip(fold("\n".join(reversed(known))).split("\n"), reversed(known.values()), strict=True)
    )


def zipf(word: str, language: str) -> float:
    """How common a word is, or 0 if it is unknown."""
    if not (frequencies := _frequencies(language)):
        return _ZIPF_TOP if word in stop_words(language) else _ZIPF_RARE
    if frequency := frequencies.get(word.casefold()):
        return 9 + math.log10(frequency)
    # Such a word came out of a dictionary, and wordfreq lists only simplified Chinese.
    return _ZIPF_PART if not word.isascii() and UNSPACED.match(word) else 0.0


def is_real_word(word: str, language: str, or_foreign: bool) -> bool:
    """Gibberish is in no list. Most other languages show in their letters or in English's list."""
    if word[1:] == "" and not UNSPACED.match(word):
        return False
    return zipf(word, language) > 0 or (or_foreign and (not word.isascii() or zipf(word, "en") > 0))


def _parts(word: str, language: str) -> Iterator[str]:
    """The known words inside an unknown one, such as a hashtag, longest first from the left."""
    if len(word) < _SHORTEST_PART + 2 or zipf(word, language) > _ZIPF_UNKNOWN:
        return
    start = 0
    while start + _SHORTEST_PART <= len(word):
        ends = range(min(len(word), start + _LONGEST_PART), start + _SHORTEST_PART - 1, -1)
        end = next((end for end in ends if zipf(word[start:end], language) > _ZIPF_PART), None)
        if end:
            yield word[start:end]
        start = end or start + 1


def _rarity(counts: TermMatrix, language: str) -> NDArray[np.float64]:
    commonness = np.array([zipf(word, language) for word in counts.columns])
    return np.asarray(_ZIPF_TOP - commonness.clip(_ZIPF_RARE, _ZIPF_TOP))


def weigh_stems(counts: TermMatrix, language: str) -> TermMatrix:
    """Rows of unit length, each of which depends on its own text alone."""
    pieces = TermMatrix.count([word, *_parts(word, language)] for word in counts.columns)
    counts = TermMatrix(pieces.columns, counts.values @ pieces.values)
    rarity = _rarity(counts, language)
    merge = TermMatrix.count(
        [stem(word, language)] if (word[1:] or UNSPACED.match(word)) and weight > 0 else []
        for word, weight in zip(counts.columns, rarity, strict=True)
    )
    occurrences = (counts.values @ merge.values).sorted_indices()
    weights = (counts.values @ merge.values.multiply(rarity[:, None])).sorted_indices()
    weights.data *= (1 + np.log(occurrences.data)) / occurrences.data
    return TermMatrix(merge.columns, unit_rows(weights))


def _letter_runs(word: str) -> list[str]:
    padded, sizes = (word, (1, 2)) if UNSPACED.match(word) else (f" {word} ", (3, 4, 5))
    return [_RUN + padded[at : at + n] for n in sizes for at in range(len(padded) - n + 1)]


def with_letter_runs(stems: TermMatrix, counts: TermMatrix, language: str) -> TermMatrix:
    """Runs of letters link the forms and compounds that stems miss. They get half the weight."""
    runs = TermMatrix.count(map(_letter_runs, counts.columns))
    weights = counts.values @ runs.values.multiply(_rarity(counts, language)[:, None] ** 2)
    both = sparse.hstack([unit_rows(weights.sqrt().sorted_indices()), stems.values], "csr")
    columns = {term: at for at, term in enumerate([*runs.columns, *stems.columns])}
    return TermMatrix(columns, both * math.sqrt(0.5))
