"""Which words are in a language's dictionary, and which are known as people's names."""

import pkgutil
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from typing import NamedTuple

import numpy as np

from webst_core.text.tokens import fold, words_of
from webst_core.text.unpacked import kept_arrays

CAPITALISES_NOUNS = ("de",)
_DICTIONARY_CODES = {"hr": "hbs", "no": "nb"}
_WIDESPREAD_LISTS = 3


class Dictionary(NamedTuple):
    """Folded forms. Where all nouns are capitalised, proper nouns count as common words."""

    common: frozenset[str]
    proper: frozenset[str]


class KnownNames(NamedTuple):
    """Folded, from all countries: a text in one language names people from anywhere."""

    given: frozenset[str]
    family: frozenset[str]
    widespread: frozenset[str]  # of either sort, in several countries' lists

    def lists(self, word: str) -> bool:
        return word in self.given or word in self.family


@cache
def dictionary(language: str) -> Dictionary:
    """Empty for a language that simplemma lacks."""
    return Dictionary(*_kept_sets("simplemma", language, partial(_read_dictionary, language)))


@cache
def known_names() -> KnownNames:
    return KnownNames(*_kept_sets("faker", "names", _read_names))


def _kept_sets(
    library: str, name: str, read: Callable[[], Iterable[set[str]]]
) -> list[frozenset[str]]:
    arrays = kept_arrays(
        library, name, lambda: [np.frombuffer(" ".join(each).encode(), np.uint8) for each in read()]
    )
    return [frozenset(array.tobytes().decode().split()) for array in arrays]


def _read_dictionary(language: str) -> tuple[set[str], set[str]]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _DICTIONARY_CODES.get(language, language)
    lemmas = DefaultDictionaryFactory().get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}
    common, proper = [], []
    for form, lemma in lemmas.items():
        if lemma.istitle() and language not in CAPITALISES_NOUNS:
            proper.append(form)
        else:
            common.append(form)
    common_forms, proper_forms = (
        {word for word in fold("\n".join(forms), language).split("\n") if " " not in word}
        for forms in (common, proper)
    )
    return common_forms, proper_forms


def _read_names() -> tuple[set[str], set[str], set[str]]:
    from faker.providers import person

    given, family, lists = set[str](), set[str](), Counter[str]()
    for locale in pkgutil.iter_modules(person.__path__):
        provider = import_module(f"{person.__name__}.{locale.name}").Provider
        first, last = _names_of(provider, "first_"), _names_of(provider, "last_")
        given |= first
        family |= last
        lists.update(first | last)
    return given, family, {name for name, count in lists.items() if count >= _WIDESPREAD_LISTS}


def _names_of(provider: type, prefix: str) -> set[str]:
    names = set()
    for attribute, listed in vars(provider).items():
        if attribute.startswith(prefix) and isinstance(listed, tuple | list | dict):
            names.update(words_of(" ".join(map(str, listed))))
    return names
