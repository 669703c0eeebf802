"""The model in use learns from every label, and accuracy is known whenever it can be."""

import io
import json
import zipfile

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, corpus_of, settled, webst, webst_json
from webst_core import WebSelfTrainingClassifier
from webst_core.corpus.corpus import Document
from webst_core.pipeline.comparing import compare_arms
from webst_core.pipeline.splitting import make_split
from webst_core.projects import using
from webst_core.projects.listing import Projects
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import Pool
from webst_core.tables.reading import read_table

ROWS = pd.read_csv(EXAMPLE.test)


def trained(sources, encoder="none"):
    project = Projects().create_from(read_table(EXAMPLE.test))
    project.update(sources=sources, settings=Settings(encoder=encoder))
    project.runs.start_all()
    return project.jobs.folder(settled(project).runs.latest())


def test_after_the_test_the_model_learns_from_the_held_out_texts_too():
    run = trained(())
    result, model = run.result(), run.model("filter")
    assert (result.examples, result.tested) == (44, 16)
    direct = WebSelfTrainingClassifier(encoder="none").fit(ROWS["text"], ROWS["label"])
    assert model.predict_proba(ROWS["text"]) == pytest.approx(direct.predict_proba(ROWS["text"]))
    assert model.card.accuracy == result.accuracy("filter") < 1
    assert sum(model.card.examples.values()) == 60
    assert "again on all 60" in model.card.verdict and "again on all 60" in result.notes[-1]


def test_every_arm_is_downloaded_with_all_that_it_learned():
    run = trained(("example:en",))
    for arm in ("baseline", "filter"):
        plain, whole = (
            zipfile.ZipFile(io.BytesIO(using.model_file(run, arm, 0, with_examples)))
            for with_examples in (False, True)
        )
        assert len(whole.read("examples.jsonl").splitlines()) == 60
        scorers = (json.loads(each.read("model.json"))["scorers"] for each in (plain, whole))
        assert next(scorers) == next(scorers)


def test_the_command_keeps_its_held_out_texts_out(tmp_path):
    webst_json("train", EXAMPLE.test, "--hold-out", "--encoder", "none", "--out", tmp_path / "m")
    assert sum(webst_json("card", tmp_path / "m")["examples"].values()) == 44


def test_without_a_test_set_accuracy_is_measured_by_leaving_one_out(tmp_path):
    given = ("--encoder", "none", "--out", tmp_path / "m")
    report = webst_json("train", EXAMPLE.test, *given)
    assert report["accuracy"] is None and report["left_out"]["examples"] == 60
    right = 0
    for at in ROWS.index:
        rest = ROWS.drop(at)
        fitted = WebSelfTrainingClassifier(encoder="none", language="en")
        right += (
            fitted.fit(rest["text"], rest["label"]).predict([ROWS.text[at]])[0] == ROWS.label[at]
        )
    assert report["left_out"]["right"] == pytest.approx(right, abs=3)
    assert report["verdict"]["headline"].startswith("By leave-one-out, accuracy is about")
    assert report["verdict"]["headline"] in webst("card", tmp_path / "m").stdout
    searched = webst_json("train", EXAMPLE.test, *given, "--source", "example:en")
    assert "accuracy without snippets" in searched["verdict"]["headline"]


def test_labels_that_were_asked_for_are_no_fair_test():
    corpus = corpus_of(map(Document._make, ROWS[["text", "label"]].to_numpy()))
    settings = Settings(encoder="none")
    split = make_split(corpus.changed(answered=corpus.texts[:50]), settings)
    run = compare_arms(split, Pool(), settings)
    assert run.result.left_out.examples == 10 and "unknown" in run.verdict.headline


@pytest.mark.parametrize("second_label", ["label", "another"])
def test_an_example_is_left_out_with_its_copies(second_label):
    def left_out(rows):
        split = make_split(corpus_of(rows), settings := Settings(encoder="none"))
        return compare_arms(split, Pool(), settings).result.left_out

    rows = ROWS.assign(another=ROWS["label"].shift(20, fill_value="flood"))
    once = rows[["text", "label"]].to_numpy()
    twice = left_out([*once, *rows[["text", second_label]].to_numpy()[::4]])
    assert twice.examples == 60
    assert twice.right <= left_out(once).right + 2
