"""From a column's cells to classes."""

import json

import pandas as pd
import pytest

from tests.tables.test_reading import read

FEES, SHIPPING = "Prices, fees and refunds", "Shipping (post, courier)"


def with_labels(labels, **options):
    texts = [f"A remark about the matter numbered {number}" for number in range(len(labels))]
    content = pd.DataFrame({"text": texts, "label": labels}).to_csv(index=False)
    return read("a.csv", content, **options)


@pytest.mark.parametrize(
    "labels, classes",
    [
        ([SHIPPING, "Login", f"Login, {SHIPPING}"], ["Login", SHIPPING]),
        ([FEES, "Login", f"{FEES}, Login", f"Login, {FEES}"], ["Login", FEES]),
        (["1", "1,5", "5", "2,5", "2"], ["1", "1,5", "2", "2,5", "5"]),
        (["1", "1,5", "5", "1,2,5", "2"], ["1", "2", "5"]),
    ],
)
def test_a_comma_inside_one_label_makes_no_second(labels, classes):
    assert with_labels(labels).classes == classes


def test_numbers_with_one_comma_are_several_labels_on_request():
    assert with_labels(["1", "1,5", "5"], multi_label=True).labels == ["1", "1; 5", "5"]


def test_marks_for_no_value_are_no_class():
    corpus = with_labels(["#N/A", "NULL", "#REF!", "nan", "None", "NA"])
    assert (corpus.classes, len(corpus.unlabelled)) == (["NA", "None"], 4)
    assert "4 rows have a mark such as #N/A" in " ".join(corpus.notes)


def test_minus_one_stays_a_class_with_a_note():
    corpus = with_labels(["-1", "-1.0", "0", "1"])
    assert corpus.class_sizes == {"-1": 2, "0": 1, "1": 1}
    assert "2 rows have the class “-1”, which may be scikit-learn's" in " ".join(corpus.notes)


def lines(*records):
    return "\n".join(map(json.dumps, records))


def test_a_rejected_label_teaches_nothing():
    corpus = read(
        "a.jsonl",
        lines(
            {"text": "It rained", "label": "fire", "answer": "reject"},
            {"text": "It burned", "label": "fire", "answer": "accept"},
            {"text": "It shook", "label": "flood", "answer": "ignore"},
        ),
    )
    assert (corpus.documents, corpus.unlabelled) == (
        (("It burned", "fire"),),
        ("It rained", "It shook"),
    )


def test_an_object_of_zeros_and_ones_names_its_classes():
    records = [
        {"text": "It rained", "cats": {"flood": 1.0, "fire": 0.0}},
        {"text": "It burned", "cats": {"flood": 0.0, "fire": 1.0}},
    ]
    assert read("a.jsonl", lines(*records)).labels == ["flood", "fire"]
