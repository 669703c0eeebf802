"""What a released version saved must keep opening. Never regenerate an archive in `stored/`."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.helpers import ROOT
from webst_core import WebstError, load_model
from webst_core.workspace.projects import Projects


@pytest.fixture
def project(home):
    shutil.unpack_archive(ROOT / "tests" / "stored" / "format-1.zip", home)
    (project,) = Projects().all()
    return project


def test_a_format_1_project_opens_whole(project):
    corpus = project.corpus()
    assert corpus.class_sizes == {"flood": 1, "wildfire": 1}
    assert corpus.descriptions == {"flood": "river flooding"} and len(corpus.unlabelled) == 2
    assert project.edits("flood").added == ("levee",) and len(project.split().test) == 2
    for run in project.jobs.runs():
        folder = project.jobs.folder(run)
        assert folder.request().plan.query_count and folder.events()
        assert set(folder.fates("filter")) == {snippet.id for snippet in folder.pool().usable}
        assert folder.outcome().arms["filter"].snippets > 0


def test_format_1_models_predict_as_they_did(project, encoders):
    text = "Water from the #riverflood covered the forest road"
    paths = [project.jobs.folder(run).model_path("filter") for run in project.jobs.runs()]
    odds = [
        flood / fire for path in paths for flood, fire in load_model(path).predict_proba([text])
    ]
    assert odds[0] == pytest.approx(13611, rel=0.5)  # 8-bit sums differ between processors
    assert odds[1:] == pytest.approx([2394.8, 0.33173, 0.35966], rel=1e-3)


def test_a_newer_workspace_asks_for_an_upgrade(project, home):
    with closing(sqlite3.connect(home / "workspace" / "webst.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(WebstError, match="newer Webst"):
        Projects().all()
