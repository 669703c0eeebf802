"""The estimator inside those of scikit-learn's tools that turn labels into numbers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from tests.helpers import EXAMPLE
from webst_core import InputError, WebSelfTrainingClassifier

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
