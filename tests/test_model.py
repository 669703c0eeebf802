import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from tests.helpers import EXAMPLE
from webst_core import InputError, WebSelfTrainingClassifier, load_model
from webst_core.model.file import model_bytes
from webst_core.recipes.paper.trainer import PaperTrainer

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
def test_a_saved_model_predicts_the_same(tmp_path, encoders, parameters):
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


def test_the_estimator_returns_labels_as_they_were_given():
    numbers = {"earthquake": 10, "flood": 2, "hurricane": 1, "wildfire": 33}
    classifier = fitted(EXAMPLES["label"].map(numbers))
    assert classifier.classes_.tolist() == [1, 2, 10, 33]
    assert classifier.predict(["magnitude earthquake", "river flood"]).tolist() == [10, 2]


def test_the_estimator_works_in_scikit_learn():
    classifier = clone(WebSelfTrainingClassifier(source="none", encoder="none"))
    assert cross_val_score(classifier, EXAMPLES["text"], EXAMPLES["label"], cv=3).min() > 0.5
    with pytest.raises(InputError, match="iterations"):
        fitted(iterations=0)


def test_an_svm_is_the_same_when_others_train_in_other_threads():
    chance = np.random.default_rng(0)  # labels at random, so that the fits are long and overlap
    words = " ".join(TEST["text"]).split()
    texts = [" ".join(chance.choice(words, 60)) for _ in range(300)]
    labels = chance.integers(20, size=len(texts))

    def chances(_):
        classifier = WebSelfTrainingClassifier(recipe="paper", learner="svm", language="en")
        return classifier.fit(texts, labels).predict_proba(texts).tobytes()

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(chances, range(8)))) == 1


def test_the_estimator_trains_only_the_model_that_it_keeps(monkeypatch):
    fits, fit = [], PaperTrainer.fit
    monkeypatch.setattr(PaperTrainer, "fit", lambda self, taken: fits.append(1) or fit(self, taken))
    WebSelfTrainingClassifier(recipe="paper", source=EXAMPLE.collection, iterations=2).fit(
        EXAMPLES["text"], EXAMPLES["label"]
    )
    assert len(fits) == 1 + 2


def test_the_estimator_refuses_a_parameter_that_it_lacks():
    with pytest.raises(TypeError, match="iteration"):
        WebSelfTrainingClassifier(iteration=2)
    assert repr(WebSelfTrainingClassifier(seed=3)) == "WebSelfTrainingClassifier(seed=3)"
