"""Stems, weighted by how rare their words are in general usage."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress, islice, repeat, takewhile
from typing import Any

import numpy as np
import tantivy
from numpy.typing import NDArray
from scipy import sparse

from webst_core.text.language_codes import language_name
from webst_core.text.matrix import TermMatrix, unit_rows
from webst_core.text.polarity import EMOJI, NEGATED
from webst_core.text.tokens import UNSPACED, fold, stop_words, words_of
from webst_core.text.unpacked import kept_arrays

_STEMMED = "ar da de el en es fi fr hu it nl no pt ro ru sv tr"
_FREQUENCY_LIST = {"hr": "sh", "no": "nb", "tl": "fil"}
# On the Zipf scale, 3 is once in a million words and 6 is once in a thousand. A word weighs its
# distance below the top, and all rare words weigh the same.
_ZIPF_TOP, _ZIPF_RARE = 7.5, 4.0
_ZIPF_UNKNOWN, _ZIPF_PART = 2.0, 3.3
_ZIPF_TURNED = 4.5
_SHORTEST_PART, _LONGEST_PART = 4, 14
_RUN = "#"  # sorts before every stem
_FOLDED = ("ar", "fa", "hi", "ur")  # wordfreq keeps marks that `fold` takes out


def with_stemmer(builder: tantivy.TextAnalyzerBuilder, language: str) -> tantivy.TextAnalyzer:
    if language in _STEMMED.split():
        builder = builder.filter(tantivy.Filter.stemmer(language_name(language).lower()))
    return builder.build()


@cache
def _stemmer(language: str) -> tantivy.TextAnalyzer:
    return with_stemmer(tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace()), language)


def stems_of(words: Iterable[str], language: str) -> list[str]:
    return _stemmer(language).analyze(" ".join(words))


@cache
def _frequencies(language: str) -> dict[str, float]:
    """The commonest first."""

    def unpack() -> list[Any]:
        import wordfreq

        code = _FREQUENCY_LIST.get(language, language)
        known = wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}
        if language in _FOLDED:
            spellings, known = known, {}
            for word, share in zip(
                fold("\n".join(spellings)).split("\n"), spellings.values(), strict=True
            ):
                known.setdefault(word, share)
        return [np.frombuffer("\n".join(known).encode(), np.uint8), list(known.values())]

    words, shares = kept_arrays("wordfreq", language, unpack)
    return dict(zip(words.tobytes().decode().split("\n"), shares.tolist(), strict=False))


def zipf(word: str, language: str) -> float:
    """How common a word is, or 0 if it is unknown."""
    if not (frequencies := _frequencies(language)):
        return _ZIPF_TOP if word in stop_words(language) else _ZIPF_RARE
    if frequency := frequencies.get(word.casefold()):
        return 9 + math.log10(frequency)
    # Such a word came out of a dictionary, and wordfreq lists only simplified Chinese.
    return _ZIPF_PART if not word.isascii() and UNSPACED.match(word) else 0.0


def commonest_words(language: str, count: int) -> list[str]:
    return [word for word in islice(_frequencies(language), count) if words_of(word) == [word]]


def words_by_stem(words: Sequence[str], language: str) -> dict[str, str]:
    """The first word that gives each stem."""
    first: dict[str, str] = {}
    for stem, word in zip(stems_of(words, language), words, strict=True):
        first.setdefault(stem, word)
    return first


def has_word_list(language: str) -> bool:
    return bool(_frequencies(language))


def real_words(words: Sequence[str], language: str, or_foreign: bool) -> list[str]:
    """Gibberish is in no list. Most other languages show in their letters or in English's list."""
    listed = zipfs(words, language) > 0
    if or_foreign:
        listed |= (zipfs(words, "en") > 0) | np.array([not word.isascii() for word in words], bool)
    return [
        word for word in compress(words, listed.tolist()) if len(word) > 1 or UNSPACED.match(word)
    ]


def zipfs(words: Sequence[str], language: str) -> NDArray[np.float64]:
    """`zipf` of each word, several times sooner."""
    frequencies = _frequencies(language)
    found = np.fromiter(map(frequencies.get, words, repeat(1e-9)), np.float64, len(words))
    commonness: NDArray[np.float64] = 9 + np.log10(found)
    for at in np.flatnonzero(found == 1e-9).tolist():
        if not (frequencies and words[at].isascii()):
            commonness[at] = zipf(words[at], language)
    return commonness


