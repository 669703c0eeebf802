"""Shares over time, new subjects, and the report that tells of them."""

import pandas as pd
import pytest

from tests.support.helpers import webst, webst_json
from tests.support.months import EXAMPLES, reports
from tests.support.projects import classified, retrained, table_of
from webst_core.projects.following import new_topics_in, trend_in
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs
from webst_core.projects.run_report import run_report

JANUARY, FEBRUARY = reports(1, flood=60, fire=20, quake=20), reports(2, flood=20, fire=60, quake=20)
USUAL = reports(3, flood=130, fire=130, quake=130)
WITH_CATS = USUAL + reports(4, cats=22)


@pytest.fixture
def add(tiny_encoders):
    project = Projects().create_from(table_of(EXAMPLES))
    project.update(sources=())
    run = retrained(project)

    def adding(name, rows, dates=None):
        table = table_of([[text] for text, _ in rows], name, ["text"])
        if dates:
            cells = [[date, text] for date, (text, _) in zip(dates, rows, strict=True)]
            table = table_of(cells, name, ["date", "text"])
        file, now = classified(project, run, table), project.reopened()
        return now, now.files.get(file.id)

    return adding


def days_of(month):
    return [f"2026-{month:02}-{number % 28 + 1:02}" for number in range(100)]


def test_only_changes_beyond_chance_are_named(add):
    assert trend_in(*add("one", JANUARY)) is None
    assert not trend_in(*add("two", reports(5, flood=54, fire=26, quake=20))).changes
    trend = trend_in(*add("three", FEBRUARY))
    assert list(trend.sizes) == ["one", "two", "three"]
    assert {(c.label, c.period) for c in trend.changes} == {("flood", "three"), ("fire", "three")}


def test_exports_that_overlap_count_once_and_the_report_leads_with_the_finding(add):
    add("january", JANUARY, days_of(1))
    project, file = add("so far", JANUARY + FEBRUARY, days_of(1) + days_of(2))
    trend = trend_in(project, file)
    assert trend.sizes == {"2026-01": 100, "2026-02": 100}
    assert "“fire” rose from 20% to 60% between 2026-01 and 2026-02" in trend.sentence

    project.update(report_title="Winter <b>review")
    report = run_report(project, past_runs(project)[0], file=file).decode()
    parts = ["<h1>Winter &lt;b&gt;review", trend.sentence, "Over time", "Typical texts"]
    parts += ["How far to trust it", "Limits", "Settings"]
    assert sorted(parts, key=report.index) == parts


def test_a_new_subject_is_offered_until_it_is_a_class(add):
    assert new_topics_in(*add("usual", USUAL)) == []
    project, file = add("new", WITH_CATS)
    (topic,) = new_topics_in(project, file)
    assert "kitten" in topic.words and all("kitten" in text for text in topic.texts)
    project.classes.adopt([topic], ["cats"])
    assert new_topics_in(project, file) == []
    assert retrained(project).model("filter").predict([WITH_CATS[-1][0]]) == ["cats"]


def test_the_command_warns_of_a_new_subject(tiny_encoders, tmp_path):
    for name, rows in {"examples": EXAMPLES, "usual": USUAL, "new": WITH_CATS}.items():
        pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / f"{name}.csv", index=False)
    model, out = tmp_path / "model.webst", ("--out", tmp_path / "out.csv")
    webst_json("train", tmp_path / "examples.csv", "--out", model)
    assert webst_json("predict", model, tmp_path / "usual.csv", *out)["new_topics"] == []
    (topic,) = webst_json("predict", model, tmp_path / "new.csv", *out)["new_topics"]
    assert "kitten" in topic["words"] and 0.03 < topic["share"] < 0.08
    assert "Something new" in webst("predict", model, tmp_path / "new.csv", *out).stdout
