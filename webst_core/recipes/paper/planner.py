"""The published planner: three relevant words to a query."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from webst_core.corpus.corpus import Corpus
from webst_core.queries.plan import Budget, ClassPlan, Query, Word, Wording
from webst_core.queries.word_statistics import WordStatistics, statistics_of

QUERY_LENGTH = 3


class PaperPlanner:
    def __init__(self, examples: Corpus, budget: Budget, keep_stop_words: bool) -> None:
        self._statistics, self._budget = statistics_of(examples, keep_stop_words), budget

    def plan_class(self, label: str, wording: Wording) -> ClassPlan:
        words = _relevant_words(self._statistics, self._statistics.classes.index(label), wording)
        queries = islice(ranked_queries(words), self._budget.queries)
        return ClassPlan(words=tuple(words), queries=tuple(queries))


def _relevant_words(statistics: WordStatistics, row: int, wording: Wording) -> list[Word]:
    frequency, gain = statistics.frequency[row], statistics.gain
    repeated = frequency[frequency > 1]
    relevant = (frequency > (repeated.mean() if repeated.size else np.inf)) & (gain > 0)
    score = frequency * gain
    present = np.flatnonzero((frequency > 0) & statistics.searchable)
    ranked = present[np.lexsort((-frequency[present], -score[present]))]
    edited = {*wording.added, *wording.struck, *wording.held_back}
    usable = [at for at in ranked if statistics.vocabulary[at] not in edited]

    # An added word ranks with the best one, or it would never reach a query.
    best = score.max(initial=0.0)
    added = [statistics.describe(row, word, best, "user") for word in wording.added]
    chosen = [at for at in usable if relevant[at]]
    missing = max(0, QUERY_LENGTH - len(added) - len(chosen))
    chosen += [at for at in usable if not relevant[at]][:missing]
    words = [
        statistics.describe(
            row, statistics.vocabulary[at], score[at], "relevant" if relevant[at] else "top-up"
        )
        for at in chosen
    ]
    return sorted(added + words, key=lambda word: -word.score)


def ranked_queries(words: Sequence[Word]) -> Iterator[Query]:
    """Every set of three words by falling weight, without listing them all first.

    `words` is sorted by score, so moving one position of a set down the list never raises its
    weight, and the next best set is always one such move from a set already yielded.
    """

    def entry(positions: tuple[int, ...]) -> tuple[float, tuple[int, ...]]:
        return -sum(words[at].score for at in positions), positions

    first = tuple(range(min(QUERY_LENGTH, len(words))))
    frontier, seen = [entry(first)] if words else [], {first}
    while frontier:
        negated_weight, positions = heapq.heappop(frontier)
        yield Query(words=tuple(words[at].word for at in positions), weight=abs(negated_weight))
        for slot, position in enumerate(positions):
            moved = (*positions[:slot], position + 1, *positions[slot + 1 :])
            if position + 1 < len(words) and position + 1 not in positions and moved not in seen:
                seen.add(moved)
                heapq.heappush(frontier, entry(moved))
