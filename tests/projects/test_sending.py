"""Nothing leaves this machine without the user's say."""

import io
from functools import partial
from urllib.parse import urlsplit

import pandas as pd
import pytest

from tests.support.helpers import (
    EXAMPLE,
    approving,
    settled,
    wait_until,
    webst,
    webst_json,
)
from webst_core import InputError, WebSelfTrainingClassifier
from webst_core.projects.archive import export_project, import_project
from webst_core.projects.experiments import Experiments
from webst_core.projects.listing import Projects
from webst_core.queries.plan import ClassEdits
from webst_core.sources.gate import ApprovalError

EXAMPLES = pd.read_csv(EXAMPLE.examples)


@pytest.fixture
def wikipedia(fake_wiki, monkeypatch):
    monkeypatch.setenv("WEBST_WIKIPEDIA_URL", fake_wiki.url)
    monkeypatch.setenv("WEBST_CONTACT", "ops@example.org")
    return fake_wiki


@pytest.mark.parametrize("command", [("train",), ("compare", "--draws", 1, "--folds", 2)])
def test_a_command_searches_only_a_source_that_was_named(wikipedia, tmp_path, command):
    options = (EXAMPLE.examples, "--encoder", "none", "--queries-per-class", 1)
    report = webst_json(*command, *options, "--out", tmp_path / "alone")
    assert wikipedia.queries == [] and "add --source wikipedia" in " ".join(report["notes"])
    report = webst_json(*command, *options, "--out", tmp_path / "named", "--source", "wikipedia")
    assert len(wikipedia.queries) == report["requests"] > 0


def test_the_estimator_searches_only_a_source_that_was_named(wikipedia):
    classifier = WebSelfTrainingClassifier(encoder="none", queries_per_class=1)
    classifier.fit(EXAMPLES["text"], EXAMPLES["label"])
    assert wikipedia.queries == []
    classifier.set_params(source="wikipedia").fit(EXAMPLES["text"], EXAMPLES["label"])
    assert len(wikipedia.queries) == 4


def sent_words(wiki):
    return {word for query in wiki.queries for word in query.split()}


def test_the_commands_hold_back_names_in_texts_and_classes_and_say_so(wikipedia, tmp_path):
    rows = "text,label\nWinifred Pemberton has shingles,Dr Okafor\nThe rent is late,arrears\n"
    (tmp_path / "a.csv").write_text(rows)
    shown = webst("queries", tmp_path / "a.csv").stdout
    assert "people's names: okafor, pemberton, winifred." in shown
    train = ("train", tmp_path / "a.csv", "--source", "wikipedia", "--out", tmp_path / "m")
    notes = webst_json(*train, "--release", "Okafor")["notes"]
    assert sent_words(wikipedia) & {"okafor", "pemberton", "winifred"} == {"okafor"}
    assert "names: pemberton, winifred." in " ".join(notes)


def test_a_struck_word_is_struck_in_the_whole_project():
    project = Projects().create("Tickets")
    project.update(sources=["example:en"])
    for label, text in {"a": "acme invoice", "b": "acme parcel", "c": "acme login"}.items():
        project.files.add_typed(label, text)
    project.queries.set_queries("b", [("acme courier", None)])
    project.queries.add_words("c", "acme")
    other_tab = Projects().get(project.id)
    project.queries.strike(["ACME"])
    other_tab.queries.strike(["invoice"])
    queries = other_tab.queries.plan().queries
    assert {word for each in queries.values() for q in each for word in q.words} == {
        "courier",
        "login",
    }
    with pytest.raises(InputError, match="struck out"):
        project.queries.set_queries("a", [("Acme refund", None)])
    with pytest.raises(InputError, match="struck out"):
        project.queries.add_words("a", "acme")


@pytest.fixture
def project(wikipedia):
    project = Projects().create_example("en")
    project.update(sources=["wikipedia"])
    project.update_settings(encoder="none", queries_per_class=2)
    yield project
    project.jobs.cancel()


def question(start):
    with pytest.raises(ApprovalError) as raised:
        start()
    return raised.value


def test_no_kind_of_work_starts_before_its_queries_are_approved(project, wikipedia):
    experiments = Experiments(project)
    starts = [project.runs.start_fetch, project.runs.start_all, project.runs.retrain]
    designs = [experiments.draft(), experiments.cross_validation()]
    for start in [*starts, *(partial(experiments.start, design) for design in designs)]:
        assert {each.destination for each in question(start).new} == {
            urlsplit(wikipedia.url).netloc
        }
    assert project.jobs.all() == [] and wikipedia.queries == []


@pytest.mark.parametrize("work", ["run", "experiment"])
def test_exactly_what_was_shown_is_sent_and_is_not_asked_about_again(project, wikipedia, work):
    design = Experiments(project).draft().changed(vary={"per_class": (1,)}, draws=2)
    start = project.runs.start_all if work == "run" else partial(Experiments(project).start, design)
    shown = question(start).outgoing
    project.approvals.grant(shown)
    for _ in range(2):
        start()
        assert settled(project).jobs.all()[0].status == "done"
    assert sorted(wikipedia.queries) == sorted(each.query for each in shown)


def test_a_new_word_or_destination_or_a_copy_of_the_project_asks_again(project, wikipedia):
    project.approvals.grant(question(project.runs.start_fetch).outgoing)
    export_project(project.access, file := io.BytesIO())
    assert len(question(import_project(Projects(), file, "a.zip").runs.start_fetch).new) == 8
    project.queries.add_words("flood", "levee")
    assert [each.query for each in question(project.runs.start_fetch).new] == ["flood levee"]
    project.queries.edit("flood", ClassEdits())
    project.update(sources=["wikipedia", f"searxng:{wikipedia.base}"])
    new = question(project.runs.start_fetch).new
    assert len(new) == 8 and all(each.source.startswith("searxng") for each in new)


def test_a_worker_asks_the_gate_itself(project, wikipedia):
    experiments = Experiments(project)
    project.jobs.start("experiment", experiments.build(experiments.draft()))
    assert "not been approved" in settled(project).jobs.all()[0].error
    assert wikipedia.queries == []


@pytest.mark.processes
def test_a_word_struck_during_a_fetch_is_not_sent(project, wikipedia):
    wikipedia.stall_at = 1
    approving(project, project.runs.start_fetch)
    wait_until(lambda: wikipedia.queries)
    project.queries.strike(["wildfire"])
    wikipedia.released.set()
    assert "struck out" in settled(project).jobs.all()[0].error
    assert "wildfire" not in sent_words(wikipedia)
    assert "struck out" in project.queries.check_source("wikipedia", "Wildfire").message
    assert "wildfire" not in sent_words(wikipedia)


@pytest.mark.processes
def test_a_resumed_experiment_sends_no_word_that_was_struck_since(project, wikipedia):
    experiments = Experiments(project)
    design = experiments.draft().changed(vary={"per_class": (1,)}, draws=2)
    wikipedia.stall_at = 1
    approving(project, partial(experiments.start, design))
    wait_until(lambda: wikipedia.queries)
    project.jobs.cancel()
    wikipedia.released.set()
    project.queries.strike(["wildfire"])
    project.update(sources=["example:en"])
    resume = partial(experiments.resume, experiments.all()[0])
    project.approvals.grant(question(resume).outgoing)
    resume()
    assert settled(project).jobs.all()[0].status == "done"
    assert len(wikipedia.queries) > 8 and "wildfire" not in sent_words(wikipedia)
