"""The gallery's examples, and the result that leads Compare and the report."""

import re

import pytest
from scipy.stats import binomtest

from tests.helpers import ROOT, corpus_of, run_all_steps, settled, webst
from webst_core.corpus.corpus import Document
from webst_core.corpus.example import Example
from webst_core.evaluation.quality import mistakes_of, quality_of
from webst_core.pipeline.comparing import run_all
from webst_core.pipeline.splitting import make_split
from webst_core.projects.classified import classify_own_table, latest_classified, own_tables
from webst_core.projects.contents import FileContents
from webst_core.projects.gallery import GALLERY
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs
from webst_core.projects.run_report import run_report
from webst_core.recipes.settings import Settings


def finished(name):
    project = settled(run_all_steps(Projects().create_example(name)))
    return project, past_runs(project)[0]


def test_the_news_shows_the_filter_refusing_other_senses_of_its_words():
    project, run = finished("news")
    result, test = run.folder.result(), run.folder.request().split.test
    refused = run.folder.filtering().refused
    assert result.tested == 200 and any("political earthquake" in each.text for each in refused)
    assert all(each.found_for != each.taken_as for each in refused)

    quality, right = quality_of(run.comparison()), int(result.right("filter").sum())
    low, high = binomtest(right, 200).proportion_ci()
    assert quality.headline == f"It gets {right / 200:.0%} right, from 20 labelled examples."
    assert f"{low:.0%} to {high:.0%}" in quality.explanation and quality.guessing == 0.25
    mistakes = mistakes_of(result, test)
    assert len(mistakes) == 200 - right and all(dict(test)[m.text] != m.answer for m in mistakes)

    report = run_report(project, run).decode()
    parts = [quality.headline, "Its mistakes", mistakes[0].text, "The web helped", "model-written"]
    assert sorted(parts, key=report.index) == parts
    assert not re.search(
        r"σ|\|T\||\barms?\b|\bm =", re.sub(r"(?s)<style.*?</style>|<.*?>", "", report)
    )
    discreet = run_report(project, run, quotes_tests=False).decode()
    assert "Its mistakes" in discreet and not any(each.text in discreet for each in test)


def test_only_a_look_up_sorts_the_suppliers(encoders):
    result = finished("suppliers")[1].folder.result()
    assert result.tested == 200
    assert result.accuracy("baseline") < 0.3 and result.accuracy("filter") > 0.75


def test_the_support_messages_end_in_their_shares(encoders):
    project, run = finished("support")
    assert run.folder.result().examples == 0 and quality_of(run.comparison()) is None
    classify_own_table(project, run.folder, "filter", *own_tables(project))
    file = FileContents(latest_classified(settled(project), run.folder, "filter"))
    assert file.contents("").tally.counts.most_common(1)[0][0] == "delivery"
    assert list(file.columns) == ["date", "channel"]
    assert b"model-written" in run_report(project, run)


@pytest.mark.parametrize("name", GALLERY)
def test_the_figures_beside_an_example_are_the_benchmarks(name):
    measured = (ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8")
    figures = re.findall(r"(\d+\.\d)%", GALLERY[name].measured)
    assert figures and [each for each in figures if f"| {each} |" not in measured] == []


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
