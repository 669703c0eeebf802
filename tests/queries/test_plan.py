"""What holds for any plan of queries."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from webst_core.queries.plan import Query, Word, share_out
from webst_core.recipes.paper.planner import ranked_queries


@given(st.lists(st.floats(0, 1e9), min_size=1, max_size=30), st.integers(1, 10_000))
def test_shares_add_up_and_stay_within_one_of_exact(weights, wanted):
    queries = share_out([Query(words=("word",), weight=weight) for weight in weights], wanted)
    assert sum(query.share for query in queries) == wanted
    for query in queries:
        exact = wanted * (query.weight / sum(weights)) if any(weights) else wanted / len(weights)
        assert abs(query.share - exact) < 1 + 1e-6


@given(st.lists(st.integers(0, 20), min_size=3, max_size=9))
def test_lazy_ranking_equals_sorting_every_triple(scores):
    words = [
        Word(word=f"w{n}", frequency=1, gain=1, score=score, origin="relevant")
        for n, score in enumerate(sorted(scores, reverse=True))
    ]
    ranked = list(ranked_queries(words))
    assert [q.weight for q in ranked] == sorted(map(sum, combinations(scores, 3)), reverse=True)
    assert len({q.words for q in ranked}) == len(ranked)
