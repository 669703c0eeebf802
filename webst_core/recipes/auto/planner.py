"""The default planner: a class's name, then its name with each example's most telling words."""

from itertools import compress

import numpy as np
from scipy import sparse

from webst_core.corpus.corpus import Corpus
from webst_core.corpus.names import class_phrases
from webst_core.queries.limits import MAX_QUERY_CHARACTERS
from webst_core.queries.plan import Budget, ClassPlan, Query, Wording
from webst_core.queries.privacy import addresses_in, private_words
from webst_core.queries.word_statistics import statistics_of
from webst_core.recipes.auto.tuning import QueryTuning
from webst_core.text.stems import stems_of, zipf, zipfs
from webst_core.text.tokens import words_of

_LISTED_WORDS = 12


class AutoPlanner:
    def __init__(self, examples: Corpus, budget: Budget, tuning: QueryTuning) -> None:
        self._budget, self._language, self._tuning = budget, examples.language, tuning
        self._phrases, self._descriptions = class_phrases(examples), examples.descriptions
        self._statistics = statistics = statistics_of(examples)
        stems = statistics.batch.stems(self._language)
        self._columns, self._vectors = stems.columns, stems.values
        self._means = (statistics.members @ stems.values).toarray()
        self._means /= np.maximum(statistics.sizes, 1)[:, None]
        # High for a stem that is heavy in one class and light in the others.
        self._points = self._means**2 / self._means.sum(axis=0)
        commonness = zipfs(statistics.vocabulary, self._language)
        in_range = (commonness > tuning.rarest) & (commonness < tuning.commonest)
        usable = compress(statistics.vocabulary, (statistics.searchable & in_range).tolist())
        words = [word for word in usable if len(word) > 1]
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
        room = self._budget.queries - 1 if name else self._budget.queries
        extras = [*self._groups_of(added), *self._telling_words(row, spellings, bool(name), room)]
        texts = dict.fromkeys(_within_limit([*name, *words]) for words in extras[:room])
        name_share = self._tuning.name_share if name else 0
        queries = [Query(words=_within_limit(name), weight=name_share)] if name else []
        queries += [Query(words=words, weight=(1 - name_share) / len(texts)) for words in texts]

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

    def _groups_of(self, added: list[str]) -> list[list[str]]:
        """The user's words, for one query together or, if all must match, for one each."""
        if self._budget.every_word:
            return [[word] for word in added]
        return [added] if added else []

    def _name_words(self, label: str, withheld: frozenset[str]) -> list[str]:
        written = self._descriptions.get(label) or label
        private = private_words([written], self._language, lambda _: 0)
        commonness = {
            word: zipf(word, self._language)
            for word in words_of(self._phrases[label], self._language)
            if word not in private and not (addresses_in(written) and written == label)
        }
        words = [
            word
            for word, common in commonness.items()
            if len(word) > 1 and common < self._tuning.commonest_in_a_name and word not in withheld
        ]
        if self._budget.every_word:
            rarest_first = sorted(words, key=lambda word: commonness[word])
            return rarest_first[: self._tuning.name_words_where_all_match]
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
        length, rounds = self._tuning.words_per_query, 1
        if self._budget.every_word:
            # Short queries are quickly used up, so an example may give several.
            length, rounds = (1 if named else 2), wanted
        vectors: sparse.csr_array = self._vectors[self._statistics.members[[row]].indices]
        order = np.argsort(-(vectors @ self._means[row]).round(9), kind="stable")
        free = dict(spellings)
        chosen: list[list[str]] = []
        for position in np.tile(order, rounds):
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
