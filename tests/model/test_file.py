import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE
from webst_core import InputError, WebSelfTrainingClassifier, load_model
from webst_core.model.file import model_bytes

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)


def fitted(labels=EXAMPLES["label"], **parameters):
    classifier = WebSelfTrainingClassifier(
        source=EXAMPLE.collection, **{"encoder": "none"} | parameters
    )
    return classifier.fit(EXAMPLES["text"], labels)


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "model").write_bytes(model_bytes(fitted().model_))
    return tmp_path / "model"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        entries = {entry: archive.read(entry) for entry in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for entry, content in (entries | {name: change(entries[name])}).items():
            archive.writestr(entry, content)


@pytest.mark.parametrize(
    "parameters",
    [
        {"recipe": "paper", "encoder": "auto"},
        {"recipe": "paper", "learner": "svm", "encoder": "auto"},
        {},
        {"encoder": "auto"},
    ],
)
def test_a_saved_model_predicts_the_same(tmp_path, tiny_encoders, parameters):
    classifier = fitted(**parameters)
    (tmp_path / "model").write_bytes(model_bytes(classifier.model_))
    model = load_model(tmp_path / "model")
    chances = model.predict_proba(TEST["text"])
    assert np.array_equal(chances, classifier.predict_proba(TEST["text"]))
    assert list(model.predict(TEST["text"])) == list(model.classes_[chances.argmax(axis=1)])
    assert chances.sum(axis=1) == pytest.approx(1)
    assert model.predict_proba([]).shape == (0, 4)


def test_a_newer_model_asks_for_an_upgrade(saved):
    rewrite(saved, "model.json", lambda text: json.dumps(json.loads(text) | {"version": 99}))
    with pytest.raises(InputError, match="newer Webst"):
        load_model(saved)


@pytest.mark.parametrize("array", [np.zeros(3), np.array([{}], dtype=object)])
def test_wrong_and_pickled_arrays_are_refused(saved, array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    rewrite(saved, "scorers/0/bias.npy", lambda _: buffer.getvalue())
    with pytest.raises(InputError, match="damaged"):
        load_model(saved)


def test_a_cut_off_model_is_refused(saved):
    saved.write_bytes(saved.read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        load_model(saved)


def test_one_string_is_not_taken_for_a_list_of_letters(saved):
    with pytest.raises(InputError, match="list"):
        load_model(saved).predict("The river rose")
