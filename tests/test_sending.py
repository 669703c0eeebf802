"""Nothing leaves this machine without the user's say."""

import pandas as pd
import pytest

from tests.helpers import EXAMPLE, corpus_of, webst, webst_json
from webst_core import InputError, WebSelfTrainingClassifier
from webst_core.pipeline import plan_queries
from webst_core.settings import Settings
from webst_core.sources.registry import open_sources
from webst_core.workspace.projects import Projects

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


@pytest.mark.parametrize("recipe", ["auto", "paper"])
@pytest.mark.parametrize(
    "language, text, names, kept",
    [
        ("en", "Today Winifred Ashcombe has shingles", "winifred ashcombe", "shingles"),
        ("en", "Winifred Drinkwater has shingles", "winifred drinkwater", "shingles"),
        ("en", "Pemberton has shingles", "pemberton", "shingles"),
        ("en", "Baker has shingles", "baker", "shingles"),
        ("en", "Shingles again, says Dr. Drinkwater", "drinkwater", "shingles"),
        ("en", "grace ashcombe has shingles", "grace ashcombe", "shingles"),
        ("en", "WINIFRED ASHCOMBE HAS SHINGLES", "winifred ashcombe", "shingles"),
        ("de", "Hannelore Brinkmann zahlt die Miete nicht", "hannelore brinkmann", "miete"),
        ("de", "Miete fehlt bei Frau Koch", "koch", "miete"),
        ("de", "Hagedorn hat Fieber", "hagedorn", "fieber"),
        ("es", "Ximena Orrantia debe el alquiler", "ximena orrantia", "alquiler"),
    ],
)
def test_a_name_is_held_back_from_a_remote_source_until_released(
    recipe, language, text, names, kept
):
    corpus = corpus_of([(text, "1"), ("zebra okapi", "2")], language)

    def plan(source, released=()):
        settings = Settings(recipe=recipe, queries_per_class=50)
        made = plan_queries(corpus, settings, open_sources(source, language), released=released)
        return {word for query in made.queries["1"] for word in query.words}, set(made.held_back)

    asked, held_back = plan("wikipedia")
    assert kept in asked and not asked & set(names.split())
    assert held_back and held_back <= set(names.split())
    assert plan("wikipedia", [name.title() for name in held_back])[0] & held_back
    assert plan("example:en")[0] & held_back and not plan("example:en")[1]


def test_a_name_that_is_also_a_class_s_word_stays():
    rows = [("My bill is wrong", "1"), ("The bill doubled, says Bill", "1"), ("Rain", "2")]
    plan = plan_queries(corpus_of(rows), Settings(recipe="paper"), open_sources("wikipedia", "en"))
    assert "bill" in plan.queries["1"][0].words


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
    project.update(source="example:en")
    for label, text in {"a": "acme invoice", "b": "acme parcel", "c": "acme login"}.items():
        project.add_typed(label, text)
    project.set_queries("b", [("acme courier", None)])
    project.add_words("c", "acme")
    other_tab = Projects().get(project.id)
    project.strike(["ACME"])
    other_tab.strike(["invoice"])
    queries = other_tab.plan().queries
    assert {word for each in queries.values() for q in each for word in q.words} == {
        "courier",
        "login",
    }
    with pytest.raises(InputError, match="struck out"):
        project.set_queries("a", [("Acme refund", None)])
    with pytest.raises(InputError, match="struck out"):
        project.add_words("a", "acme")
