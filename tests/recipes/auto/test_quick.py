"""`predict --quick`, on model-written messages."""

import random

import pandas as pd
import pytest

from tests.support.helpers import settled, webst_json
from tests.support.projects import (
    first_file,
)
from webst_core import WebSelfTrainingClassifier, classify_quickly, load_model
from webst_core.projects.classified import (
    classifying_progress,
    start_again,
    start_classifying,
    times_for,
)
from webst_core.projects.listing import Projects
from webst_core.tables.table import Table

SUBJECTS = {
    "delivery": ["parcel", "courier", "shipment", "tracking", "depot", "van", "postage"],
    "billing": ["invoice", "payment", "charge", "receipt", "fee", "bill", "tax"],
    "login": ["password", "username", "login", "profile", "passcode", "authentication"],
}
EXAMPLES = [(f"A problem with my {w}", c) for c, words in SUBJECTS.items() for w in words[:3]]
POLITELY = ", so could you please have a look at this for me and then tell me what I should do" * 2
FOREIGN = "Mein Paket ist leider immer noch nicht angekommen, bitte helfen Sie mir schnell."


def messages(count, classes=tuple(SUBJECTS)):
    chance = random.Random(count)
    forms = ["my {} and {}", "wrong {}, no {}", "{} or {} please", "the {} {} again"]
    return [
        chance.choice(forms).format(*chance.sample(SUBJECTS[chance.choice(classes)], 2))
        for _ in range(count)
    ]


@pytest.fixture
def saved(each_encoder, tmp_path):
    WebSelfTrainingClassifier(language="en").fit(*zip(*EXAMPLES, strict=True)).save(tmp_path / "m")
    return tmp_path / "m"


def in_full(model, texts):
    """Each different text once, which is all that a test has time for."""
    different = pd.Series(sorted(set(texts)))
    return model.classify(different).set_index(different).loc[texts].reset_index(drop=True)


@pytest.mark.parametrize("each_encoder", ["real"], indirect=True)
@pytest.mark.real
def test_it_keeps_every_row_and_nearly_every_answer(saved, tmp_path):
    texts = [*messages(2500), FOREIGN, "12345", *messages(100)]
    pd.DataFrame({"n": range(len(texts)), "text": texts}).to_csv(tmp_path / "a.csv", index=False)
    report = webst_json(
        "predict", saved, tmp_path / "a.csv", "--out", tmp_path / "b.csv", "--quick"
    )
    assert report["quick"]["rows"] == len(texts) and report["quick"]["answered"] > 1000
    quick, full = pd.read_csv(tmp_path / "b.csv"), in_full(load_model(saved), texts)
    assert list(quick["n"]) == list(range(len(texts)))
    assert (quick["predicted"] == full["predicted"]).mean() > 0.99
    assert list(quick["predicted"][2500:2502]) == ["unsure", "unsure"]
    assert abs(quick["confidence"].mean() - full["confidence"].mean()) < 0.02


@pytest.mark.parametrize("each_encoder", ["real"], indirect=True)
@pytest.mark.real
def test_a_file_sorted_by_class_is_no_trap(saved):
    texts = [text for at, name in enumerate(SUBJECTS) for text in messages(900 + at, [name])]
    model = load_model(saved)
    agreeing = classify_quickly(model, texts)["predicted"] == in_full(model, texts)["predicted"]
    assert agreeing.mean() > 0.99


def test_a_small_file_gets_the_full_models_answers(saved):
    model, texts = load_model(saved), pd.Series(messages(20), index=range(5, 25))
    pd.testing.assert_frame_equal(classify_quickly(model, texts), model.classify(texts))


def test_a_model_without_an_encoder_says_that_it_is_quick_already(tmp_path):
    fitted = WebSelfTrainingClassifier(encoder="none").fit(*zip(*EXAMPLES, strict=True))
    fitted.save(tmp_path / "m")
    (tmp_path / "a.txt").write_text("\n".join(messages(5)))
    given = (tmp_path / "m", tmp_path / "a.txt", "--out", tmp_path / "b.csv", "--quick")
    assert "quick already" in webst_json("predict", *given)["notes"][-1]


def test_a_large_table_is_offered_the_quick_way(tiny_encoders):
    rows = [*map(list, EXAMPLES), *([text + POLITELY, ""] for text in messages(4000))]
    project = Projects().create_from(Table(name="a", columns=["text", "label"], rows=rows))
    project.runs.start_baseline()
    run = project.jobs.folder(settled(project).runs.latest())
    file = first_file(project)
    start_classifying(project, run, "filter", file)
    times = times_for(project, file, run, "filter")
    assert times.quickest < times.full
    start_again(project, project.jobs.all()[0], quick=True)
    settled(project).refresh()
    assert classifying_progress(project, file, run, "filter") == (len(rows), 0, 0)
    assert first_file(project).quick.answered > 3000
