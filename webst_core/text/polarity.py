"""Words with what turns or colours their meaning: a negation before them, and emoji."""

import re
import unicodedata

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
_CLAUSE_END = re.compile(r"[.,;:!?\n]")


def with_emoji_named(text: str) -> str:
    """For an encoder, which may know no emoji. A run of the same one is named once."""
    if text.isascii():
        return text
    return _EMOJI_RUN.sub(lambda run: f" {unicodedata.name(run[1], '').lower()} ", text)


def marked_words(text: str, language: str) -> list[str]:
    words, negating = words_of(text, language), _NEGATING.get(language, frozenset())
    if not negating.isdisjoint(words):
        words = []
        for clause in _CLAUSE_END.split(text):
            reach = 0
            for word in words_of(clause, language):
                words.append(NEGATED + word if reach > 0 and word not in negating else word)
                reach = _REACH if word in negating else reach - 1
    return words if text.isascii() else words + EMOJI.findall(text)
