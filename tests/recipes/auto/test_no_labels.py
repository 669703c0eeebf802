"""Starting from texts alone: with the classes' names, or with suggested groups."""

import json

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, webst, webst_json
from tests.support.projects import (
    first_file,
)
from webst_core import InputError, WebSelfTrainingClassifier
from webst_core.projects.listing import Projects
from webst_core.tables.columns import Columns
from webst_core.tables.table import Table

TEST = pd.read_csv(EXAMPLE.test)
OWN = pd.read_json(EXAMPLE.collection, lines=True)["text"].tolist()
CLASSES = sorted(set(TEST["label"]))


@pytest.mark.parametrize("described", [CLASSES, dict.fromkeys(CLASSES, "")])
def test_the_command_trains_from_names_and_takes_no_other_column_for_labels(
    encoders, tmp_path, described
):
    desks = ["north", "south"] * (len(OWN) // 2)
    pd.DataFrame({"text": OWN, "desk": desks}).to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "d.json").write_text(json.dumps(described))
    options = ("--describe", tmp_path / "d.json", "--test", EXAMPLE.test, "--out", tmp_path / "m")
    report = webst_json("train", tmp_path / "a.csv", *options)
    assert report["accuracy"] > 0.7 and report["label_column"] is None


def test_without_labels_or_names_it_says_what_to_do(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(OWN))
    refused = webst("train", tmp_path / "a.txt", "--out", tmp_path / "m")
    assert refused.returncode == 2 and "--describe" in refused.stderr
    for options, reason in [
        ({"class_names": ["A", "B"]}, "a name that says"),
        ({"class_names": CLASSES, "recipe": "paper"}, "only the automatic recipe"),
        ({"class_names": ["flood"]}, "at least two"),
    ]:
        with pytest.raises(InputError, match=reason):
            WebSelfTrainingClassifier(encoder="none", **options).fit(OWN)


@pytest.mark.parametrize(
    "options, least",
    [
        ({}, 0.7),
        ({"encoder": "none"}, 0.3),
        ({"source": "example:en"}, 0.7),
        ({"compact": True}, 0.55),
    ],
)
def test_the_estimator_fits_without_y(encoders, options, least):
    classifier = WebSelfTrainingClassifier(class_names=CLASSES, **options).fit(OWN)
    assert list(classifier.classes_) == CLASSES
    assert classifier.score(TEST["text"], TEST["label"]) > least


def test_a_column_that_was_taken_for_the_labels_can_be_given_up():
    rows = [[f"The parcel number {n} never arrived", ["chat", "email"][n % 2]] for n in range(12)]
    table = Table(name="a", columns=["text", "channel"], rows=rows)
    project = Projects().create_from(table, Columns(label="channel"))
    assert project.texts.corpus().classes == ["chat", "email"]
    project.files.choose_label(first_file(project), "")
    assert (project.texts.corpus().documents, len(project.texts.corpus().unlabelled)) == ((), 12)
    project.files.choose_label(first_file(project), "channel")
    assert len(project.texts.corpus().documents) == 12
