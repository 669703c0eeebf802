"""What a saved model says of itself, and what it needs to run."""

import io
import json
import subprocess
import sys
import zipfile

import pandas as pd

from tests.support.helpers import EXAMPLE, webst, webst_json
from webst_core import WebSelfTrainingClassifier, load_model

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)


def fitted(**parameters):
    classifier = WebSelfTrainingClassifier(**{"source": "none"} | parameters)
    return classifier.fit(EXAMPLES["text"], EXAMPLES["label"])


def test_a_model_has_a_card_and_holds_the_examples_only_on_request(tmp_path):
    def unpacked(*more):
        options = ("--test", EXAMPLE.test, "--source", "example:en", "--encoder", "none")
        webst_json("train", EXAMPLE.examples, *options, "--out", tmp_path / "m", *more)
        with zipfile.ZipFile(tmp_path / "m") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    plain = unpacked()
    assert not any(
        text[:25].encode() in content for text in EXAMPLES["text"] for content in plain.values()
    )
    assert b"on 60 test documents" in plain["README.md"]
    kept = pd.read_json(io.BytesIO(unpacked("--with-examples")["examples.jsonl"]), lines=True)
    assert set(kept["text"]) == set(EXAMPLES["text"])
    assert "also holds the examples" in webst("card", tmp_path / "m").stdout


def test_a_model_predicts_the_same_in_a_new_process_without_streamlit_or_a_reader(
    tmp_path, tiny_encoders
):
    (classifier := fitted()).save(tmp_path / "m")
    code = (
        "import sys; from webst_core import load_model; "
        "print(load_model(sys.argv[1]).predict_proba(['Rain']).tolist()); "
        "assert not {'streamlit', 'sklearn', 'webst_core.tables'} & sys.modules.keys()"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path / "m"])
    assert json.loads(printed) == classifier.predict_proba(["Rain"]).tolist()
    assert load_model(tmp_path / "m").card.examples["flood"] == 3
