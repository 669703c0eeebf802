"""The result that leads Compare, the command and the report."""

import re

import pytest

from tests.support.helpers import corpus_of, webst
from webst_core.corpus.corpus import Document
from webst_core.corpus.example import Example
from webst_core.pipeline.comparing import run_all
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.settings import Settings


def test_a_classifier_that_only_matches_guessing_is_not_praised():
    examples = corpus_of([("river rain", "flood"), ("smoke flames", "fire")])
    test = [Document(f"river number {n}", "flood" if n % 10 else "fire") for n in range(100)]
    settings = Settings(encoder="none")
    quality = run_all(make_split(examples, settings, test), settings, None).quality
    assert (quality.accuracy, quality.guessing, quality.beats_guessing) == (0.9, 0.9, False)
    assert quality.headline == "It finds 0% of “fire”, and never gives that answer."
    assert "“flood” gets 90%" in quality.explanation and quality.tone == "warning"


def test_the_command_leads_with_the_result_too(tmp_path):
    news = Example.named("news")
    said = webst("train", news.examples, "--test", news.test, "--out", tmp_path / "m").stdout
    assert re.match(r"It gets \d+% right, from 20 labelled examples", said)


def quality_for(rows):
    """Each row is a text, its true class, and how many there are like it."""
    examples = corpus_of([("river rain", "flood"), ("smoke flames", "fire")])
    test = [Document(f"{text} {n}", label) for text, label, count in rows for n in range(count)]
    settings = Settings(encoder="none")
    return run_all(make_split(examples, settings, test), settings, None).quality


def test_a_screener_is_judged_by_what_it_finds_and_how_much_it_leaves_to_read():
    quality = quality_for([("smoke", "fire", 20), ("flames", "flood", 60), ("rain", "flood", 320)])
    assert quality.accuracy < quality.guessing and quality.beats_guessing
    assert quality.headline == "It finds 100% of “fire”, and 25% of what it puts there belongs."
    assert "you read the 20% of all texts" in quality.explanation
    assert "no better" not in quality.explanation and quality.tone == "info"


@pytest.mark.parametrize(
    "right, wrong, tone", [(95, 5, "good"), (60, 40, "info"), (5, 0, "info"), (50, 50, "warning")]
)
def test_only_a_result_that_is_surely_good_is_shown_as_good(right, wrong, tone):
    rows = [("smoke", "fire", right), ("rain", "flood", right)]
    assert quality_for([*rows, ("flames", "flood", wrong), ("river", "fire", wrong)]).tone == tone


def test_an_accuracy_comes_with_the_share_answered():
    quality = quality_for([("smoke", "fire", 50), ("rain", "flood", 25), ("zebra", "flood", 25)])
    assert quality.accuracy == 0.75 and "It answered 75% of the texts" in quality.explanation
