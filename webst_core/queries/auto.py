"""The default planner: a class's name, then its name with each example's most telling words."""

from itertools import compress

import numpy as np
from scipy import sparse

from webst_core.corpus.corpus import Corpus
from webst_core.corpus.names import class_phrases
from webst_core.queries.plan import MAX_QUERY_CHARACTERS, Budget, ClassPlan, Query, Wording
from webst_core.queries.privacy import addresses_in, private_words
from webst_core.queries.word_statistics import statistics_of
from webst_core.text.stems import stems_of, zipf, zipfs
from webst_core.text.tokens import words_of

_NAME_QUERY_SHARE = 1 / 3
_WORDS_PER_QUERY = 8  # where any word may match
_NAME_WORDS_WHEN_ALL_MATCH = 2
_LISTED_WORDS = 12
# Zipf frequencies. Below the range are typos and private names; above it, everyday words.
_RAREST, _COMMONEST, _COMMONEST_IN_NAME = 1.5, 5.5, 6.3


class AutoPlanner:
    def __init__(self, examples: Corpus, budget: Budget) -> None:
        self._budget, self._language = budget, examples.language
        self._phrases, self._descriptions = class_phrases(examples), examples.descriptions
        self._statistics = statistics = statistics_of(examples)
        stems = statistics.batch.stems(self._language)
        self._columns, self._vectors = stems.columns, stems.values
        self._means = (statistics.members @ stems.values).toarray()
        self._means /= np.maximum(statistics.sizes, 1)[:, None]
        # High for a stem that is heavy in one class and light in the others.
        self._points = self._means**2 / self._means.sum(axis=0)
        commonness = zipfs(statistics.vocabulary, self._language)
        usable = statistics.searchable & (commonness > _RAREST) & (commonness < _COMMONEST)
        words = [word for word in compress(statistics.vocabulary, usable.tolist()) if word[1:]]
        self._column_of = {
            word: self._columns[stem]
            for word, stem in zip(words, stems_of(words, self._language), strict=True)
        }

    def plan_class(self, label: str, wording: Wording) -> ClassPlan:
        statistics = self._statistics
        row = statistics.classes.index(label)
        name = self._name_words(label, wording.struck | wording.held_back)
        added = [word for word in wording.added if word not in name]
        spellings = self._spellings(row, [*name, *added, *wording.struck], wording.held_back)
        room = self._budget.queries - bool(name)
        extras = [[word] for word in added] if self._budget.every_word else [added] * bool(added)
        extras = [*extras, *self._telling_words(row, spellings, bool(name), room)][:room]
        texts = dict.fromkeys(_within_limit([*name, *words]) for words in extras)
        weight = (1 - _NAME_QUERY_SHARE * bool(name)) / max(1, len(texts))
        queries = [Query(words=_within_limit(name), weight=_NAME_QUERY_SHARE)] if name else []
        queries += [Query(words=words, weight=weight) for words in texts]

        columns = np.array(sorted(spellings), np.intp)
        ranked = columns[np.argsort(-self._points[row, columns], kind="stable")].tolist()
        used = {word for words in texts for word in words}
        best = self._points[row].max(initial=0.0)
        words = [statistics.describe(row, word, best, "name") for word in name]
        words += [statistics.describe(row, word, best, "user") for word in added]
        words += [
            statistics.describe(row, spellings[column], self._points[row, column], "relevant")
            for rank, column in enumerate(ranked)
            if rank < _LISTED_WORDS or spellings[column] in used
        ]
        return ClassPlan(words=tuple(words), queries=tuple(queries))

    def _name_words(self, label: str, withheld: frozenset[str]) -> list[str]:
        written = self._descriptions.get(label, label)
        private = private_words([written], self._language, lambda _: 0)
        commonness = {
            word: zipf(word, self._language)
            for word in words_of(self._phrases[label], self._language)
            if word not in private and not (addresses_in(written) and written == label)
        }
        words = [
            word
            for word, common in commonness.items()
            if len(word) > 1 and common < _COMMONEST_IN_NAME and word not in withheld
        ]
        if self._budget.every_word:
            return sorted(words, key=commonness.__getitem__)[:_NAME_WORDS_WHEN_ALL_MATCH]
        return words

    def _spellings(self, row: int, besides: list[str], held_back: frozenset[str]) -> dict[int, str]:
        """Each usable stem of the class, to the word that most often stands for it there."""
        skipped = set(map(self._columns.get, stems_of(besides, self._language)))
        frequency = self._statistics.frequency[row]
        present = np.flatnonzero(frequency)
        spellings: dict[int, str] = {}
        for at in present[np.argsort(-frequency[present], kind="stable")].tolist():
            word = self._statistics.vocabulary[at]
            column = self._column_of.get(word)
            if column is not None and column not in skipped and word not in held_back:
                spellings.setdefault(column, word)
        return spellings

    def _telling_words(
        self, row: int, spellings: dict[int, str], named: bool, wanted: int
    ) -> list[list[str]]:
        """A few words from each example, the most typical examples first."""
        length = (1 if named else 2) if self._budget.every_word else _WORDS_PER_QUERY
        vectors: sparse.csr_array = self._vectors[self._statistics.members[[row]].indices]
        order = np.argsort(-(vectors @ self._means[row]).round(9), kind="stable")
        free = dict(spellings)
        chosen: list[list[str]] = []
        # Short queries are quickly used up, so an example may give several.
        for position in np.tile(order, wanted if self._budget.every_word else 1):
            if len(chosen) == wanted:
                break
            vector = vectors[[position]]
            ranked = vector.indices[
                np.argsort(-vector.data * self._points[row, vector.indices], kind="stable")
            ]
            if columns := [column for column in ranked.tolist() if column in free][:length]:
                chosen.append([free[column] for column in columns])
                if self._budget.every_word:  # or two examples would give the same query
                    del free[columns[0]]
        return chosen


def _within_limit(words: list[str]) -> tuple[str, ...]:
    ends = np.cumsum([len(word) + 1 for word in words])
    return tuple(words[: np.count_nonzero(ends <= MAX_QUERY_CHARACTERS + 1)])
