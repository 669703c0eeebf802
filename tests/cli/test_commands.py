import json
import subprocess
import sys

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, webst, webst_json
from webst_core import load_model
from webst_core.corpus.example import Example
from webst_core.model.decision import Doubt


def train(out, *more):
    return webst_json("train", EXAMPLE.examples, "--test", EXAMPLE.test, "--out", out, *more)


def test_inspect():
    report = webst_json("inspect", Example.named("es").examples, "--rows")
    assert (report["documents"], report["language"]) == (12, "es")
    assert report["classes"] == {"huracán": 3, "incendio forestal": 3, "inundación": 3, "sismo": 3}
    assert len(report["rows"]) == 12 and set(report["rows"][0]) == {"text", "label"}


def test_queries_are_what_train_sends(fake_wiki, tmp_path):
    source = ("--source", f"mediawiki:{fake_wiki.url}", "--queries-per-class", 2)
    classes = webst_json("queries", EXAMPLE.examples, *source)["classes"]
    assert fake_wiki.queries == []
    assert {"word", "frequency", "gain"} <= set(classes["flood"]["words"][0])
    train(tmp_path / "model", *source)
    planned = [" ".join(query["words"]) for each in classes.values() for query in each["queries"]]
    assert sorted(fake_wiki.queries) == sorted(planned)


def test_train_reports_the_accuracy_of_the_model_that_it_saves(tmp_path, tiny_encoders):
    report = train(tmp_path / "model", "--source", EXAMPLE.collection)
    test = pd.read_csv(EXAMPLE.test)
    right = load_model(tmp_path / "model").classify(test["text"])["predicted"] == test["label"]
    assert report["accuracy"] == report["arms"]["filter"]["accuracy"] == right.mean()
    assert 0 < report["arms"]["filter"]["snippets"] < report["fetched"]

    train(tmp_path / "again", "--source", EXAMPLE.collection)
    assert (tmp_path / "again").read_bytes() == (tmp_path / "model").read_bytes()
    alone = train(tmp_path / "alone", "--source", "none")
    assert (alone["accuracy"], alone["requests"]) == (report["arms"]["baseline"]["accuracy"], 0)


def test_predict_keeps_every_row_and_column(tmp_path):
    finished = webst("train", EXAMPLE.examples, "--source", "example:en", "--out", tmp_path / "m")
    assert "accuracy is unknown" in finished.stdout and "Training" in finished.stderr
    rows = [
        {"id": 7, "text": "The river flood rose", "tags": ["a"], "predicted": "old"},
        {"id": 8, "text": "", "tags": None, "predicted": "old"},
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    webst_json("predict", tmp_path / "m", tmp_path / "in.jsonl", "--out", tmp_path / "out.jsonl")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert first.pop("confidence") > 0.5 and first == rows[0] | {
        "predicted_2": "flood",
        "reason": "",
    }
    assert second == rows[1] | {
        "predicted_2": "unsure",
        "confidence": 0,
        "reason": Doubt.NOTHING_TO_GO_ON.sentence,
    }


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["inspect", "missing.csv"], "Cannot read missing.csv"),
        (["inspect", EXAMPLE.examples, "--language", "klingon"], "Unknown language"),
        (["train", EXAMPLE.examples, "--out", "m", "--iterations", "0"], "iterations"),
        (["train", EXAMPLE.examples, "--out", "m", "--source", "nowhere"], "no file or folder"),
        (["train", EXAMPLE.examples, "--out", "."], "Cannot write"),
        (["train", "one.csv", "--out", "one.csv"], "overwritten"),
        (["train", "one.csv", "--out", "m"], "one more class"),
        (["predict", "one.csv", "one.csv", "--out", "o.pdf"], "cannot write o.pdf"),
        (["predict", "one.csv", "one.csv", "--out", "o.csv"], "not a Webst model"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.csv").write_text("text,label\nrain,flood\n")
    finished = webst(*arguments)
    assert finished.returncode == 2
    assert message in finished.stderr and "Traceback" not in finished.stderr


def test_descriptions_and_own_texts_reach_the_model(tmp_path):
    (tmp_path / "describe.json").write_text('{"Flood": "levee", "drought": "parched wells"}')
    (tmp_path / "own.txt").write_text("The river flood soaked a xylophone\n")
    extras = ("--describe", tmp_path / "describe.json", "--unlabelled", tmp_path / "own.txt")
    train(tmp_path / "model", "--source", "none", "--encoder", "none", *extras)
    predicted = load_model(tmp_path / "model").predict(["levee", "parched", "xylophone"])
    assert list(predicted) == ["flood", "drought", "flood"]


def test_an_unreachable_source_names_the_ways_on(waits, tmp_path):
    finished = webst("train", EXAMPLE.examples, "--source", "wikipedia", "--out", tmp_path / "m")
    assert finished.returncode == 1 and not (tmp_path / "m").exists()
    assert "cannot be reached" in finished.stderr and "leave out --source" in finished.stderr


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "webst_core", "--help"]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in trace.splitlines()}
    assert "typer" in imported and not imported & {"numpy", "pandas", "sklearn", "streamlit"}
