"""The gallery's examples, and the result that leads Compare and the report."""

import re

import pytest
from scipy.stats import binomtest

from tests.support.helpers import ROOT, run_all_steps, settled
from tests.support.projects import (
    first_file,
)
from webst_core.evaluation.quality import mistakes_of, quality_of
from webst_core.projects.classified import (
    classifying_progress,
)
from webst_core.projects.contents import FileContents
from webst_core.projects.gallery import GALLERY
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs
from webst_core.projects.run_report import run_report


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
    assert result.accuracy("baseline") < 0.3 and result.accuracy("filter") > 0.7


def test_the_support_messages_end_in_their_shares(encoders):
    project, run = finished("support")
    assert run.folder.result().examples == 0 and quality_of(run.comparison()) is None
    assert classifying_progress(project, first_file(project), run.folder, "filter").is_complete
    file = FileContents(project, first_file(project))
    assert file.contents("").tally.counts.most_common(1)[0][0] == "delivery"
    assert list(file.columns) == ["date", "channel"]
    assert b"model-written" in run_report(project, run)


@pytest.mark.parametrize("name", GALLERY)
def test_the_figures_beside_an_example_are_the_benchmarks(name):
    measured = (ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8")
    figures = re.findall(r"(\d+\.\d)%", GALLERY[name].measured)
    assert figures and [each for each in figures if f"| {each} |" not in measured] == []
