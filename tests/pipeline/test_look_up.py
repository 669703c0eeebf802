"""Classifying names by what a source says about them, and words by their sentences."""

import json

import pandas as pd
import pytest

from tests.support.helpers import settled, webst, webst_json
from tests.support.names import (
    ARTICLES,
    EXAMPLES,
    TEST,
    write_encyclopedia,
    write_names,
    write_rows,
)
from tests.support.projects import (
    downloaded,
    first_file,
)
from tests.support.servers import NARWHAL
from webst_core import InputError, SourceError, WebSelfTrainingClassifier, load_model, look_up
from webst_core.events import ignore
from webst_core.projects import using
from webst_core.projects.classified import (
    start_classifying,
)
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs
from webst_core.queries.names import Match, look_like_names, match_of
from webst_core.reporting.report import report_html
from webst_core.sources.evidence import Findings
from webst_core.sources.gate import ApprovalError
from webst_core.sources.looking_up import LookUp
from webst_core.sources.registry import open_sources
from webst_core.tables.table import Table
from webst_core.text.parts import SPAN, Text

TEXTS, LABELS = map(list, zip(*EXAMPLES, strict=True))


@pytest.fixture
def wiki(fake_wiki):
    fake_wiki.articles = ARTICLES
    return f"mediawiki:{fake_wiki.url}"


def looked_up(source, names):
    return LookUp(names, open_sources((source,), "en"), ignore).run()


def rows_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_commands_classify_names_and_show_their_evidence(tmp_path, each_encoder):
    source, model = write_encyclopedia(tmp_path / "web.jsonl"), tmp_path / "model"
    examples, test = (
        write_names(tmp_path / "a.jsonl", EXAMPLES),
        write_names(tmp_path / "b.jsonl", TEST),
    )
    given = (examples, "--test", test, "--language", "en", "--look-up", "--source", source)
    arms = webst_json("train", *given, "--out", model)["arms"]
    assert arms["baseline"]["accuracy"] < 0.7 and arms["filter"]["accuracy"] == 1
    assert (
        webst_json("compare", *given, "--draws", 1, "--control", "--out", tmp_path / "report")[
            "verdict"
        ]["kind"]
        == "helped"
    )

    new, out = (
        write_names(tmp_path / "c.jsonl", [*TEST, TEST[0]._replace(text="Qwzx")]),
        tmp_path / "o.jsonl",
    )
    webst_json("predict", model, new, "--source", source, "--out", out)
    *known, unknown = rows_of(out)
    for row in known:
        assert (row["predicted"], row["evidence"]) == (row["label"], ARTICLES[row["text"]])
        assert row["link"] == f"https://example.org/{row['text']}"
    assert unknown["predicted"] != "unsure" and "name alone" in unknown["evidence"]

    assert "no source was named" in webst_json("predict", model, new, "--out", out)["notes"][0]
    assert [row["predicted"] for row in rows_of(out)][-1] == unknown["predicted"]


def test_a_model_searches_only_a_source_that_its_caller_names(wiki, fake_wiki, waits, tmp_path):
    classifier = WebSelfTrainingClassifier(look_up=True, source=wiki, encoder="none", language="en")
    classifier.fit(TEXTS, LABELS).save(tmp_path / "model")
    model, names = load_model(tmp_path / "model"), [each.text for each in TEST]
    assert "Not looked up" in model.classify(names)["evidence"][0] and len(fake_wiki.requests) == 1
    answers = model.classify(look_up(model, names, wiki))["predicted"].tolist()
    assert answers == [each.label for each in TEST] == list(classifier.predict(names))
    with pytest.raises(InputError, match="needs a `source`"):
        WebSelfTrainingClassifier(look_up=True).fit(TEXTS, LABELS)


def test_a_real_wiki_gives_articles_by_title_and_is_searched_for_the_rest(mediawiki):
    names = ["narwhal", "Sea unicorn", "Tusk trade", "Okapis", "Special:Version", "A|B"]
    pool = looked_up(f"mediawiki:{mediawiki}", names)
    hits = Findings(pool, use_filter=True).hits
    assert hits["narwhal"][0].text == hits["Sea unicorn"][0].text == NARWHAL
    assert "Zebras" in hits["Okapis"][0].text and not hits.get("Special:Version")
    assert pool.requests == 1 + 4  # a redirect to a section is no article about the name


