"""The estimator inside those of scikit-learn's tools that turn labels into numbers."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import (
    GridSearchCV,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from tests.support.helpers import EXAMPLE
from webst_core import InputError, WebSelfTrainingClassifier
from webst_core.recipes.paper.trainer import PaperTrainer

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)
TEXTS, LABELS = EXAMPLES["text"].to_numpy(object), EXAMPLES["label"].to_numpy(object)
CLASSES = sorted(set(LABELS))
NAMED = [
    {"class_names": CLASSES},
    {"class_names": CLASSES, "describe": {"flood": "rivers and rain"}},
    {"describe": {label: f"news of a {label}" for label in reversed(CLASSES)}},
]


def classifier(**options):
    return WebSelfTrainingClassifier(encoder="none", language="en", **options)


@pytest.mark.parametrize("options", NAMED)
def test_cross_val_predict_gives_what_the_named_labels_would(options):
    expected = np.zeros((len(TEXTS), len(CLASSES)))
    for train, test in StratifiedKFold(3).split(TEXTS, LABELS):
        expected[test] = (
            classifier(**options).fit(TEXTS[train], LABELS[train]).predict_proba(TEXTS[test])
        )
    found = cross_val_predict(classifier(**options), TEXTS, LABELS, cv=3, method="predict_proba")
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("options", NAMED)
@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_a_vote_of_one_changes_nothing(options, voting):
    vote = VotingClassifier([("webst", classifier(**options))], voting=voting).fit(TEXTS, LABELS)
    alone = classifier(**options).fit(TEXTS, LABELS)
    assert list(vote.predict(TEST["text"])) == list(alone.predict(TEST["text"]))


def test_it_says_what_to_do_when_the_names_are_lost():
    with pytest.raises(InputError, match="class_names=sorted"):
        VotingClassifier([("webst", classifier(describe={"flood": "rain"}))]).fit(TEXTS, LABELS)
    with pytest.warns(UserWarning, match="class_names"):
        VotingClassifier([("webst", classifier())]).fit(TEXTS, LABELS)


@pytest.mark.parametrize("key", [int, str])
def test_numbers_may_be_described_and_keep_their_order(key):
    described = classifier(describe={key(10): "smoke, flames", key(2): "river"})
    assert described.fit(["The river rose"], [2]).classes_.tolist() == [2, 10]
    assert described.predict(["flames", "a river"]).tolist() == [10, 2]


@pytest.mark.parametrize("kind", ["category", "str", "bool", "Int64", "float"])
def test_the_estimator_keeps_the_type_of_pandas_labels_in_a_grid_search(kind):
    words = kind in ("category", "str")
    labels = (EXAMPLES["label"] if words else EXAMPLES["label"] == "flood").astype(kind)
    steps = make_pipeline(
        FunctionTransformer(), WebSelfTrainingClassifier(source="none", encoder="none")
    )
    grid = {"webselftrainingclassifier__names": [True, False]}
    search = GridSearchCV(steps, grid, cv=2, error_score="raise").fit(EXAMPLES[["text"]], labels)
    predicted = search.predict(EXAMPLES["text"][::-1]).tolist()
    assert [(type(p), p) for p in predicted] == [(type(p), p) for p in labels[::-1].tolist()]


def fitted(labels=EXAMPLES["label"], **parameters):
    classifier = WebSelfTrainingClassifier(
        source=EXAMPLE.collection, **{"encoder": "none"} | parameters
    )
    return classifier.fit(EXAMPLES["text"], labels)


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
