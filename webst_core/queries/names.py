"""Which texts are looked up, and which hits are about them."""

from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum

from webst_core.errors import InputError
from webst_core.text.parts import name_in
from webst_core.text.tokens import name_terms, terms_of

MOST_NAMES = 20_000  # in one run, or in one file that is classified on a page
_LONGEST_NAME, _MOST_WORDS = 200, 15
_USUAL_WORDS, _MOSTLY, _SAMPLE = 4, 0.8, 500
# A name is often written without these.
_FIRM = "inc incorporated corp corporation co company companies ltd limited llc plc group holdings"
_LEGAL_FORMS = frozenset([*_FIRM.split(), "gmbh", "ag", "sa", "nv", "bv", "spa", "ab", "oy"])


class Match(IntEnum):
    """How surely a hit is about a name."""

    NONE = 0
    MENTIONS = 1
    BEGINS_WITH = 2
    TITLED_ALIKE = 3  # but for a legal form, or a note in brackets
    TITLED = 4


def names_to_look_up(
    texts: Iterable[str], language: str, struck: Collection[str] = ()
) -> list[str]:
    """A text that holds a struck word, or is too long for a name, is never sent."""
    names, struck = [], set(struck)
    for name in sorted(set(map(name_in, texts))):
        words = terms_of(name, language) if len(name) <= _LONGEST_NAME else []
        if 0 < len(words) <= _MOST_WORDS and struck.isdisjoint(words):
            names.append(name)
    return names


def check_count(names: Sequence[str]) -> None:
    if len(names) > MOST_NAMES:
        raise InputError(
            f"At most {MOST_NAMES:,} names can be looked up at a time, and there are "
            f"{len(names):,}. `webst predict` has no such limit."
        )


def look_like_names(texts: Sequence[str]) -> bool:
    """Short and capitalised, with nothing that ends a sentence."""
    sample = texts[:: len(texts) // _SAMPLE + 1]
    names = [
        text
        for text in sample
        if len(words := text.split()) <= _USUAL_WORDS
        and not text.endswith(("?", "!"))
        and 2 * sum(not word.islower() for word in words) >= len(words)
    ]
    return len(names) >= _MOSTLY * len(sample) > 0


def core_words(name: str, language: str) -> list[str]:
    """Without a legal form, or a note in brackets at the end."""
    plain = name.rpartition(" (")[0] if name.endswith(")") else name
    words = name_terms(plain or name, language)
    return [word for word in words if word not in _LEGAL_FORMS and word != "the"] or words


def match_of(name: str, title: str, text: str, language: str) -> Match:
    if name_terms(title, language) == name_terms(name, language):
        return Match.TITLED
    core = core_words(name, language)
    if core_words(title, language) == core:
        # A firm's name often is an everyday word too, which has an article of its own.
        is_a_namesake = _names_a_firm(name, language) and not _names_a_firm(text, language)
        return Match.NONE if is_a_namesake else Match.TITLED_ALIKE
    phrase, said = f" {' '.join(core)} ", f" {' '.join(core_words(f'{text}.', language))} "
    if said.startswith(phrase):
        return Match.BEGINS_WITH
    mentions = phrase in said or phrase in f" {' '.join(name_terms(title, language))} "
    return Match.MENTIONS if mentions else Match.NONE


def _names_a_firm(text: str, language: str) -> bool:
    return not _LEGAL_FORMS.isdisjoint(terms_of(text, language))
