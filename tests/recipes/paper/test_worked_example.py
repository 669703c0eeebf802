"""The published method on four documents, with every figure worked out by arithmetic."""

from math import log, log2

import pytest

from tests.support.helpers import corpus_of, pool_of
from webst_core.arms import ARMS
from webst_core.corpus.corpus import Document
from webst_core.learning.fates import FateKind
from webst_core.learning.trainer import Stop
from webst_core.pipeline.comparing import compare_arms
from webst_core.pipeline.planning import plan_queries
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.settings import Settings

# flood: river 6, rain 5, water 5, dam 5, news 6, mud 2, boat 2, town 2, bridge 1
# fire:  smoke 4, flame 2, ash 2, news 2, pine 1
WORDS = corpus_of(
    [
        ("The river river river rain rain water water water water water news news news", "flood"),
        ("River river river rain rain rain dam dam dam dam dam news news news 1999 "
         "mud mud boat boat town town bridge", "flood"),
        ("smoke smoke flame ash ash news", "fire"),
        ("smoke smoke flame news pine", "fire"),
    ]
)  # fmt: skip
IN_BOTH = 1.0  # in both documents of one class: the word settles a one-bit question
IN_ONE = 1 - 3 / 4 * (log2(3) - 2 / 3)  # the other three documents split two to one


def paper(**options):
    return Settings(recipe="paper", **options)


def test_relevant_words_are_above_the_mean_frequency_and_have_gain():
    words = plan_queries(WORDS, paper(), None).classes["flood"].words
    # The repeated words average 33 / 8. "news" is above that, but it is in every document.
    assert [(w.word, w.frequency, w.origin) for w in words] == [
        ("river", 6, "relevant"),
        ("rain", 5, "relevant"),
        ("dam", 5, "relevant"),
        ("water", 5, "relevant"),
    ]
    assert [w.gain for w in words] == pytest.approx([IN_BOTH, IN_BOTH, IN_ONE, IN_ONE])


def test_queries_share_the_snippets_by_weight():
    queries = plan_queries(WORDS, paper(snippets_per_class=100), None).classes["flood"].queries
    assert [q.text for q in queries] == [
        "river rain dam",
        "river rain water",
        "river dam water",
        "rain dam water",
    ]
    small = 5 * IN_ONE
    assert [q.weight for q in queries] == pytest.approx(
        [11 + small, 11 + small, 6 + 2 * small, 5 + 2 * small]
    )
    # 29.66, 29.66, 21.52 and 19.16 round down to 98; the two largest remainders get one more.
    assert [q.share for q in queries] == [30, 30, 21, 19]


def test_too_few_words_are_topped_up_by_frequency_times_gain():
    plan = plan_queries(WORDS, paper(), None).classes["fire"]
    assert [(w.word, w.origin) for w in plan.words] == [
        ("smoke", "relevant"),
        ("flame", "top-up"),
        ("ash", "top-up"),
    ]
    assert [(q.text, q.share) for q in plan.queries] == [("smoke flame ash", 1000)]


EXAMPLES = corpus_of([("rain rain river", "flood"), ("smoke smoke pine", "fire")])
SNIPPETS = pool_of(
    [
        ("rain rain levee levee", "flood"),
        ("rain mud", "flood"),
        ("rain rain rain ember ember", "fire"),  # the most flood-like, but a fire query found it
        ("smoke ash ash", "fire"),
        ("tractor", "fire"),
    ]
)
TEST = [Document("levee", "flood"), Document("ember", "fire"), Document("ash", "fire")]


def run(**options):
    settings = paper(**options)
    return compare_arms(make_split(EXAMPLES, settings, TEST), SNIPPETS, settings)


def test_the_baseline_knows_the_repeated_words():
    model = run().models["baseline"]
    assert model.vocabulary == ("rain", "smoke")
    # With add-one smoothing P(rain | flood) = 3/4 and P(rain | fire) = 1/4.
    assert model.predict_proba(["rain"])[0] == pytest.approx([1 / 4, 3 / 4])


def test_the_filter_takes_the_most_confident_snippet_that_agrees_with_its_query():
    fates = run(iterations=1).fates["filter"]
    assert {text: fate.kind for text, fate in fates.items()} == {
        "rain rain levee levee": FateKind.TAKEN,
        "rain mud": FateKind.OUTRANKED,
        "rain rain rain ember ember": FateKind.REFUSED,
        "smoke ash ash": FateKind.TAKEN,
        "tractor": FateKind.NO_KNOWN_WORD,
    }
    # Each "rain" multiplies the odds by three.
    assert fates["rain rain levee levee"].confidence == pytest.approx(2 * log(3))


def test_without_the_filter_the_misleading_snippet_is_learned():
    trained = run(iterations=1)
    assert trained.fates["no_filter"]["rain rain rain ember ember"][:3] == (
        FateKind.TAKEN,
        1,
        "flood",
    )
    assert trained.models["filter"].vocabulary == ("ash", "levee", "rain", "smoke")
    # Flood has 6 known words and fire 5: P(levee) is 3/10 against 1/9.
    assert trained.models["filter"].predict_proba(["levee"])[0, 1] == pytest.approx(27 / 37)
    assert {arm: tuple(trained.result.predicted(arm)) for arm in ARMS} == {
        "baseline": ("fire", "fire", "fire"),  # it knows none of their words, so they tie
        "filter": ("flood", "fire", "fire"),
        "no_filter": ("fire", "flood", "fire"),
    }
    assert [trained.result.accuracy(arm) for arm in ARMS] == [2 / 3, 1, 1 / 3]


def test_the_loop_stops_when_nothing_qualifies():
    arm = run(iterations=10).result.arms["filter"]
    assert (arm.iterations, arm.snippets, arm.stop) == (2, 3, Stop.NOTHING_TO_TAKE)


def test_the_svm_ranks_by_margin():
    fates = run(learner="svm", iterations=1).fates["filter"]
    # Two unit vectors at right angles: the weights are ±2/3, minimising w² + 2(1 − w)².
    assert fates["smoke ash ash"].confidence == pytest.approx(2 / 3, abs=1e-3)
    assert fates["rain rain rain ember ember"].kind == FateKind.REFUSED


def test_all_words_are_used_when_none_repeats():
    split = make_split(corpus_of([("rain", "flood"), ("smoke", "fire")]), paper())
    model = compare_arms(split, pool_of([]), paper()).models["filter"]
    assert list(model.predict(["smoke", "rain"])) == ["fire", "flood"]


def test_m_defaults_to_the_smallest_class():
    examples = corpus_of([("rain rain", "flood")] * 2 + [("smoke smoke", "fire")] * 3)
    snippets = pool_of([(f"rain {n}", "flood") for n in range(9)])
    trained = compare_arms(make_split(examples, paper()), snippets, paper(iterations=1))
    assert trained.result.arms["filter"].snippets == 2
