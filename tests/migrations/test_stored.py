"""What a released version saved must keep opening. Never regenerate an archive in `stored/`."""

import io
import json
import os
import shutil
import sqlite3
from contextlib import closing, suppress
from errno import ENOSPC
from unittest.mock import Mock

import pandas as pd
import pytest

from tests.support.helpers import ROOT, settled
from tests.support.projects import (
    downloaded,
    first_file,
    labels_of,
    rows_of,
    texts_in,
)
from webst_core import WebstError, load_model
from webst_core.admin.backup import restore
from webst_core.admin.sharing import members
from webst_core.errors import StorageError
from webst_core.jobs.folder import JobFolder
from webst_core.learning.fates import FateKind
from webst_core.projects.archive import export_project, import_project
from webst_core.projects.classified import (
    files_to_classify,
)
from webst_core.projects.contents import FileContents
from webst_core.projects.experiments import Experiments
from webst_core.projects.grouping import groups_of, latest_grouping
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs, run_again
from webst_core.projects.workbench import Workbench
from webst_core.store.access import SYSTEM
from webst_core.store.data.searching import View
from webst_core.text.parts import Evidence, Text


@pytest.fixture
def project(home):
    shutil.unpack_archive(ROOT / "tests" / "stored" / "format-1.zip", home)
    (project,) = Projects().all()
    return project


def test_a_format_1_project_opens_whole(project):
    corpus = project.texts.corpus()
    assert corpus.class_sizes == {"flood": 1, "wildfire": 1}
    assert corpus.descriptions == {"flood": "river flooding"} and len(corpus.unlabelled) == 2
    assert (
        project.queries.edits("flood").added == ("levee",) and len(project.texts.split().test) == 2
    )
    for run in project.jobs.runs():
        folder = project.jobs.folder(run)
        assert folder.request().plan.query_count and folder.events()
        assert set(folder.fates("filter")) == {snippet.id for snippet in folder.pool().usable}
        assert folder.result().arms["filter"].snippets > 0


def test_a_migrated_project_takes_new_jobs_and_exports(project):
    before = project.jobs.all()
    run_again(project, past_runs(project)[-1])
    assert settled(project).jobs.all()[1:] == before and project.jobs.all()[0].status == "done"
    export_project(project.access, file := io.BytesIO())
    assert len(import_project(Projects(), file, "a.zip").jobs.all()) == len(before) + 1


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


@pytest.mark.parametrize("form", ["workspace", "backup"])
def test_format_2_opens_whole(home, tmp_path, form):
    shutil.unpack_archive(
        ROOT / "tests" / "stored" / "format-2.zip", home if form == "workspace" else tmp_path
    )
    if form == "backup":
        restore(tmp_path / "backup.zip")
    (project,) = Projects(SYSTEM).all()
    assert (project.owner, members(project.access)) == (
        "owner@team.test",
        {"viewer@team.test": "viewer"},
    )
    assert first_file(project).columns.texts == ("subject", "text")
    assert (
        project.texts.split().examples.answered == ("Rain again",)
        and project.state.threshold == 0.5
    )
    run = project.jobs.folder(project.runs.latest())
    assert run.advice().suggestions and run.model("filter").card.examples == {
        "flood": 2,
        "wildfire": 1,
    }
    project.update(threshold=0)
    predicted = downloaded(project, files_to_classify(project)[0])["predicted"]
    assert list(predicted[:2]) == ["flood", "wildfire"]
    assert Experiments(project).all()[0].comparison().finished == 1


def unpacked(home, number):
    """A stored workspace, which nothing has opened yet."""
    shutil.unpack_archive(ROOT / "tests" / "stored" / f"format-{number}.zip", home)
    return closing(sqlite3.connect(home / "workspace" / "webst.db"))


def edit_state(database, change):
    state = json.loads(database.execute("SELECT state FROM projects").fetchone()[0])
    change(state)
    with database:
        database.execute("UPDATE projects SET state = ?", [json.dumps(state)])


def test_words_struck_in_one_class_become_the_project_s(home):
    with unpacked(home, 1) as database:
        edit_state(database, lambda state: state["edits"]["flood"].update(struck=["river"]))
    (opened,) = Projects().all()
    assert (opened.state.struck, opened.queries.edits("flood").added) == (("river",), ("levee",))


@pytest.mark.parametrize(
    "joined, names",
    [("none", []), ("example:en + wikipedia", ["example:en", "wikipedia"]), ("a + b", ["a + b"])],
)
def test_a_joined_name_becomes_a_list_of_sources(home, tmp_path, monkeypatch, joined, names):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a + b").mkdir()

    def choose(state):
        state["source"] = joined
        state["draft"] = {"base": {"source": joined}, "vary": {"source": [joined, "none"]}}

    with unpacked(home, 2) as database:
        edit_state(database, choose)
    (opened,) = Projects(SYSTEM).all()
    assert list(opened.state.sources) == names
    assert {setup.sources for setup in opened.state.draft.setups()} == {tuple(names), ()}


