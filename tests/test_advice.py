"""Improving a run, explaining it, and classifying with it."""

import io
import json
import math
import subprocess
import sys
import zipfile
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from tests.helpers import EXAMPLE, settled, webst, webst_json
from webst_core import WebSelfTrainingClassifier, load_model
from webst_core.advice.suggestions import suggest
from webst_core.pipeline.classifying import classify, classify_stream
from webst_core.projects import using
from webst_core.projects.classified import latest_classified, start_classifying
from webst_core.projects.listing import Projects
from webst_core.projects.text_table import TextTable, View
from webst_core.tables.reading import parse_table, read_table
from webst_core.tables.table import Stream, Table
from webst_core.text.batch import Batch

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)
OWN = pd.read_json(EXAMPLE.collection, lines=True)["text"].tolist()


def fitted(**parameters):
    classifier = WebSelfTrainingClassifier(**{"source": "none"} | parameters)
    return classifier.fit(EXAMPLES["text"], EXAMPLES["label"])


def run_of(project):
    return settled(project).jobs.folder(project.runs.latest())


def test_answers_train_without_a_fetch_and_shape_no_query(encoders):
    project = Projects().create_example("en")
    own = [[text] for text in [*OWN, *TEST["text"]]]
    project.tables.set_table("unlabelled", Table(name="own", columns=["text"], rows=own))
    project.runs.start_all()
    first, plan = run_of(project).advice().suggestions, project.queries.plan()
    assert len(first) == 10 and {each.text for each in first} <= set(OWN)

    corrected = next(c for c in project.texts.corpus().classes if c != first[0].predicted)
    project.labels.give({first[0].text: corrected.upper()} | dict(each[:2] for each in first[2:]))
    assert project.queries.plan() == plan and not project.runs.needs_fetch()
    project.runs.start_training()
    run = run_of(project)
    assert run.result().examples == 12 + 9 and run.result().tested == 60
    assert run.model("filter").predict([first[0].text]) == [corrected]
    assert not {each.text for each in run.advice().suggestions} & project.labels.answers().keys()


def test_suggestions_spread_over_groups_of_doubtful_texts(encoders):
    sure = [f"An earthquake of magnitude {n} shook the city" for n in range(8)]
    groups = [
        [f"{topic} {n}" for n in range(8)] for topic in ("Roads are closed", "People need blankets")
    ]
    own = Batch([*sure, *groups[0], *groups[1]])
    chosen = {each.text for each in suggest(fitted().model_, own, Batch(EXAMPLES["text"]), 2)}
    assert all(chosen & set(group) for group in groups)


def test_a_mislabelled_example_is_found_and_corrected(encoders):
    project = Projects().create_example("en")
    project.update(sources=())
    wrong = "A strong earthquake and its aftershocks shook the fault line"
    project.tables.add_typed("flood", wrong)
    project.tables.add_typed("tremor", "The ground shook in a quake\nA seismic shock cracked walls")
    project.tables.add_typed(
        "tremor", "An earthquake of magnitude 6 damaged buildings near its epicenter"
    )
    project.runs.start_all()
    advice = run_of(project).advice()
    table = TextTable(project)
    assert wrong in set(table.frame["text"].iloc[table.rows(View.DISAGREES)])
    assert advice.confusions[0].classes == ("earthquake", "tremor")
    project.labels.give({wrong: "earthquake"})
    assert dict(project.texts.split().examples.documents)[wrong] == "earthquake"
    assert dict(project.texts.corrected()[0].documents)[wrong] == "earthquake"


@pytest.mark.parametrize("recipe, encoder", [("auto", "auto"), ("auto", "none"), ("paper", "auto")])
def test_a_prediction_is_explained_and_a_table_comes_back_whole(encoders, recipe, encoder):
    project = Projects().create_example("en")
    project.update_settings(recipe=recipe, encoder=encoder)
    project.runs.start_all()
    run = run_of(project)
    why = using.explain(run, "filter", "On Tuesday the river covered our street")
    assert why.prediction.label == next(iter(why.chances)) == "flood"
    assert next(iter(why.words)) == "river"
    assert why.examples[0].label == "flood" and "flood" in [
        fate.predicted for _, fate in why.snippets
    ]

    curve = run.advice().coverage["filter"]
    assert [each.answered for each in curve] == sorted(
        (each.answered for each in curve), reverse=True
    )
    assert curve[14].accuracy >= curve[0].accuracy and curve[14].answered < curve[0].answered

    table = Table(name="a", columns=["id", "text"], rows=[[1, "The river rose"], [2, None]])
    start_classifying(project, run, "filter", project.store_table(table))
    written = latest_classified(settled(project), run, "filter").file(0, "a.jsonl")
    assert [row[:3] for row in parse_table("a.jsonl", written).rows] == [
        [1, "The river rose", "flood"],
        [2, None, "unsure"],
    ]

    enriched = using.enriched(run, "filter")
    assert enriched.column("origin").count("snippet") == run.result().arms["filter"].snippets
    assert set(enriched.column("source")) == {"", "the example collection"}


