"""The thorough setting, with the real entailment model."""

import pandas as pd
import pytest

from tests.support.helpers import webst
from webst_core import WebSelfTrainingClassifier, load_model
from webst_core.text.encoders.catalogue import MOST_HYPOTHESES
from webst_core.text.encoders.entailment import EntailmentModel
from webst_core.text.encoders.opening import open_entailment_model

EXAMPLES = [
    ("Please send me the invoice for March", "request"),
    ("Could you move my booking to Friday?", "request"),
    ("The invoice for March was wrong again", "complaint"),
    ("My booking was lost and nobody cared", "complaint"),
    ("Thank you for sorting out the invoice", "praise"),
    ("Your staff handled my booking beautifully", "praise"),
]


def test_the_network_agrees_with_its_makers_implementation(encoders):
    pairs = [
        ("The soup was cold and the waiter was rude.", "This example is negative."),
        ("The soup was cold and the waiter was rude.", "This example is positive."),
        ("The match went on. " * 60, "This text is about sport."),
    ]
    # From transformers 5 and torch, in 32 bits, with the last text cut to fit 128 tokens.
    assert open_entailment_model().read(pairs) == pytest.approx([8.9, -8.81, 5.67], abs=1)


def test_it_says_its_time_first_and_the_saved_model_reads_closely(encoders, tmp_path):
    pd.DataFrame(EXAMPLES, columns=["text", "label"]).to_csv(tmp_path / "a.csv", index=False)
    finished = webst("train", tmp_path / "a.csv", "--thorough", "--out", tmp_path / "m")
    assert finished.returncode == 0 and "Being thorough adds roughly" in finished.stderr
    model = load_model(tmp_path / "m")
    texts = ["Thanks for nothing, the invoice is useless", "I cannot fault a single thing"]
    truth = [list(model.classes_).index(label) for label in ("complaint", "praise")]
    thorough, quick = (
        each.predict_proba(texts)[[0, 1], truth] for each in (model, model.without_entailment())
    )
    assert list(model.predict(texts)) == ["complaint", "praise"] and (thorough > quick).all()
    assert model.classify(["12 ?!"])["predicted"][0] == "unsure" and len(model.classify([])) == 0


def test_its_cost_does_not_grow_with_the_classes(encoders, monkeypatch):
    animals = [
        "cat",
        "dog",
        "horse",
        "cow",
        "sheep",
        "goat",
        "owl",
        "frog",
        "shark",
        "whale",
        "bee",
        "ant",
    ]
    classifier = WebSelfTrainingClassifier(thorough=True, language="en")
    classifier.fit([f"A photo of a {animal}" for animal in animals], animals)
    read, pairs = EntailmentModel.read, []
    monkeypatch.setattr(EntailmentModel, "read", lambda m, p: pairs.extend(p) or read(m, p))
    assert list(classifier.predict(["It barks at the postman"])) == ["dog"]
    assert len(pairs) == MOST_HYPOTHESES


@pytest.mark.parametrize(
    "language, labels, reason", [("es", ["sí", "no"], "only English"), ("en", "AB", "a name or")]
)
def test_it_is_left_out_where_it_could_not_help(language, labels, reason):
    classifier = WebSelfTrainingClassifier(thorough=True, encoder="none", language=language)
    with pytest.warns(UserWarning, match=reason):
        classifier.fit(["hotel central", "motor normal"], list(labels))
    assert not classifier.model_.is_thorough