@cache
def _part_lengths(language: str) -> dict[str, list[int]]:
    """For the start of each fairly common word, the lengths of such words, longest first."""
    least, lengths = 10 ** (_ZIPF_PART - 9), defaultdict(set)
    for word, _ in takewhile(lambda entry: entry[1] > least, _frequencies(language).items()):
        if _SHORTEST_PART <= len(word) <= _LONGEST_PART:
            lengths[word[:_SHORTEST_PART]].add(len(word))
    return {start: sorted(each, reverse=True) for start, each in lengths.items()}


def _parts(word: str, language: str) -> Iterator[str]:
    """The known words inside an unknown one, such as a hashtag, longest first from the left."""
    lengths, start = _part_lengths(language), 0
    while start + _SHORTEST_PART <= len(word):
        for length in lengths.get(word[start : start + _SHORTEST_PART], ()):
            if zipf(part := word[start : start + length], language) > _ZIPF_PART:
                yield part
                start += len(part) - 1
                break
        start += 1


def _rarity(commonness: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(_ZIPF_TOP - commonness.clip(_ZIPF_RARE, _ZIPF_TOP))


def _stands_alone(character: str) -> bool:
    return bool(UNSPACED.match(character) or EMOJI.match(character))


def weigh_stems(counts: TermMatrix, language: str) -> TermMatrix:
    """Rows of unit length, each of which depends on its own text alone.

    A stem weighs 1 + log(occurrences), times the mean rarity of the words that gave it.
    """
    stems, terms, rarity = _stems_of_terms(list(counts.columns), language)
    columns = {each: at for at, each in enumerate(sorted(dict.fromkeys(stems)))}
    places = terms, np.array(list(map(columns.get, stems)), np.int32)

    def summed(values: NDArray[np.float64]) -> sparse.csr_array:
        by_term = sparse.csr_array((values, places), shape=(len(counts.columns), len(columns)))
        return (counts.values @ by_term).tocsc().tocsr()  # which sorts each row

    # No rarity is zero, so the two have their entries in the same places.
    occurrences, weights = summed(np.ones(len(stems))).data, summed(rarity)
    weights.data = weights.data * (1 + np.log(occurrences)) / occurrences
    return TermMatrix(columns, unit_rows(weights))


def _stems_of_terms(
    terms: list[str], language: str
) -> tuple[list[str], NDArray[np.int32], NDArray[np.float64]]:
    """Each stem, with the number of the term that gave it, and its rarity."""
    words = [term.removeprefix(NEGATED) for term in terms]
    commonness, owners, pieces = zipfs(words, language), list(range(len(words))), words.copy()
    for at in np.flatnonzero(commonness <= _ZIPF_UNKNOWN).tolist():
        if len(words[at]) >= _SHORTEST_PART + 2:
            for part in _parts(words[at], language):
                owners.append(at)
                pieces.append(part)
    rarity = _rarity(np.concatenate([commonness, zipfs(pieces[len(words) :], language)]))
    kept = (rarity > 0) & np.array([len(p) > 1 or _stands_alone(p) for p in pieces], bool)
    stems = stems_of(compress(pieces, kept.tolist()), language)
    # A rare word tells its topic even when it is denied. A common one, like "good", turns round.
    negated = np.zeros(len(pieces), bool)
    negated[: len(words)] = [term[0] == NEGATED for term in terms]
    negated[: len(words)] &= commonness > _ZIPF_TURNED
    for at in np.flatnonzero(negated[kept]).tolist():
        stems[at] = NEGATED + stems[at]
    return stems, np.array(owners, np.int32)[kept], rarity[kept]


def _letter_runs(word: str) -> list[str]:
    padded, sizes = (word, (1, 2)) if UNSPACED.match(word) else (f" {word} ", (3, 4, 5))
    return [_RUN + padded[at : at + n] for n in sizes for at in range(len(padded) - n + 1)]


def with_letter_runs(stems: TermMatrix, counts: TermMatrix, language: str) -> TermMatrix:
    """Runs of letters link the forms and compounds that stems miss. They get half the weight."""
    runs = TermMatrix.count(map(_letter_runs, counts.columns))
    weights = counts.values @ runs.values.multiply(
        _rarity(zipfs(list(counts.columns), language))[:, None] ** 2
    )
    both = sparse.hstack([unit_rows(weights.sqrt().sorted_indices()), stems.values], "csr")
    columns = {term: at for at, term in enumerate([*runs.columns, *stems.columns])}
    return TermMatrix(columns, both * math.sqrt(0.5))
