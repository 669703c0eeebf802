"""Suggested groups, for a file with no labels and no classes."""

import io

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, WORDS_OR_MEANING, settled, webst_json
from tests.support.projects import (
    rows_of,
)
from webst_core import InputError
from webst_core.projects.archive import export_project, import_project
from webst_core.projects.experiments import Experiments
from webst_core.projects.grouping import groups_of, latest_grouping, start_grouping
from webst_core.projects.listing import Projects
from webst_core.store.data.searching import View
from webst_core.tables.table import Table

OWN = pd.read_json(EXAMPLE.collection, lines=True)["text"].tolist()


@pytest.mark.parametrize("encoder", WORDS_OR_MEANING, indirect=True)
def test_the_groups_command_finds_the_subjects(tmp_path, encoder):
    (tmp_path / "a.txt").write_text("\n".join(OWN))
    found = webst_json("groups", tmp_path / "a.txt", "--count", 5, "--encoder", encoder)["groups"]
    assert sum(each["share"] for each in found) == pytest.approx(1)
    words = " ".join(word for each in found for word in each["words"])
    assert sum(subject in words for subject in ("quake", "flood", "hurricane", "fire")) >= 3


def test_groups_are_named_merged_and_dropped(tiny_encoders):
    project = Projects().create_from(Table(name="a", columns=["text"], rows=[[t] for t in OWN]))
    project.update(sources=["example:en"])
    with pytest.raises(InputError, match="Label some first"):
        Experiments(project).draft()
    start_grouping(project, 4)
    groups = groups_of(project, latest_grouping(settled(project)))
    project.classes.adopt(groups, ["Weather", "", "weather ", "Other"])
    assert project.texts.counts().sizes == {"Other": 3, "Weather": 6}
    assert {each.by for each in rows_of(project, View.BY_HAND)} == {"a suggested group"}

    project.runs.start_all()
    run = settled(project).jobs.folder(project.runs.latest())
    assert list(run.model("filter").predict(groups[3].texts)) == ["Other"] * 3
    file = io.BytesIO()
    assert export_project(project.access, file) == []
    copy = import_project(Projects(), file, "a.zip")
    assert groups_of(copy, latest_grouping(copy)) == groups
