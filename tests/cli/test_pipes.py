"""`webst predict` in a pipe, and with each class's probability."""

import io
import subprocess
import sys

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, webst, webst_json
from webst_core import load_model


@pytest.fixture
def model(tmp_path):
    webst_json("train", EXAMPLE.examples, "--encoder", "none", "--out", tmp_path / "model.webst")
    return tmp_path / "model.webst"


def test_a_pipe_carries_the_table_and_nothing_else(model, tmp_path):
    command = [sys.executable, "-m", "webst_core", "predict", model, "-", "--out", "-"]
    piped = subprocess.run(command, input=EXAMPLE.test.read_bytes(), capture_output=True)
    webst_json("predict", model, EXAMPLE.test, "--out", tmp_path / "out.csv")
    assert piped.stdout.startswith(b"text,") and b"Wrote 60 rows" in piped.stderr
    assert pd.read_csv(io.BytesIO(piped.stdout)).equals(pd.read_csv(tmp_path / "out.csv"))
    assert webst("predict", model, EXAMPLE.test, "--out", "-", "--json").returncode == 2


def test_the_scores_are_the_models_probabilities(model, tmp_path):
    webst_json("predict", model, EXAMPLE.test, "--out", tmp_path / "out.csv", "--scores")
    table, loaded = pd.read_csv(tmp_path / "out.csv"), load_model(model)
    scores = table.iloc[:, -len(loaded.classes_) :]
    assert all(label in column for label, column in zip(loaded.classes_, scores, strict=True))
    assert scores.to_numpy() == pytest.approx(loaded.predict_proba(table["text"]), abs=1e-3)
