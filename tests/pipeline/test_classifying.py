"""Classifying texts and files with a trained model."""

import numpy as np
import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, settled, webst, webst_json
from tests.support.projects import (
    downloaded,
)
from webst_core import WebSelfTrainingClassifier, load_model
from webst_core.pipeline.classifying import classify, classify_stream
from webst_core.projects import using
from webst_core.projects.classified import (
    start_classifying,
)
from webst_core.projects.listing import Projects
from webst_core.tables.reading import read_table
from webst_core.tables.table import Stream

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)


def fitted(**parameters):
    classifier = WebSelfTrainingClassifier(**{"source": "none"} | parameters)
    return classifier.fit(EXAMPLES["text"], EXAMPLES["label"])


def run_of(project):
    return settled(project).jobs.folder(project.runs.latest())


@pytest.mark.parametrize(
    "encoder, least_sure",
    [("words", 0.1), pytest.param("real", 0.5, marks=pytest.mark.real)],
    indirect=["encoder"],
)
def test_texts_with_nothing_to_go_on_are_unsure_and_so_are_the_doubtful(encoder, least_sure):
    model = fitted(encoder=encoder).model_
    assert not any(each.is_sure(0) for each in classify(model, ["", "12 ?!", "zxqv qwzzk"]))
    others = ["Please reset the password for my account", "Whisk the eggs with sugar and butter"]
    assert not any(each.is_sure(0.6) for each in classify(model, others))
    assert np.mean([each.is_sure(0.6) for each in classify(model, TEST["text"])]) > least_sure


def test_classifying_reads_only_a_little_ahead():
    read = []
    rows = (read.append(n) or [n, "The river rose"] for n in range(100_000))
    classified, *_ = classify_stream(
        fitted(encoder="none").model_, Stream("a", ["id", "text"], rows)
    )
    assert next(classified.rows)[:3] == [0, "The river rose", "flood"] and len(read) < 6000
    assert [row[0] for row in classified.rows] == list(range(1, 100_000))


def test_predict_uses_the_trained_columns_and_a_bad_row_leaves_no_file(tmp_path):
    EXAMPLES.assign(subject="News").to_csv(tmp_path / "a.csv", index=False)
    options = ("--source", "none", "--encoder", "none", "--out", tmp_path / "m")
    webst_json(
        "train", tmp_path / "a.csv", "--text-column", "subject", "--text-column", "text", *options
    )
    (tmp_path / "new.csv").write_text(
        "subject,text\nRiver flood,Olá\nHello,Smoke\n", encoding="utf-8"
    )
    webst_json(
        "predict",
        tmp_path / "m",
        tmp_path / "new.csv",
        "--out",
        tmp_path / "o.xlsx",
        "--threshold",
        0.3,
    )
    assert pd.read_excel(tmp_path / "o.xlsx", engine="openpyxl")["predicted"].tolist() == [
        "flood",
        "wildfire",
    ]

    (tmp_path / "new.csv").write_text("id,text\n" + "1,rain\n" * 9000 + "2,rain,hail\n")
    finished = webst("predict", tmp_path / "m", tmp_path / "new.csv", "--out", tmp_path / "o.csv")
    assert finished.returncode == 2 and "Line 9002" in finished.stderr
    assert not list(tmp_path.glob("*o.csv*")) + list(tmp_path.glob(".*.part"))


def test_the_page_the_command_and_python_give_the_same_answers(tiny_encoders, tmp_path):
    project = Projects().create_example("en")
    project.runs.start_all()
    run = run_of(project)
    texts = [*TEST["text"], "Whisk the eggs with sugar", None, "12"]
    frame = pd.DataFrame({"id": range(len(texts)), "text": texts}, index=range(5, 5 + len(texts)))
    frame.to_csv(tmp_path / "new.csv", index=False)
    file = project.files.add_table("added", read_table(tmp_path / "new.csv"))
    start_classifying(project, run, "filter", file)
    project.update(threshold=0.9)
    answers = downloaded(project, file)[["predicted", "confidence"]].to_numpy().tolist()
    assert 5 < [label for label, _ in answers].count("unsure") < 60

    (tmp_path / "m").write_bytes(using.model_file(run, "filter", 0.9, with_examples=False))

    def predicted(*options):
        webst_json("predict", tmp_path / "m", tmp_path / "new.csv", "--out", out, *options)
        return pd.read_csv(out)[["predicted", "confidence"]]

    out, model = tmp_path / "out.csv", load_model(tmp_path / "m")
    assert predicted().to_numpy().tolist() == answers
    for given in (texts, frame["text"].astype("string"), frame[["text"]]):
        assert model.classify(given).to_numpy()[:, :2].tolist() == answers
    assert frame.join(model.classify(frame["text"]))["predicted"].notna().all()
    assert predicted("--threshold", 0).equals(model.with_threshold(0).classify(texts).iloc[:, :2])
    assert "unsure" not in model.predict(TEST["text"]) and model.classify([]).shape == (0, 3)
    assert "confidence under 90%" in webst("card", tmp_path / "m").stdout
