"""Keeping addresses and private words out of a model, which may be passed on to anyone.

A term stays only if the training texts still give it once those are blanked out. That holds for
every kind of term: stems, the parts of unknown words, n-grams and runs of letters.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import regex

from webst_core.corpus.corpus import Corpus
from webst_core.corpus.names import class_phrases
from webst_core.model.model import Model
from webst_core.queries.privacy import addresses_in, without_addresses
from webst_core.text.batch import Batch
from webst_core.text.language_codes import language_name
from webst_core.text.lexicon import dictionary, known_names
from webst_core.text.reader import Reader
from webst_core.text.stems import has_word_list, zipfs
from webst_core.text.tokens import UNSPACED, fold, stop_words, terms_of

_TERM = regex.compile(rf"[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED.pattern}]+", regex.VERSION1)
# An unknown word is jargon once so many texts hold it. A ticket and its follow-ups are fewer.
_JARGON_TEXTS, _JARGON_TEXTS_WITHOUT_A_LIST = 5, 3


class Redactor:
    def __init__(
        self,
        examples: Corpus,
        given: Sequence[Batch],
        snippets: Sequence[str],
        reader: Reader | None,
    ) -> None:
        """`given` are the examples and own texts, with any evidence."""
        self._language, self._snippets, self._reader = examples.language, snippets, reader
        own = [
            f"{read}\n{text.found}"
            for batch in given
            for read, text in zip(batch.read_by(reader).texts, batch, strict=True)
        ]
        self._own = _Texts(own, self._language)
        self._private = self._unknown(self._own.rare) | self._address_words(
            {*examples.texts, *examples.unlabelled, *own}
        )
        # Names and descriptions are written for the model to know.
        phrases = class_phrases(examples)
        self._phrases = [
            without_addresses(phrase)
            for label, phrase in phrases.items()
            if label in examples.descriptions or not addresses_in(label)
        ]

    def redact(self, model: Model, took_snippets: bool) -> Model:
        allowed = [self._blanked_own]
        if took_snippets:
            allowed.append(self._blanked_snippets)
        return replace(
            model, scorers=[each.keeping_only_terms_of(allowed) for each in model.scorers]
        )

    @property
    def warnings(self) -> list[str]:
        if has_word_list(self._language) or not self._private:
            return []
        return [
            f"Webst has no list of {language_name(self._language)} words. Any word that only one "
            "or two texts hold might be private, and was left out of the model."
        ]

    @cached_property
    def _blanked_own(self) -> Batch:
        return Batch([*self._own.without(self._private), *self._phrases])

    @cached_property
    def _blanked_snippets(self) -> Batch:
        """They too may be the user's texts, from a collection on this machine."""
        snippets = _Texts(Batch(self._snippets).read_by(self._reader).texts, self._language)
        return Batch(snippets.without(self._private | self._unknown(snippets.rare)))

    def _unknown(self, words: list[str]) -> set[str]:
        if has_word_list(self._language):
            return set(compress(words, (zipfs(words, self._language) < 0.5).tolist()))
        known = stop_words(self._language) | dictionary(self._language).common
        return {word for word in words if word not in known and not UNSPACED.match(word)}

    def _address_words(self, texts: Iterable[str]) -> set[str]:
        """Those that would give an address away from anywhere, as "billing" would not."""
        addresses = " ".join(address for text in texts for address in addresses_in(text))
        return {
            word
            for word in terms_of(addresses, self._language)
            if word not in dictionary(self._language).common or known_names().lists(word)
        } - stop_words(self._language)


class _Texts:
    def __init__(self, texts: Iterable[str], language: str) -> None:
        self._language = language
        self._terms = {
            text: frozenset(terms_of(text, language)) for text in map(without_addresses, texts)
        }
        holders = Counter[str]()
        for terms in set(self._terms.values()):  # a copy is no second text
            holders.update(terms)
        least = _JARGON_TEXTS if has_word_list(language) else _JARGON_TEXTS_WITHOUT_A_LIST
        self.rare = [term for term, count in holders.items() if count < least]

    def without(self, private: set[str]) -> list[str]:
        def blank(term: regex.Match[str]) -> str:
            return " " if term[0] in private else term[0]

        return [
            text if private.isdisjoint(terms) else _TERM.sub(blank, fold(text, self._language))
            for text, terms in self._terms.items()
        ]
