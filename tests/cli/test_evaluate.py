"""`webst evaluate`."""

import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import f1_score, precision_score

from tests.support.helpers import EXAMPLE, webst, webst_json
from webst_core import WebSelfTrainingClassifier, load_model

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)


@pytest.fixture
def models(tmp_path):
    """A sound one, and one whose labels are shifted by a class."""
    for name, shift in {"sound": 0, "muddled": 3}.items():
        labels = sorted(EXAMPLES["label"])
        texts = EXAMPLES.sort_values("label")["text"]
        classifier = WebSelfTrainingClassifier(encoder="none", names=not shift)
        classifier.fit(texts, labels[shift:] + labels[:shift]).save(tmp_path / name)
    return tmp_path / "sound", tmp_path / "muddled"


def test_the_figures_and_intervals_are_those_of_the_usual_libraries(models):
    report = webst_json("evaluate", models[0], EXAMPLE.test)
    said, truth = load_model(models[0]).classify(TEST["text"])["predicted"], TEST["label"]
    exact = binomtest(int((said == truth).sum()), len(truth))
    assert report["accuracy"] == exact.statistic
    assert report["accuracy_interval"] == pytest.approx(list(exact.proportion_ci()))
    classes = sorted(set(truth))
    assert report["macro_f1"] == pytest.approx(
        f1_score(truth, said, labels=classes, average="macro")
    )
    precisions = [report["classes"][label]["precision"] for label in classes]
    assert precisions == pytest.approx(precision_score(truth, said, labels=classes, average=None))
    found = binomtest(int((said[truth == "flood"] == "flood").sum()), int((truth == "flood").sum()))
    assert report["classes"]["flood"]["recall_interval"] == pytest.approx(
        list(found.proportion_ci())
    )


def test_two_models_are_compared_on_the_same_rows(models):
    sound, muddled = models
    report = webst_json("evaluate", muddled, EXAMPLE.test, "--against", sound)
    assert report["difference"]["high"] < 0
    assert report["difference"]["change"] == pytest.approx(
        report["accuracy"] - report["against"]["accuracy"]
    )
    printed = webst("evaluate", muddled, EXAMPLE.test, "--against", sound).stdout
    assert f"{sound} is the better one" in printed
    assert "cannot tell" in webst("evaluate", sound, EXAMPLE.test, "--against", sound).stdout


def test_rows_without_a_label_are_passed_over_and_foreign_labels_refused(models, tmp_path):
    partly = TEST.assign(label=TEST["label"].str.upper().where(TEST.index % 3 > 0))
    partly.to_csv(tmp_path / "a.csv", index=False)
    report = webst_json("evaluate", models[0], tmp_path / "a.csv")
    assert report["rows"] == 40 and "20 rows without a label" in " ".join(report["notes"])
    TEST.assign(label=["yes", "no"] * 30).to_csv(tmp_path / "b.csv", index=False)
    refused = webst("evaluate", models[0], tmp_path / "b.csv")
    assert refused.returncode == 2 and "match none of the classes" in refused.stderr
