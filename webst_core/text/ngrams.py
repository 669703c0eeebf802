"""The ways to cut a text into terms, for authorship (section 6 of the method)."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

import regex

from webst_core.text.tokens import words_of

Cut = Literal["words", "word_1_2", "word_1_3", "word_2", "word_3", "characters", "style"]
LETTERS, WORDS = "c ", "w "  # what a style term begins with

# How a file was typed or saved says nothing about its author.
_TYPOGRAPHY = str.maketrans("‘’‚`´“”„«»–—", "'''''\"\"\"\"\"--")  # noqa: RUF001
_WORD_OR_MARK = regex.compile(r"[\p{L}\p{M}]+|\p{P}")


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).split())


def _runs(words: Sequence[str], sizes: Iterable[int]) -> list[str]:
    return [" ".join(words[at : at + n]) for n in sizes for at in range(len(words) - n + 1)]


def _characters(text: str, sizes: Iterable[int]) -> list[str]:
    return [text[at : at + n] for n in sizes for at in range(len(text) - n + 1)]


def _style(text: str) -> list[str]:
    plain = _plain(text).lower()
    return [LETTERS + run for run in _characters(plain, range(1, 6))] + [
        WORDS + run for run in _runs(_WORD_OR_MARK.findall(plain), (1, 2))
    ]


CUTS: dict[Cut, Callable[[str], list[str]]] = {
    "words": words_of,
    "word_1_2": lambda text: _runs(words_of(text), (1, 2)),
    "word_1_3": lambda text: _runs(words_of(text), (1, 2, 3)),
    "word_2": lambda text: _runs(words_of(text), (2,)),
    "word_3": lambda text: _runs(words_of(text), (3,)),
    "characters": lambda text: _characters(_plain(text).lower(), (3,)),
    "style": _style,
}