def test_a_fetch_that_format_2_cut_short_says_what_it_lacks(home):
    with unpacked(home, 2) as database, database:
        (fetch,) = database.execute("SELECT id FROM jobs WHERE kind = 'fetch'").fetchone()
        database.execute("UPDATE jobs SET status = 'cancelled' WHERE id = ?", [fetch])
    (events,) = home.glob(f"workspace/projects/*/jobs/{fetch}/events.jsonl")
    answers = [line for line in events.read_text().splitlines(True) if '"query"' in line]
    events.write_text("".join(answers[:-1]))
    (project,) = Projects(SYSTEM).all()
    shortfall = JobFolder(project.access, fetch).pool().shortfall
    assert (shortfall.queries, shortfall.answered) == (len(answers), len(answers) - 1)


@pytest.mark.parametrize("number", [1, 2, 3, 5])
def test_an_upgrade_that_is_cut_short_anywhere_is_completed_later(tmp_path, monkeypatch, number):
    def upgraded(home, room_for):
        """The files, once a disk that fills up after that many of them has been cleared."""
        monkeypatch.setenv("WEBST_HOME", str(home))
        with unpacked(home, number), pytest.MonkeyPatch.context() as patch, suppress(StorageError):
            patch.setattr(os, "fsync", Mock(side_effect=[*[None] * room_for, OSError(ENOSPC, "")]))
            Projects(SYSTEM).all()
        (project,) = Projects(SYSTEM).all()
        files = project.folder.rglob("*.json")
        return (
            project.state,
            project.head,
            {f.relative_to(project.folder): f.read_bytes() for f in files},
        )

    whole = upgraded(tmp_path / "whole", room_for=1000)
    for count in range(7):
        assert upgraded(tmp_path / str(count), count) == whole


def test_a_damaged_file_does_not_stop_the_upgrade(home):
    with unpacked(home, 3):
        (fates,) = home.glob("workspace/projects/*/jobs/*/fates.json")
        fates.write_text("{")
    (project,) = Projects(SYSTEM).all()
    assert project.jobs.folder(project.runs.latest()).result().arms
    assert export_project(project.access, io.BytesIO()) == [f"jobs/{fates.parent.name}/fates.json"]


def test_format_2_runs_stay_up_to_date_and_their_labels_follow_their_rows(home, tiny_encoders):
    shutil.unpack_archive(ROOT / "tests" / "stored" / "format-2.zip", home)
    (project,) = Projects(SYSTEM).all()
    assert project.runs.is_current(project.runs.latest())
    project.files.choose_texts(first_file(project), ["text"])
    assert len(project.texts.split().examples.answered) == 1


@pytest.mark.parametrize("form", ["workspace", "backup"])
def test_format_3_opens_whole(home, tmp_path, form):
    shutil.unpack_archive(
        ROOT / "tests" / "stored" / "format-3.zip", home if form == "workspace" else tmp_path
    )
    if form == "backup":
        counts, damage = restore(tmp_path / "backup.zip")
        assert (counts["restored"], damage) == (1, {})
    (project,) = Projects(SYSTEM).all()
    assert members(project.access) == {"editor@team.test": "editor"}
    assert project.state.struck == ("pine",)
    assert list(labels_of(project, View.BY_HAND).values()) == ["flood"]
    workbook = Workbench(project).download(files_to_classify(project)[0], "out.xlsx")
    sheet = pd.read_excel(io.BytesIO(workbook), "Reports", engine="openpyxl")
    assert list(sheet["predicted"]) == ["flood", "wildfire"] * 2


@pytest.mark.parametrize("form", ["workspace", "backup"])
def test_format_4_opens_whole(home, tmp_path, form):
    shutil.unpack_archive(
        ROOT / "tests" / "stored" / "format-4.zip", home if form == "workspace" else tmp_path
    )
    if form == "backup":
        assert restore(tmp_path / "backup.zip")[1] == {}
    (project,) = Projects(SYSTEM).all()
    assert project.state.sources == ("example:en", "example:es")
    (run,) = past_runs(project)
    assert project.runs.is_current(run.job) and run.folder.result().arms["filter"].stop
    assert FateKind.TAKEN in {fate.kind for fate in run.folder.fates("filter").values()}
    assert Experiments(project).all()[0].comparison().finished == 2