@pytest.mark.parametrize("encoder", ["auto", "none"])
def test_texts_with_nothing_to_go_on_are_unsure_and_so_are_the_doubtful_at_a_threshold(
    encoders, encoder
):
    model = fitted(encoder=encoder).model_
    assert not any(
        each.is_sure(0) for each in classify(model, ["", "12 ?!", "the of and", "zxqv qwzzk"])
    )
    others = ["Please reset the password for my account", "Whisk the eggs with sugar and butter"]
    assert not any(each.is_sure(0.6) for each in classify(model, others))
    assert np.mean([each.is_sure(0.6) for each in classify(model, TEST["text"])]) > 0.3
    if encoder == "auto":
        assert all(each.off_topic for each in classify(model, others))
        assert np.mean([each.off_topic for each in classify(model, TEST["text"])]) < 0.15


def test_classifying_reads_only_a_little_ahead():
    read = []
    rows = (read.append(n) or [n, "The river rose"] for n in range(100_000))
    classified, *_ = classify_stream(
        fitted(encoder="none").model_, Stream("a", ["id", "text"], rows)
    )
    assert next(classified.rows)[:3] == [0, "The river rose", "flood"] and len(read) < 6000
    assert [row[0] for row in classified.rows] == list(range(1, 100_000))


def test_predict_uses_the_trained_columns_and_a_bad_row_leaves_no_file(tmp_path):
    EXAMPLES.assign(subject="News").to_csv(tmp_path / "a.csv", index=False)
    options = ("--source", "none", "--encoder", "none", "--out", tmp_path / "m")
    webst_json(
        "train", tmp_path / "a.csv", "--text-column", "subject", "--text-column", "text", *options
    )
    (tmp_path / "new.csv").write_text(
        "subject,text\nRiver flood,Olá\nHello,Smoke\n", encoding="utf-8"
    )
    webst_json(
        "predict",
        tmp_path / "m",
        tmp_path / "new.csv",
        "--out",
        tmp_path / "o.xlsx",
        "--threshold",
        0.3,
    )
    assert pd.read_excel(tmp_path / "o.xlsx", engine="openpyxl")["predicted"].tolist() == [
        "flood",
        "wildfire",
    ]

    (tmp_path / "new.csv").write_text("id,text\n" + "1,rain\n" * 9000 + "2,rain,hail\n")
    finished = webst("predict", tmp_path / "m", tmp_path / "new.csv", "--out", tmp_path / "o.csv")
    assert finished.returncode == 2 and "Line 9002" in finished.stderr
    assert not list(tmp_path.glob("*o.csv*")) + list(tmp_path.glob(".*.part"))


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
    tmp_path, encoders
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


def test_the_page_the_command_and_python_give_the_same_answers(encoders, tmp_path):
    project = Projects().create_example("en")
    project.runs.start_all()
    run = run_of(project)
    texts = [*TEST["text"], "Whisk the eggs with sugar", None, "12"]
    frame = pd.DataFrame({"id": range(len(texts)), "text": texts}, index=range(5, 5 + len(texts)))
    frame.to_csv(tmp_path / "new.csv", index=False)
    start_classifying(project, run, "filter", project.store_table(read_table(tmp_path / "new.csv")))
    on_the_page = latest_classified(settled(project), run, "filter").file(0.9, "a.jsonl")
    answers = [row[2:4] for row in parse_table("a.jsonl", on_the_page).rows]
    assert 5 < [label for label, _ in answers].count("unsure") < 60

    (tmp_path / "m").write_bytes(using.model_file(run, "filter", 0.9, with_examples=False))

    def predicted(*options):
        webst_json("predict", tmp_path / "m", tmp_path / "new.csv", "--out", out, *options)
        return pd.read_csv(out)[["predicted", "confidence"]]

    out, model = tmp_path / "out.csv", load_model(tmp_path / "m")
    assert predicted().to_numpy().tolist() == answers
    for given in (texts, frame["text"].astype("string"), frame[["text"]]):
        assert model.classify(given).to_numpy()[:, :2].tolist() == answers
    assert frame.join(model.classify(frame["text"]))["predicted"].notna().all()
    assert predicted("--threshold", 0).equals(model.with_threshold(0).classify(texts).iloc[:, :2])
    assert "unsure" not in model.predict(TEST["text"]) and model.classify([]).shape == (0, 3)
    assert "confidence under 90%" in webst("card", tmp_path / "m").stdout


def test_the_map_shows_what_each_iteration_took_and_refused():
    project = Projects().create_example("en")
    project.update_settings(recipe="paper")
    project.runs.start_all()
    run = run_of(project)
    text_map = run.advice().text_map
    for event in run.events():
        if event.kind == "iteration" and event.arm != "baseline":
            states = Counter(state for _, state in text_map.after(event.arm, event.iteration))
            assert states["example"] == 12 and states["refused"] == event.refused
            assert states["new"] + states["taken"] == event.snippets

    def lies_with_its_class(point):
        nearest = min(text_map.classes, key=lambda each: math.dist(each[:2], point[:2]))
        return nearest.label == point.label

    first = text_map.after("filter", 1)
    assert all(lies_with_its_class(point) for point, state in first if state == "new")
    refused = [lies_with_its_class(point) for point, state in first if state == "refused"]
    assert sum(refused) < len(refused) / 2
