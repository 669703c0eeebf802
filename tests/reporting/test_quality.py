"""The result that leads Compare, the command and the report."""

import re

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
    assert "“flood”, gets 90%. It is no better" in quality.explanation


def test_the_command_leads_with_the_result_too(tmp_path):
    news = Example.named("news")
    said = webst("train", news.examples, "--test", news.test, "--out", tmp_path / "m").stdout
    assert re.match(r"It gets \d+% right, from 20 labelled examples", said)
