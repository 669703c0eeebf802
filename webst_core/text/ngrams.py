"""The ways to cut a text into terms. The n-grams are for authorship (section 6 of the method)."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

import regex

from webst_core.text.polarity import marked_words
from webst_core.text.tokens import fold, words_of

Cut = Literal[
    "words", "marked_words", "word_1_2", "word_1_3", "word_2", "word_3", "characters", "style"
]
LETTERS, WORDS = "c ", "w "  # what a style term begins with

# How a file was typed or saved says nothing about its author.
_TYPOGRAPHY = str.maketrans("‘’‚`´“”„«»–—", "'''''\"\"\"\"\"--")  # noqa: RUF001
_WORD_OR_MARK = regex.compile(r"[\p{L}\p{M}]+|\p{P}")


def _plain(text: str, language: str) -> str:
    return " ".join(fold(text.translate(_TYPOGRAPHY), language).split())


def _runs(words: Sequence[str], sizes: Iterable[int]) -> list[str]:
    return [" ".join(words[at : at + n]) for n in sizes for at in range(len(words) - n + 1)]


def _characters(text: str, sizes: Iterable[int]) -> list[str]:
    return [text[at : at + n] for n in sizes for at in range(len(text) - n + 1)]


def _style(text: str, language: str) -> list[str]:
    plain = _plain(text, language)
    return [LETTERS + run for run in _characters(plain, range(1, 6))] + [
        WORDS + run for run in _runs(_WORD_OR_MARK.findall(plain), (1, 2))
    ]


CUTS: dict[Cut, Callable[[str, str], list[str]]] = {
    "words": words_of,
    "marked_words": marked_words,
    "word_1_2": lambda text, language: _runs(words_of(text, language), (1, 2)),
    "word_1_3": lambda text, language: _runs(words_of(text, language), (1, 2, 3)),
    "word_2": lambda text, language: _runs(words_of(text, language), (2,)),
    "word_3": lambda text, language: _runs(words_of(text, language), (3,)),
    "characters": lambda text, language: _characters(_plain(text, language), (3,)),
    "style": _style,
}
