"""Words with what turns or colours their meaning: a negation before them, and emoji."""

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
_CLAUSE_MARKS = ".,;:!?\n"
_CLAUSE_END = "qxq"  # stands for those marks among the words, and is no language's word


def with_emoji_named(text: str) -> str:
    """For an encoder, which may know no emoji. A run of the same one is named once."""
    if text.isascii():
        return text
    return _EMOJI_RUN.sub(lambda run: f" {unicodedata.name(run[1], '').lower()} ", text)


def marked_words(text: str, language: str) -> list[str]:
    words, negating = words_of(text, language), _NEGATING.get(language, frozenset())
    if not negating.isdisjoint(words):
        words = _with_negation_marked(text, language, negating)
    return words if text.isascii() else words + EMOJI.findall(text)


def _with_negation_marked(text: str, language: str, negating: frozenset[str]) -> list[str]:
    for mark in _CLAUSE_MARKS:  # cutting each clause by itself would take four times as long
        text = text.replace(mark, f" {_CLAUSE_END} ")
    words = words_of(text, language)
    for negation in [at for at, word in enumerate(words) if word in negating]:
        for at in range(negation + 1, min(negation + 1 + _REACH, len(words))):
            if words[at] == _CLAUSE_END or words[at] in negating:
                break
            words[at] = NEGATED + words[at]
    return [word for word in words if word != _CLAUSE_END]
