"""What is in a classified file: raw counts, and shares corrected by checked rows."""

import random
from statistics import fmean

import pandas as pd
import pytest
from scipy.stats import binomtest

from tests.support.helpers import EXAMPLE, webst, webst_json
from tests.support.projects import (
    classified,
    downloaded,
    first_file,
    retrained,
    table_of,
)
from webst_core import WebSelfTrainingClassifier
from webst_core.evaluation.breakdown import break_down
from webst_core.evaluation.shares import Checked, Tally, corrected_shares, wilson
from webst_core.model.decision import AnswerForm, Prediction
from webst_core.projects.classified import (
    start_classifying,
)
from webst_core.projects.contents import FileContents
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs
from webst_core.projects.run_report import run_report
from webst_core.projects.workbench import Workbench

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)
FORM = AnswerForm(("a", "b", "c"), threshold=0)


def test_the_interval_is_wilson_s():
    expected = binomtest(7, 40).proportion_ci(method="wilson")
    assert wilson(7 / 40, 40)[1:] == pytest.approx(list(expected), abs=1e-4)


@pytest.mark.parametrize("skill, widest", [(0, 1), (0.6, 1), (0.9, 0.85)])
def test_intervals_hold_and_are_no_wider_than_the_checked_rows_alone_give(skill, widest):
    chance, rows = random.Random(0), []
    for label in chance.choices("abc", [70, 25, 5], k=3000):
        said = label if chance.random() < skill else chance.choices("abc", [1, 3, 6])[0]
        rows.append(Checked(Prediction(said, 0.7, False), label))
    tally = Tally.of((each.prediction for each in rows), FORM)
    truth = {label: fmean(each.label == label for each in rows) for label in "abc"}
    held, errors, widths, alone = [], [], [], []
    for _ in range(600):
        sample = chance.sample(rows, 40)
        unshrunk = corrected_shares(tally, sample, FORM, shrink=False).shares
        for label, found in corrected_shares(tally, sample, FORM).shares.items():
            assert found.low <= found.estimate <= found.high
            held.append(found.low <= truth[label] <= found.high)
            errors.append(unshrunk[label].estimate - truth[label] if label == "a" else 0)
            widths.append(found.width)
            alone.append(wilson(fmean(each.label == label for each in sample), 40).width)
    assert fmean(held) >= 0.93 and fmean(widths) <= widest * fmean(alone) * 1.001
    assert abs(fmean(errors)) < 0.005 < abs(tally.counts["a"] / 3000 - truth["a"])


@pytest.mark.parametrize("bias", [0, 0.4])
def test_the_estimate_shown_errs_little_whether_or_not_the_count_is_biased(bias):
    chance, classes, rows = random.Random(0), "abcdefgh", []
    for label in chance.choices(classes, k=3000):
        said = label if chance.random() < 0.7 else chance.choice(classes)
        rows.append(Checked(Prediction("a" if chance.random() < bias else said, 0.7, False), label))
    form = AnswerForm(tuple(classes), threshold=0)
    tally = Tally.of((each.prediction for each in rows), form)
    truth = {label: fmean(each.label == label for each in rows) for label in classes}
    samples = [chance.sample(rows, 40) for _ in range(100)]

    def error(shrink):
        found = [corrected_shares(tally, sample, form, shrink).shares for sample in samples]
        return fmean(abs(each[c].estimate - truth[c]) for each in found for c in classes)

    raw = fmean(abs(tally.counts[label] / 3000 - truth[label]) for label in classes)
    assert error(shrink=True) < (0.6 * raw if bias else 0.6 * error(shrink=False))


def test_the_command_corrects_a_model_that_hardly_knows_one_class(tmp_path):
    kept = EXAMPLES.replace("flood", "hurricane").to_numpy().tolist()
    kept += [["Sandbags", "flood"], ["Sandbags again", "flood"]]
    WebSelfTrainingClassifier(encoder="none", names=False).fit(*zip(*kept, strict=True)).save(
        tmp_path / "m"
    )
    TEST[["text"]].to_csv(tmp_path / "a.csv", index=False)
    TEST.sample(40, random_state=0).to_excel(tmp_path / "checked.xlsx", index=False)
    command = ("predict", tmp_path / "m", tmp_path / "a.csv", "--out", tmp_path / "o.csv")
    report = webst_json(*command, "--checked", tmp_path / "checked.xlsx")
    flood = report["shares"]["flood"]
    assert report["counts"]["flood"] / 60 < 0.15 < flood["estimate"]
    assert flood["low"] < 0.25 < flood["high"]
    right = (pd.read_csv(tmp_path / "o.csv")["predicted"] == TEST["label"]).mean()
    assert report["accuracy"]["low"] < right < report["accuracy"]["high"]
    assert "Raw counts are biased" in webst(*command).stdout


@pytest.mark.parametrize(
    "cells, groups",
    [
        (
            ["13/01/2026", "02/02/2026", "01/02/2026", ""],
            ["(blank)", "2026-01-13", "2026-02-01", "2026-02-02"],
        ),
        (
            [f"2025-{m:02}-{d:02} 10:00" for m in range(1, 13) for d in (1, 9, 17, 25)],
            [f"2025-{m:02}" for m in range(1, 13)],
        ),
        (["b", "a", "a", " "], ["a", "b", "(blank)"]),
    ],
)
def test_counts_are_split_by_value_or_by_period(cells, groups):
    found = break_down("column", cells, [["x"]] * len(cells))
    assert [group for group, _ in found.rows] == groups
    assert sum(count for *_, count in found.counts) == len(cells)


@pytest.mark.parametrize("has_test", [True, False])
def test_checks_outlast_a_retraining_and_reach_the_report_and_the_download(has_test):
    project = Projects().create_example("en")
    project.update(sources=())
    if not has_test:
        project.files.remove(first_file(project, "test"))
    rows = [[text, f"<i>desk {at % 2}"] for at, text in enumerate([*TEST["text"], ""])]
    file = classified(project, retrained(project), table_of(rows, "new", ["text", "desk"]))
    assert b"By a raw count" in run_report(project, past_runs(project)[0])
    truth = dict(TEST.to_numpy())
    for row in Workbench(project).rows(FileContents(project, file).to_check()[:12]):
        project.labels.give({row.id: [project.classes.get(truth[row.text]).id]}, "check")
    project.classes.rename("flood", "deluge")
    start_classifying(project, retrained(project), "filter", file)
    run, contents = past_runs(project)[0], FileContents(project, file).contents()
    assert (contents.tally.rows, contents.corrected.checked, contents.corrected.no_class) == (
        60,
        12,
        None,
    )
    report = run_report(project, run, split_by="desk").decode()
    assert "12 random rows" in report and "The shares, split" in report and "<i>desk" not in report
    assert run.folder.result().tested == (60 if has_test else 12) and "What was tested" in report
    out = downloaded(project, file)
    assert list(out["final_from"]).count("a checked row") == 12 and "flood" not in set(out["final"])
