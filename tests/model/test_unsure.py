"""Texts that fit no class or cannot be read, and how they are scored."""

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, PASSAGES, corpus_of, webst, webst_json
from webst_core import InputError, WebSelfTrainingClassifier, load_model
from webst_core.corpus.corpus import Document
from webst_core.evaluation.metrics import class_figures, confusion
from webst_core.model.decision import Doubt
from webst_core.pipeline.comparing import compare_arms
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import Pool

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)
MISFITS = [
    "Please reset the password for my account",
    "Whisk the eggs with sugar and butter",
    "Which actor won the prize last year?",
    "I adore my new running shoes",
]
FOREIGN = [
    "El río se desbordó e inundó el pueblo entero",
    "Der Waldbrand zerstörte viele Häuser",
    "Землетрясение разрушило мост",
    "洪水淹没了整个村庄",
]


def fitted(examples=EXAMPLES, **options):
    return WebSelfTrainingClassifier(**options).fit(examples["text"], examples["label"]).model_


def test_a_text_that_fits_no_class_is_unsure_once_many_texts_show_what_fits(encoders):
    model = fitted(unlabelled=PASSAGES)
    answers = model.classify(MISFITS)
    assert set(answers["predicted"]) == {"unsure"}
    assert set(answers["reason"]) == {Doubt.FITS_NO_CLASS.sentence}
    fitting = model.classify(TEST["text"])
    assert (fitting["predicted"] == "unsure").mean() < 0.05
    assert (fitting["reason"] == "").equals(fitting["predicted"] != "unsure")
    answering = fitted(unlabelled=PASSAGES, abstain=False)
    assert "unsure" not in set(answering.classify(MISFITS)["predicted"])


def test_a_few_short_and_alike_examples_make_it_refuse_nothing_that_fits(each_encoder):
    forms = ["A {} hit the town", "The {} was terrible", "News of the {}"]
    rows = [(form.format(label), label) for label in set(TEST["label"]) for form in forms]
    model = fitted(pd.DataFrame(rows, columns=["text", "label"]))
    assert "unsure" not in set(model.classify(TEST["text"])["predicted"])


def test_an_answer_of_common_words_alone_is_learned_and_classified(encoder):
    rows = [("Nothing", "none"), ("No", "none"), ("The car park", "access"), ("Lifts", "access")]
    model = fitted(pd.DataFrame(rows, columns=["text", "label"]), encoder=encoder, language="en")
    assert list(model.classify(["nothing.", "NO"])["predicted"]) == ["none", "none"]


@pytest.mark.parametrize("options", [{}, {"encoder": "none"}, {"compact": True}])
def test_a_language_that_the_model_cannot_read_is_unsure(each_encoder, options):
    model = fitted(**options)
    assert set(model.classify(FOREIGN)["reason"]) == {Doubt.FOREIGN.sentence}
    english = ["Popocatépetl erupts near Puebla, Tlaxcala", "#yycflood omg", "Flood", "Quake: M6.1"]
    assert Doubt.FOREIGN.sentence not in set(model.classify(english)["reason"])


def test_the_multilingual_encoder_reads_them(encoders):
    answers = fitted(encoder="multilingual").classify(FOREIGN)["predicted"]
    assert list(answers) == ["flood", "wildfire", "earthquake", "flood"]


def test_sentiments_apply_to_any_subject(encoders):
    things = ["soup", "waiter", "dessert", "wine", "terrace", "menu"]
    moods = {
        "positive": ("I loved the {}", "A fine {}"),
        "negative": ("I hated the {}", "A poor {}"),
    }
    rows = [(form.format(t), mood) for t in things for mood in moods for form in moods[mood]]
    model = fitted(pd.DataFrame(rows, columns=["text", "label"]))
    answers = model.classify(["The car park was dreadful", "I loved the concert"])
    assert list(answers["predicted"]) == ["negative", "positive"]


@pytest.mark.parametrize("compact", [False, True])
def test_a_class_for_everything_else_takes_the_misfits(encoders, tmp_path, compact):
    other = pd.DataFrame({"text": ["Tax forms are due in April"], "label": ["other"]})
    examples = pd.concat([EXAMPLES, other])
    classifier = WebSelfTrainingClassifier(
        everything_else="other", unlabelled=PASSAGES, compact=compact
    )
    classifier.fit(examples["text"], examples["label"]).save(tmp_path / "m")
    model = load_model(tmp_path / "m")
    assert {*model.classify(MISFITS)["predicted"], *model.predict(MISFITS)} == {"other"}
    assert classifier.score(TEST["text"], TEST["label"]) > 0.75
    settings, test = Settings(everything_else="other"), [("Rain", "flood"), (MISFITS[0], "it")]
    split = make_split(corpus_of(examples.to_numpy()), settings, list(map(Document._make, test)))
    assert compare_arms(split, Pool(), settings).result.accuracy("filter") == 1
    with pytest.raises(InputError, match="no class “misc”"):
        fitted(everything_else="misc")


def test_unsure_is_right_for_a_row_of_no_known_class_and_wrong_for_any_other():
    corpus = corpus_of([("The river rose", "flood"), ("The forest burned", "fire")])
    test = [("A river", "Flood"), ("Qqq", "fire"), ("Zzz", "none"), ("A forest walk", "leisure")]
    settings = Settings(encoder="none")
    split = make_split(corpus, settings, list(map(Document._make, test)))
    result = compare_arms(split, Pool(), settings).result
    assert result.right("filter").tolist() == [True, False, True, False]
    assert result.predicted("filter") == ["flood", "unsure", "unsure", "fire"]
    assert "2 test documents have a label that is no class" in result.notes[0]
    unsure = class_figures(result).set_index(["arm", "label"]).loc["filter", "unsure"]
    assert unsure.tolist() == [0.5, 0.5, 0.5, 2]
    assert confusion(result, "filter")["documents"].sum() == 4


def test_train_predict_and_evaluate_count_alike(each_encoder, tmp_path):
    rows = pd.concat([TEST, pd.DataFrame({"text": [*MISFITS, FOREIGN[0]], "label": "none"})])
    rows.to_csv(test := tmp_path / "test.csv", index=False)
    trained = webst_json("train", EXAMPLE.examples, "--test", test, "--out", tmp_path / "m")
    predicted = webst_json("predict", tmp_path / "m", test, "--out", tmp_path / "out.csv")
    evaluated = webst_json("evaluate", tmp_path / "m", test)

    out = pd.read_csv(tmp_path / "out.csv")
    by_hand = (out["predicted"] == out["label"].replace("none", "unsure")).mean()
    assert trained["accuracy"] == evaluated["accuracy"] == pytest.approx(by_hand)
    assert trained["test_documents"] == evaluated["rows"] == 65
    assert predicted["unsure"] == evaluated["unsure"] == (out["predicted"] == "unsure").sum()
    assert predicted["reasons"]["foreign"] == 1
    card = webst_json("card", tmp_path / "m")
    assert card["scores"]["unsure"]["recall"] == evaluated["classes"]["unsure"]["recall"] == 1 / 5
    assert f"on {card['date']}" in webst("card", tmp_path / "m").stdout