def test_one_request_brings_twenty_articles(mediawiki, waits):
    pool = looked_up(f"mediawiki:{mediawiki}", [f"Ledger {number}" for number in range(100)])
    assert (pool.requests, len(pool.snippets)) == (5, 100)


def test_a_look_up_resumes_where_it_failed(wiki, fake_wiki, waits):
    fake_wiki.script = [None, (403, {}, "")]
    with pytest.raises(SourceError, match="refused"):
        looked_up(wiki, list(ARTICLES))
    again = looked_up(wiki, list(ARTICLES)[::-1])
    assert (len(again.snippets), again.cache_hits) == (45, 20)
    assert looked_up(wiki, list(ARTICLES)).requests == 0


@pytest.mark.parametrize(
    "name, title, text, match",
    [
        ("Red Lark", "Red lark", "A bird.", Match.TITLED),
        ("Red Lark", "Red Lark (band)", "A band.", Match.TITLED_ALIKE),
        ("Lark Inc.", "Lark (firm)", "A company that makes boats.", Match.TITLED_ALIKE),
        ("Lark Inc.", "Lark", "The lark is a bird.", Match.NONE),
        ("Lark Inc.", "", "Lark buys a rival", Match.BEGINS_WITH),
        ("Red Lark", "Reeds", "Home to the red lark.", Match.MENTIONS),
        ("Red Lark", "Reeds", "A red sky, and a lark.", Match.NONE),
        ("Lark", "Larkspur", "Larkspur is a flower.", Match.NONE),
    ],
)
def test_which_hits_are_about_a_name(name, title, text, match):
    assert match_of(name, title, text, "en") == match


def test_only_the_filter_refuses_a_hit_about_something_else(tmp_path):
    source = write_rows(tmp_path / "web.jsonl", [{"title": "Sky", "text": "A red sky at night"}])
    pool = looked_up(str(source), ["Red Lark"])
    assert [Findings(pool, use_filter).count for use_filter in (True, False)] == [0, 1]


def test_a_model_shows_no_evidence_that_it_cannot_use(tmp_path):
    source = write_rows(
        tmp_path / "web.jsonl", [{"title": "Other", "text": ARTICLES[TEST[0].text]}]
    )
    classifier = WebSelfTrainingClassifier(
        look_up=True, source=source, encoder="none", language="en"
    )
    model = classifier.fit(TEXTS, LABELS).model_
    assert list(model.classify([TEST[0].text])) == ["predicted", "confidence", "reason"]


def test_names_are_told_from_short_messages():
    assert look_like_names(TEXTS) and look_like_names(["Acme Ltd.", "Bank of Wessex", "iKettle 3"])
    assert not look_like_names(["Where is it?", "great product", "Please call me", "too slow"])


def project_of(source):
    project = Projects().create("Names")
    for role, rows in (("examples", EXAMPLES), ("test", TEST)):
        table = Table(name=role, columns=["name", "label"], rows=list(map(list, rows)))
        project.files.add_table(role, table)
    project.update_data(language="en")
    project.update(sources=(source,))
    project.update_settings(look_up=True, encoder="none")
    return project


def test_no_name_leaves_a_project_unapproved_or_with_a_struck_word(wiki, fake_wiki):
    project, struck = project_of(wiki), TEST[0].text
    project.queries.strike([struck, "secret"])
    with pytest.raises(ApprovalError) as asked:
        project.runs.start_all()
    assert {each.query for each in asked.value.new} == ARTICLES.keys() - {struck}
    assert not fake_wiki.requests
    project.approvals.grant(asked.value.outgoing)
    project.runs.start_all()
    run = project.jobs.folder(settled(project).runs.latest())
    assert run.result().accuracy("filter") >= 35 / 36

    table = Table(name="new", columns=["name"], rows=[["Newcomer"], ["Top SECRET"], [TEST[1].text]])
    file = project.files.add_table("added", table)
    with pytest.raises(ApprovalError) as asked:
        start_classifying(project, run, "filter", file)
    assert [each.query for each in asked.value.new] == ["Newcomer"]
    project.approvals.grant(asked.value.outgoing)
    start_classifying(project, run, "filter", file)
    top = downloaded(settled(project), file)
    assert top["evidence"][2] == ARTICLES[TEST[1].text]
    assert "Not looked up" in top["evidence"][1]
    assert b"The web helped" in report_html(past_runs(project)[0].comparison(), "Names")

    typed = using.look_up_typed(run, "filter", TEST[2].text)
    assert using.explain(run, "filter", typed).prediction.label == TEST[2].label
    using.look_up_typed(run, "filter", struck)
    sent = " ".join(fake_wiki.queries).lower()
    assert "newcomer" in sent and "secret" not in sent and struck.lower() not in sent