@pytest.mark.parametrize("form", ["workspace", "backup"])
@pytest.mark.parametrize(
    "number, text",
    [(2, "Smoke over the pines"), (3, "<b>Smoke</b> over the hills"), (4, "Smoke over the hills")],
)
def test_a_stored_run_s_model_predicts(home, tmp_path, encoders, form, number, text):
    folder = home if form == "workspace" else tmp_path
    shutil.unpack_archive(ROOT / "tests" / "stored" / f"format-{number}.zip", folder)
    if form == "backup":
        restore(tmp_path / "backup.zip")
    (project,) = Projects(SYSTEM).all()
    model = project.jobs.folder(project.runs.latest()).model("filter")
    assert model.predict([text]).tolist() == ["wildfire"]


def test_format_4_models_with_every_kind_of_scorer_predict_as_they_did(tmp_path, encoders):
    shutil.unpack_archive(ROOT / "tests" / "stored" / "format-4-models.zip", tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text())
    assert set(expected) == {"votes", "compact", "look-up", "target"}
    for name, (text, chances) in expected.items():
        body, *evidence = text.split("\x1e")  # as that format's `look_up` wrote it
        given = Text(body, evidence=Evidence(*evidence) if evidence else None)
        found = load_model(tmp_path / f"{name}.webst").predict_proba([given])[0]
        assert found == pytest.approx(chances, abs=0.05)  # 8-bit sums differ between processors


def test_an_older_run_fills_the_table_of_texts(home, tiny_encoders):
    shutil.unpack_archive(ROOT / "tests" / "stored" / "format-2.zip", home)
    (project,) = Projects(SYSTEM).all()
    assert texts_in(project, View.SUGGESTED) and texts_in(project, View.BY_HAND) == ["Rain again"]


@pytest.mark.parametrize("form", ["workspace", "backup"])
def test_format_5_opens_whole(home, tmp_path, form):
    shutil.unpack_archive(
        ROOT / "tests" / "stored" / "format-5.zip", home if form == "workspace" else tmp_path
    )
    if form == "backup":
        assert restore(tmp_path / "backup.zip")[1] == {}
    (project,) = Projects(SYSTEM).all()
    # Its one check contradicts a label in the file of examples, and now corrects that.
    assert project.texts.counts().sizes == {"blaze": 2, "flood": 5}
    (run,) = past_runs(project)
    assert not project.runs.is_current(run.job) and run.folder.result().micro_f1("filter") == 1
    assert run.folder.model("filter").predict(["Smoke and rain"]).tolist() == ["blaze; flood"]
    assert list(labels_of(project, View.BY_HAND).values()).count("flood")
    assert len(groups_of(project, latest_grouping(project))) == 2
    assert all(row.prediction for row in rows_of(project))


def test_a_format_5_model_with_every_new_scorer_predicts_as_it_did(tmp_path, encoders):
    shutil.unpack_archive(ROOT / "tests" / "stored" / "format-5.zip", tmp_path)
    model = load_model(tmp_path / "thorough.webst")
    for text, chances in json.loads((tmp_path / "expected.json").read_text()).items():
        assert model.predict_proba([text])[0] == pytest.approx(chances, abs=0.05)


@pytest.mark.parametrize("form", ["workspace", "backup"])
def test_format_5_keeps_its_renames_answers_and_checks(home, tmp_path, form):
    folder = home if form == "workspace" else tmp_path
    shutil.unpack_archive(ROOT / "tests" / "stored" / "format-5-edits.zip", folder)
    if form == "backup":
        assert restore(folder / "backup.zip")[1] == {}
    assert restore(folder / "backup.zip")[0] == {"restored": 0, "copied": 0, "unchanged": 2}
    expected = json.loads((folder / "expected.json").read_text())
    projects = {each.state.name: each for each in Projects(SYSTEM).all()}

    project, was = projects["edited"], expected["edited"]
    split, (march, idle) = project.texts.split(), project.files.all("added")
    assert project.texts.counts().sizes == was["sizes"]
    assert sorted(map(list, split.test)) == sorted(was["test"])
    assert sorted(map(list, split.examples.documents)) == sorted(was["examples"])
    assert project.settings.everything_else == "drought"
    assert project.queries.edits("deluge").added == ("levee",)
    assert project.runs.in_use().id == was["first"] and project.runs.latest().id == was["second"]
    assert project.runs.is_current(project.runs.latest())
    corrected = FileContents(project, march).contents().corrected
    assert (corrected.checked, corrected.accuracy.estimate) == (12, pytest.approx(was["accuracy"]))
    frame = downloaded(project, march)[["text", "predicted", "final"]]
    assert frame.to_numpy().tolist() == was["download"]
    assert downloaded(project, idle)["earlier label"].tolist() == ["wildfire"]

    project, checks = projects["unlabelled"], expected["unlabelled"]["checks"]
    assert sorted(map(list, project.texts.split().test)) == sorted(checks)
    assert not project.runs.is_current(project.runs.in_use())
