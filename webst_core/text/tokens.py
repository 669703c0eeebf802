"""From a text to its words (section 1 of the method)."""

import unicodedata
from functools import cache
from importlib.resources import files

import regex
import stopwordsiso

_ALPHABETIC = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_ALPHANUMERIC = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


def words_of(text: str) -> list[str]:
    """Lower-cased runs of letters, stop words included."""
    return _ALPHABETIC.findall(_fold(text))


def terms_of(text: str) -> list[str]:
    """Words and numbers. No punctuation survives, so no search operator does."""
    return _ALPHANUMERIC.findall(_fold(text))


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation."""
    return " ".join(terms_of(text)) or text.strip()


@cache
def stop_words(language: str) -> frozenset[str]:
    # The ISO lists for English and Spanish hold topic words ("fire", "interest", "empleo").
    own_list = files(__package__) / "stop_words" / f"{language}.txt"
    if own_list.is_file():
        return frozenset(own_list.read_text(encoding="utf-8").split())
    return frozenset(map(_fold, stopwordsiso.stopwords(language)))
