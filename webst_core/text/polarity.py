"""Words with what turns or colours their meaning: a negation before them, and emoji."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress

import regex

from webst_core.text.tokens import words_of

NEGATED = "¬"  # what a negated word begins with
EMOJI = regex.compile(r"(?![©®™])\p{Extended_Pictographic}")
_EMOJI_RUN = regex.compile(rf"({EMOJI.pattern})\1*")

_NEGATIONS = {
    "en": "not no never cannot t dont doesnt didnt cant wont isnt wasnt hardly",  # t, of "isn't"
    "es": "no nunca ni jamás tampoco",
    "de": "nicht kein keine keinen nie",
    "fr": "pas jamais",
    "it": "non mai",
    "nl": "niet geen nooit",
    "pt": "não nunca nem",
}
_NEGATING = {language: frozenset(words.split()) for language, words in _NEGATIONS.items()}
_REACH = 2  # words
_CLAUSE_MARKS = ".,;:!?\n"
_CLAUSE_END = "qxq"  # stands for those marks among the words, and is no language's word


def with_emoji_named(text: str) -> str:
    """For an encoder, which may know no emoji. A run of the same one is named once."""
    if text.isascii():
        return text
    return _EMOJI_RUN.sub(lambda run: f" {unicodedata.name(run[1], '').lower()} ", text)


def is_negation(word: str, language: str) -> bool:
    return word in _NEGATING.get(language, ())


def marked_words(text: str, language: str) -> list[str]:
    words = words_of(text, language)
    if negations := _NEGATING.get(language, frozenset()).intersection(words):
        for at in _negated_places(text, language, negations):
            words[at] = NEGATED + words[at]
    return words if text.isascii() else words + EMOJI.findall(text)


def _negated_places(text: str, language: str, negations: frozenset[str]) -> Iterator[int]:
    """Among the text's words."""
    for mark in _CLAUSE_MARKS:  # cutting each clause by itself would take four times as long
        text = text.replace(mark, f" {_CLAUSE_END} ")
    words = words_of(text, language)
    ends_before = previous = 0
    for negation in sorted(at for each in negations for at in _places_of(each, words)):
        ends_before += words[previous:negation].count(_CLAUSE_END)
        previous = negation
        for at in range(negation + 1, min(negation + 1 + _REACH, len(words))):
            if words[at] == _CLAUSE_END or words[at] in negations:
                break
            yield at - ends_before


def _places_of(word: str, words: list[str]) -> Iterator[int]:
    at = -1
    with suppress(ValueError):
        while True:
            at = words.index(word, at + 1)
            yield at
