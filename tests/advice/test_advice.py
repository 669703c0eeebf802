"""Improving a run, explaining it, and classifying with it."""

import math
from collections import Counter

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE, settled
from tests.support.projects import (
    classified,
    give,
    texts_in,
)
from webst_core import WebSelfTrainingClassifier
from webst_core.advice.suggestions import suggest
from webst_core.projects import using
from webst_core.projects.listing import Projects
from webst_core.projects.workbench import Workbench
from webst_core.store.data.searching import View
from webst_core.tables.reading import parse_table
from webst_core.tables.table import Table
from webst_core.text.batch import Batch
from webst_core.text.parts import Text

EXAMPLES, TEST = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)
OWN = pd.read_json(EXAMPLE.collection, lines=True)["text"].tolist()


def fitted(**parameters):
    classifier = WebSelfTrainingClassifier(**{"source": "none"} | parameters)
    return classifier.fit(EXAMPLES["text"], EXAMPLES["label"])


def run_of(project):
    return settled(project).jobs.folder(project.runs.latest())


def test_answers_train_without_a_fetch_and_shape_no_query(tiny_encoders):
    project = Projects().create_example("en")
    own = [[text] for text in [*OWN, *TEST["text"]]]
    project.files.add_table("examples", Table(name="own", columns=["text"], rows=own))
    project.runs.start_all()
    first, plan = run_of(project).advice().suggestions, project.queries.plan()
    assert len(first) == 10 and {each.text for each in first} <= set(OWN)

    corrected = next(c for c in project.texts.corpus().classes if c != first[0].predicted)
    give(project, {first[0].text: corrected} | dict(each[:2] for each in first[2:]))
    assert project.queries.plan() == plan and not project.runs.needs_fetch()
    project.runs.start_training()
    run = run_of(project)
    assert run.result().examples == 12 + 9 and run.result().tested == 60
    assert run.model("filter").predict([first[0].text]) == [corrected]
    assert not {each.text for each in run.advice().suggestions} & {*texts_in(project, View.BY_HAND)}


def test_suggestions_spread_over_groups_of_doubtful_texts(each_encoder):
    sure = [f"An earthquake of magnitude {n} shook the city" for n in range(8)]
    groups = [
        [f"{topic} {n}" for n in range(8)] for topic in ("Roads are closed", "People need blankets")
    ]
    own = Batch([*sure, *groups[0], *groups[1]])
    chosen = {each.text for each in suggest(fitted().model_, own, Batch(EXAMPLES["text"]), 2)}
    assert all(chosen & set(group) for group in groups)


def test_a_mislabelled_example_is_found_and_corrected(each_encoder):
    project = Projects().create_example("en")
    project.update(sources=())
    wrong = "A strong earthquake and its aftershocks shook the fault line"
    project.files.add_typed("flood", wrong)
    project.files.add_typed("tremor", "The ground shook in a quake\nA seismic shock cracked walls")
    project.files.add_typed(
        "tremor", "An earthquake of magnitude 6 damaged buildings near its epicenter"
    )
    project.runs.start_all()
    advice = run_of(project).advice()
    assert wrong in texts_in(project, View.DISAGREES)
    assert advice.confusions[0].classes == ("earthquake", "tremor")
    give(project, {wrong: "earthquake"})
    assert dict(project.texts.split().examples.documents)[wrong] == "earthquake"
    assert dict(project.texts.corrected()[0].documents)[wrong] == "earthquake"


@pytest.mark.parametrize(
    "recipe, encoder",
    [pytest.param("auto", "real", marks=pytest.mark.real), ("auto", "words"), ("paper", "words")],
    indirect=["encoder"],
)
def test_a_prediction_is_explained_and_a_table_comes_back_whole(recipe, encoder):
    project = Projects().create_example("en")
    project.update_settings(recipe=recipe, encoder=encoder)
    project.runs.start_all()
    run = run_of(project)
    why = using.explain(run, "filter", Text("On Tuesday the river covered our street"))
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
    written = Workbench(project).download(classified(project, run, table), "a.jsonl")
    assert [row[:3] for row in parse_table("a.jsonl", written).rows] == [
        [1, "The river rose", "flood"],
        [2, None, "unsure"],
    ]

    enriched = using.enriched(run, "filter")
    assert enriched.column("origin").count("snippet") == run.result().arms["filter"].snippets
    assert set(enriched.column("source")) == {"", "the example collection"}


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
