"""Reading the ways in which people write several labels."""

import json

import pytest

from tests.support.reviews import ROWS, as_csv, as_ticks, reviews
from webst_core.corpus.from_table import corpus_from_table
from webst_core.label_sets import joined
from webst_core.tables.columns import Columns
from webst_core.tables.reading import parse_table


def annotated(text, *answers):
    results = [[{"from_name": "topic", "value": {"choices": each}}] for each in answers]
    return {"data": {"text": text}, "annotations": [{"result": each} for each in results]}


def corpus_in(name, content, multi_label=None):
    return corpus_from_table(parse_table(name, content), Columns(), "en", multi_label)


FILES = [
    *(("a.csv", as_csv(ROWS, separator.join)) for separator in ("; ", ";", "#", ", ", " | ")),
    ("a.csv", as_csv(ROWS, repr)),
    ("a.csv", as_csv(ROWS, json.dumps)),
    ("a.csv", as_ticks(ROWS)),
    ("a.jsonl", "\n".join(json.dumps({"text": t, "labels": c}) for t, c in ROWS).encode()),
    ("a.train", "\n".join(f"__label__{' __label__'.join(c)} {t}" for t, c in ROWS).encode()),
    ("a.json", json.dumps([annotated(t, c) for t, c in ROWS]).encode()),
]


@pytest.mark.parametrize("name, content", FILES, ids=range(len(FILES)))
def test_every_way_to_write_several_labels_reads_the_same(name, content):
    corpus = corpus_in(name, content)
    assert corpus.multi_label
    assert list(corpus.documents) == [(text, joined(labels)) for text, labels in ROWS]


@pytest.mark.parametrize(
    "labels",
    [
        ["Food", "Food, drink and tobacco", "Health, beauty"],
        ["C#", "F#", "C"],
        ["Billing | Refund", "Billing | Tax", "Delivery | Late", "Delivery | Lost"],
        ["FOOD#QUALITY", "FOOD#PRICES", "DRINKS#QUALITY"],
    ],
)
def test_a_separator_inside_a_name_makes_no_second_label(labels):
    corpus = corpus_in(
        "a.csv", as_csv([(f"A text, {c} {n}", c) for c in labels for n in "ab"], str)
    )
    assert not corpus.multi_label and corpus.classes == sorted(labels)


def test_annotators_who_disagree_and_one_slip_make_no_multi_label_task():
    tasks = [annotated("Rain", ["wet"], ["dry"], ["wet"]), annotated("Sun", ["dry"])]
    assert corpus_in("a.json", json.dumps(tasks).encode()).labels == ["wet", "dry"]
    rows = [(text, labels[:1]) for text, labels in reviews(60)] + [("Both", ["price", "food"])]
    assert corpus_in("a.csv", as_csv(rows, "; ".join)).labels[-1] == "price"
    assert corpus_in("a.csv", as_csv(rows, "; ".join), True).labels[-1] == "food; price"


@pytest.mark.parametrize("empty, labelled", [(3, 43), (60, 40)])
def test_a_few_empty_lists_mean_no_label_and_many_mean_not_yet(empty, labelled):
    rows = ROWS + [(f"We went on day {n}", []) for n in range(empty)]
    for content in (as_csv(rows, json.dumps), as_ticks(rows)):
        corpus = corpus_in("a.csv", content)
        assert (len(corpus.documents), len(corpus.unlabelled)) == (labelled, len(rows) - labelled)
