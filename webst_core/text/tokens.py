"""From a text to its words (section 1 of the method)."""

import string
import unicodedata
from functools import cache
from importlib.resources import files

import regex
import stopwordsiso
from icu4py.breakers import WordBreaker

_ALPHABETIC = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_ALPHANUMERIC = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_WITH_SYMBOLS = regex.compile(r"\b(?:[a-z\d]+(?:&[a-z\d]+)+\b|[a-z]+(?:\+\+?|#)(?!\w))", regex.I)
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")

# What one writer adds and another leaves out: soft hyphens and joiners; the dot that lower-casing
# leaves on İ; Hebrew and Arabic vowel points, and the Arabic stretch; the Hindi nukta.
_OPTIONAL = regex.compile(
    r"[\u00ad\u200c\u200d]|(?<=i)\u0307|[\u05b0-\u05bd\u0640\u064b-\u0652\u0670\u093c]"
)
# Alefs with a hamza, and the Hindi candrabindu, are often written in their plainer forms.
_VARIANT = regex.compile(r"[\u0622\u0623\u0625\u0671\u0901]")
_PLAINER = dict.fromkeys("\u0622\u0623\u0625\u0671", "\u0627") | {"\u0901": "\u0902"}
_DOTLESS_I = "\u0131"


def _ascii_table(kept: str) -> bytes:
    return bytes(ord(chr(code).lower() if chr(code) in kept else " ") for code in range(256))


_ASCII_LETTERS = _ascii_table(string.ascii_letters)
_ASCII_TERMS = _ascii_table(string.ascii_letters + string.digits)


def fold(text: str, language: str = "") -> str:
    text = unicodedata.normalize("NFKC", text.replace("™", " "))
    lower = (text.replace("I", _DOTLESS_I) if language == "tr" else text).lower()
    return _VARIANT.sub(lambda letter: _PLAINER[letter[0]], _OPTIONAL.sub("", lower))


def words_of(text: str, language: str = "") -> list[str]:
    """Lower-cased runs of letters, stop words included."""
    return _cut(text, language, _ALPHABETIC, _ASCII_LETTERS)


def terms_of(text: str, language: str = "") -> list[str]:
    """Words and numbers. No punctuation survives, so no search operator does."""
    return _cut(text, language, _ALPHANUMERIC, _ASCII_TERMS)


def name_terms(text: str, language: str = "") -> list[str]:
    """As `terms_of`, but "AT&T", "C++" and "C#" stay whole. No service reads those as operators."""
    terms, start = [], 0
    for found in _WITH_SYMBOLS.finditer(text):
        terms += [*terms_of(text[start : found.start()], language), fold(found[0], language)]
        start = found.end()
    return terms + terms_of(text[start:], language)


def _cut(text: str, language: str, run: regex.Pattern[str], ascii_table: bytes) -> list[str]:
    if text.isascii() and language != "tr":  # the same result, five times sooner
        return text.encode().translate(ascii_table).decode().split()
    runs = run.findall(folded := fold(text, language))
    if not UNSPACED.search(folded):
        return runs
    return [word for each in runs for word in WordBreaker(each, "und")]


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation."""
    return " ".join(name_terms(text)) or text.strip()


@cache
def stop_words(language: str) -> frozenset[str]:
    # The ISO lists for English and Spanish hold topic words ("fire", "interest", "empleo").
    own_list = files(__package__) / "stop_words" / f"{language}.txt"
    if own_list.is_file():
        return frozenset(own_list.read_text(encoding="utf-8").split())
    return frozenset(fold(word, language) for word in stopwordsiso.stopwords(language))
