"""The compact model, which the full one teaches."""

import io
import json
import zipfile

import pytest

from tests.support.helpers import EXAMPLE, corpus_of, pool_of, settled, webst, webst_json
from webst_core import WebSelfTrainingClassifier, load_model
from webst_core.corpus.from_table import read_corpus
from webst_core.jobs.folder import FULL
from webst_core.model.file import model_bytes
from webst_core.pipeline.comparing import compare_arms, run_all
from webst_core.pipeline.splitting import make_split
from webst_core.pipeline.training import train_model
from webst_core.projects.archive import export_project, import_project
from webst_core.projects.listing import Projects
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import Pool
from webst_core.sources.registry import open_sources
from webst_core.tables.columns import Columns
from webst_core.text.stems import commonest_words

EXAMPLES, TEST = (read_corpus(path, Columns()) for path in (EXAMPLE.examples, EXAMPLE.test))
COMPACT = Settings(compact=True)


def searched():
    split = make_split(EXAMPLES, COMPACT, TEST.documents)
    return run_all(split, COMPACT, open_sources(("example:en",), "en"))


def test_it_predicts_on_a_machine_with_no_encoder(each_encoder, tmp_path, monkeypatch):
    model, out = tmp_path / "model.webst", tmp_path / "out.jsonl"
    given = (EXAMPLE.examples, "--test", EXAMPLE.test, "--source", "example:en")
    report = webst_json("train", *given, "--compact", "--out", model)
    assert report["arms"]["baseline"]["snippets"] == 0 < report["arms"]["filter"]["snippets"]
    assert report["accuracy"] > report["full_model_accuracy"] - 0.1

    monkeypatch.setenv("WEBST_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert webst("predict", model, EXAMPLE.test, "--out", out).returncode == 0
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    assert sum(row["label"] == row["predicted"] for row in rows) / 60 == report["accuracy"]
    assert load_model(model).encoder is None


def test_its_baseline_owes_nothing_to_the_snippets(each_encoder):
    alone = train_model(make_split(EXAMPLES, COMPACT), Pool(), COMPACT).model
    assert searched().models["baseline"].predict_proba(TEST.texts) == pytest.approx(
        alone.predict_proba(TEST.texts), abs=1e-3
    )


def test_it_knows_words_that_no_training_text_holds(encoders):
    texts = ["the dog barked", "a cat and a rabbit", "the piano played", "a guitar and a drum"]
    classifier = WebSelfTrainingClassifier(compact=True, language="en").fit(texts, [0, 0, 1, 1])
    assert list(classifier.predict(["puppy", "violin"])) == [0, 1]


def test_a_snippet_found_for_the_wrong_class_teaches_its_true_one(each_encoder):
    usable, classes = searched().pool.usable, EXAMPLES.classes
    split = make_split(EXAMPLES, COMPACT, TEST.documents)
    right, wrong = (
        compare_arms(split, pool_of(rows), COMPACT).result.arms
        for rows in (
            [(s.text, s.web_label) for s in usable],
            [(s.text, classes[classes.index(s.web_label) - 1]) for s in usable],
        )
    )
    assert wrong["no_filter"] == right["no_filter"]
    assert wrong["filter"].snippets < right["filter"].snippets / 5


def test_it_stays_under_5_mb_with_many_classes(encoders):
    words = commonest_words("en", 20_000)[2000:]
    corpus = corpus_of([(" ".join(words[n::150][:90]), f"c{n}") for n in range(150)])
    model = train_model(make_split(corpus, COMPACT), Pool(), COMPACT).model
    assert len(model_bytes(model)) < 5e6


def test_it_holds_no_private_word(tiny_encoders):
    rows = [("Refund to zqxvrt@example.org, password blorvixq", "billing"), ("Lost parcel", "post")]
    model = train_model(make_split(corpus_of(rows), COMPACT), Pool(), COMPACT).model
    header = zipfile.ZipFile(io.BytesIO(model_bytes(model))).read("model.json")
    assert b"refund" in header and b"zqxvrt" not in header and b"blorvixq" not in header


def test_a_project_keeps_the_full_model_beside_it(tiny_encoders):
    project = Projects().create_example("en")
    project.update_settings(compact=True)
    project.runs.start_all()
    export_project(settled(project).access, file := io.BytesIO())
    copy = import_project(Projects(), file, "copy.zip")
    run = copy.jobs.folder(copy.runs.latest())
    compact, full = run.advice().compact_and_full
    assert compact.accuracy == run.result().accuracy("filter")
    assert (
        full.accuracy == (run.model(FULL).classify(TEST.texts)["predicted"] == TEST.labels).mean()
    )
    assert run.model(FULL).encoder and not run.model("filter").encoder
