"""The words of some texts that look like people's names.

In doubt a word counts as a name: holding back a place costs a query, and sending a patient's
surname cannot be undone.
"""

from collections import Counter
from functools import cache, lru_cache
from itertools import pairwise

import regex

from webst_core.corpus.corpus import Corpus
from webst_core.corpus.names import class_phrases
from webst_core.text.lexicon import CAPITALISES_NOUNS, dictionary, known_names
from webst_core.text.markup import without_markup
from webst_core.text.stems import zipf
from webst_core.text.tokens import fold, stop_words, words_of

_TITLES = frozenset(
    "mr mrs ms mx miss dr prof sir madam rev herr herrn frau hr fr familie sr sra srta señor "  # noqa: SIM905
    "señora doña dra mme mlle monsieur madame sig signor signora dott dhr mevr".split()
)
# A German noun usually follows one of these, and a surname rarely does.
_DETERMINER = regex.compile(
    r"d(?:er|ie|as|em|en|es)|(?:[kmsd]?ein|ihr|unser|dies|jed|viel|all)(?:e[mnrs]?)?"
    r"|[aiv]o?m|beim|zu[mr]|ins"
)
# A title or an initial with its stop, a word, or what ends a sentence.
_TOKEN = regex.compile(r"(?:M[rsx]|Mrs|[DSHF]ra?|Prof|\p{Lu})\.|\p{L}[\p{L}\p{M}]*|[.!?:;\n\"(]")
_START = "."
# Zipf frequencies, above which a word that no list of names has is too well known to be one.
_FAMOUS_PROPER_NOUN, _EVERYDAY_WORD, _FAMILIAR_JARGON = 3.7, 4.3, 3.0
_LOSS_ABROAD = 1.8


def people_named(examples: Corpus) -> frozenset[str]:
    """In the examples, and in the classes' names and descriptions."""
    # A class called "drupal" is no text that was typed without capitals.
    phrases = (f"A: {phrase}" for phrase in class_phrases(examples).values())
    return names_in((*map(without_markup, examples.texts), *phrases), examples.language)


@lru_cache(maxsize=4)  # each edit plans from the same examples again
def names_in(texts: tuple[str, ...], language: str) -> frozenset[str]:
    """Folded, as queries hold them."""
    with_case, without_case = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for text in texts:
        pairs = without_case if text.islower() or text.isupper() else with_case
        pairs.update(pairwise([_START, *_TOKEN.findall(text)]))

    reader, as_name, otherwise = _Reader(language), Counter[str](), Counter[str]()
    for pairs, is_name in ((with_case, reader.by_case), (without_case, reader.without_case)):
        for (before, token), count in pairs.items():
            if not is_name(before, token):
                otherwise[reader.folded(token)] += count
                continue
            as_name[reader.folded(token)] += count
            if reader.is_given_name(before) and before[0].isupper() == token[0].isupper():
                as_name[reader.folded(before)] += count
    # Bill Turner must not cost the class of billing its word.
    names = [w for w in as_name if not reader.is_common(w) or as_name[w] >= otherwise[w]]
    return frozenset(words_of(" ".join(names), language))


class _Reader:
    """Judges a token by itself and the one before it."""

    def __init__(self, language: str) -> None:
        self._language, self._stop_words = language, stop_words(language)
        self._dictionary, self._names = dictionary(language), known_names()
        self.folded = cache(lambda token: fold(token, language).rstrip("."))

    def is_common(self, word: str) -> bool:
        if not self._dictionary.common:
            return zipf(word, self._language) > _EVERYDAY_WORD
        if self._language in CAPITALISES_NOUNS and _is_used_abroad(word, self._language):
            return False
        return word in self._dictionary.common

    def by_case(self, before: str, token: str) -> bool:
        word = self.folded(token)
        if not self._could_be_name(word):
            return False
        if not token[0].isupper():
            return self._names.lists(word) and not self.is_common(word)
        if self._announces_name(before) and before[0].isupper():
            return True
        if self._language in CAPITALISES_NOUNS and _DETERMINER.fullmatch(self.folded(before)):
            return word in self._names.given or not self._is_noun(word)
        if not self.is_common(word):
            return self._names.lists(word) or not self._is_well_known(word)
        if not before[0].isalpha() and self._language not in CAPITALISES_NOUNS:
            return word in self._names.widespread  # the capital of "Flood warning" says nothing
        return self._names.lists(word)

    def without_case(self, before: str, token: str) -> bool:
        word = self.folded(token)
        if not self._could_be_name(word):
            return False
        listed, announced = self._names.lists(word), self._announces_name(before)
        if self.is_common(word):
            return listed and (announced or self._language in CAPITALISES_NOUNS)
        return listed or announced or zipf(word, self._language) < _FAMILIAR_JARGON

    def is_given_name(self, token: str) -> bool:
        word = self.folded(token)
        return word in self._names.given and self._could_be_name(word)

    def _could_be_name(self, word: str) -> bool:
        return len(word) > 1 and word not in _TITLES and word not in self._stop_words

    def _announces_name(self, token: str) -> bool:
        """A title, an initial or a given name."""
        word = self.folded(token)
        is_initial = len(word) == 1 and token.endswith(".")
        return word in _TITLES or is_initial or self.is_given_name(token)

    def _is_well_known(self, word: str) -> bool:
        least = _FAMOUS_PROPER_NOUN if word in self._dictionary.proper else _EVERYDAY_WORD
        return zipf(word, self._language) > least

    def _is_noun(self, word: str) -> bool:
        """No dictionary has every compound, so its last part stands for it."""
        return any(self.is_common(word[start:]) for start in range(max(1, len(word) - 4)))


def _is_used_abroad(word: str, language: str) -> bool:
    """A German dictionary has surnames among its nouns. Only they turn up in English texts too."""
    in_english = zipf(word, "en")
    is_borrowed = word in dictionary("en").common
    return not is_borrowed and in_english > max(0, zipf(word, language) - _LOSS_ABROAD)