SENTENCES = [
    ("Maria", "Lisbon", "Maria flew to Lisbon on Monday"),
    ("Tom", "Oslo", "In Oslo it rained, said Tom"),
    ("Helen", "Madrid", "Madrid is where Helen grew up"),
    ("David", "Vienna", "We met David at the station in Vienna"),
    ("Sarah", "Prague", "Sarah never liked the winters of Prague"),
    ("Peter", "Dublin", "The letter from Dublin was for Peter"),
]


def targets(sentences):
    return [
        {"sentence": text, "word": word, "type": kind}
        for person, city, text in sentences
        for word, kind in ((person, "person"), (city, "city"))
    ]


def test_two_targets_in_one_sentence_get_their_own_classes(tmp_path, encoders):
    examples = write_rows(tmp_path / "a.jsonl", targets(SENTENCES[:3]))
    test, model = write_rows(tmp_path / "b.jsonl", targets(SENTENCES[3:])), tmp_path / "model"
    report = webst_json(
        "train", examples, "--test", test, "--target-column", "word", "--out", model
    )
    assert (report["accuracy"], report["text_columns"]) == (1, ["word", "sentence"])

    webst_json("predict", model, test, "--out", out := tmp_path / "out.jsonl")
    assert all(row["predicted"] == row["type"] for row in rows_of(out))
    renamed = [{"text": row["sentence"], "span": row["word"]} for row in targets(SENTENCES[3:])]
    command = ("predict", model, write_rows(tmp_path / "c.jsonl", renamed), "--out", out)
    assert "no column “word”" in webst(*command).stderr
    webst_json(*command, "--target-column", "span")
    assert [row["predicted"] for row in rows_of(out)] == ["person", "city"] * 3


@pytest.mark.parametrize(
    "text, marked",
    [
        ("seal\nA sealed seal.", "A sealed [seal]."),
        ("Seal\nThe seal", "The [seal]"),
        ("c++\nI like c++ a lot", "I like [c++] a lot"),
        ("seal\nNo such word", "[seal]: No such word"),
    ],
)
def test_a_target_is_found_in_its_sentence(text, marked):
    assert Text(text).with_target().part("target_in_sentence") == marked.replace("[", SPAN).replace(
        "]", SPAN
    )


def test_only_a_look_up_gives_a_text_evidence(tmp_path):
    source = str(write_encyclopedia(tmp_path / "web.jsonl"))
    options = {"source": source, "look_up": True, "encoder": "none", "language": "en"}
    model = WebSelfTrainingClassifier(**options).fit(TEXTS, LABELS).model_
    name, label = TEST[0]
    found = model.classify(pd.Series(look_up(model, [name], source)))
    assert (found["predicted"][0], found["evidence"][0]) == (label, ARTICLES[name])
    typed = model.classify([f"{name}\x1e{ARTICLES[name]}\x1ehttps://example.org"])
    assert typed["evidence"][0].startswith("Not looked up") and not typed["link"][0]


def test_a_target_column_is_chosen_for_every_table_of_a_project():
    project = Projects().create("Targets")
    for role, sentences in (("examples", SENTENCES[:3]), ("test", SENTENCES[3:])):
        rows = [list(row.values()) for row in targets(sentences)]
        project.files.add_table(
            role, Table(name=role, columns=["text", "word", "label"], rows=rows)
        )
    project.files.choose_target("word")
    assert project.texts.split().test[0].text == "David\nWe met David at the station in Vienna"
    project.files.choose_target(None)
    assert (
        first_file(project, "test").columns.texts == ("text",) and not project.files.target_column()
    )
