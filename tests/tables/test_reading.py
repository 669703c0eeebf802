import csv
import gzip
import io
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webst_core.corpus.from_table import corpus_from_table, read_corpus
from webst_core.errors import InputError
from webst_core.tables.columns import Columns
from webst_core.tables.limits import MAX_CLASSES, MAX_FILE_BYTES, MAX_ROWS
from webst_core.tables.reading import parse_table
from webst_core.tables.table import Table
from webst_core.tables.writing import serialise_table

ROWS = [
    ("El río creció, y la lluvia inundó el pueblo; nadie murió.", "inundación"),
    ('Dijeron: "el agua llegó al techo"\ny después se marcharon.', "inundación"),
    ("Un sismo de magnitud 6 sacudió la región por la mañana.", "NA"),
    ("Las réplicas del temblor dañaron más de cien viviendas.", "NA"),
]


def as_csv(rows=ROWS, header=("text", "label"), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows([header, *rows] if header else rows)
    return buffer.getvalue()


def read(name, content, multi_label=None, **columns):
    content = content.encode() if isinstance(content, str) else content
    return corpus_from_table(parse_table(name, content), Columns(**columns), None, multi_label)


JSON_LINES = "\n".join(json.dumps({"text": text, "label": label}) for text, label in ROWS)
SAVED_AS = {
    "plain.csv": as_csv(),
    "bom.csv": as_csv().encode("utf-8-sig"),
    "windows.csv": as_csv(delimiter=";").encode("cp1252"),
    "unicode.txt": as_csv(delimiter="\t").encode("utf-16"),
    "decomposed.csv": unicodedata.normalize("NFD", as_csv()),
    "headless.csv": as_csv(header=None),
    "headless.tsv": as_csv(header=None, delimiter="\t"),
    "named.csv": as_csv(header=("Noticia", "Tipo de desastre")),
    "swapped.csv": as_csv([(n, label, text) for n, (text, label) in enumerate(ROWS)], None),
    "titled.csv": "Desastres 2020,\n,\n" + as_csv() + ",\n\n",
    "joined.csv": as_csv(ROWS[:2]) + as_csv(ROWS[2:]),
    "spaced.csv": as_csv([(text, f" {label} ") for text, label in ROWS], (" Text", "LABEL ")),
    "records.jsonl": JSON_LINES + "\r\n\n",
    "records.jsonl.gz": gzip.compress(JSON_LINES.encode()),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_way_of_saving_reads_the_same(name):
    corpus = read(name, SAVED_AS[name])
    assert list(corpus.documents) == ROWS
    assert corpus.language == "es"


@given(st.lists(st.text("ab ,;|\t\n\"'é", max_size=30), min_size=1), st.sampled_from(",;\t"))
def test_any_well_formed_csv_reads_back(texts, separator):
    rows = [[f"word {text}", "yes"] for text in texts]
    assert parse_table("a.csv", as_csv(rows, delimiter=separator).encode()).rows == rows


def test_a_folder_has_a_subfolder_for_each_class(tmp_path):
    for number, (text, label) in enumerate(ROWS):
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / f"{number}.txt").write_text(text, encoding="utf-8")
    (tmp_path / "NA" / ".DS_Store").write_bytes(b"\0\1")
    (tmp_path / "NA" / "photo.png").write_bytes(b"\x89PNG")
    corpus = read_corpus(tmp_path, Columns())
    assert sorted(corpus.documents) == sorted(ROWS)
    assert "NA/photo.png" in corpus.notes[1]


def test_bare_quotes_stay_in_the_text():
    corpus = read("a.tsv", 'text\tlabel\n"Great" is a stretch\tno\n"Unclosed and fine\tyes\n')
    assert corpus.texts == ['"Great" is a stretch', '"Unclosed and fine']


def test_labels_stay_text_and_spellings_merge():
    corpus = read("a.csv", "text,label\nred,007\nblue,None\ngreen,none\npink,None\ngrey,\n,007\n")
    assert corpus.class_sizes == {"007": 1, "None": 3}
    assert corpus.notes == (
        "1 row without a text was left out.",
        "“none” was read as “None”.",
        "1 row without a label counts among your own texts.",
    )


def test_json_numbers_and_half_emoji_are_read():
    lines = '{"text": "cut \\ud83d", "label": 1.0}\n{"text": "whole \\ud83d\\ude00", "label": 0}'
    assert list(read("a.jsonl", lines).documents) == [("cut ?", "1"), ("whole 😀", "0")]


@pytest.mark.parametrize("name, header", [("a.txt", ""), ("a.csv", "text\n")])
def test_lines_of_prose_are_one_column(name, header):
    table = parse_table(name, f"{header}Well, it rained\n\nThen, it stopped\n\n".encode())
    assert table.rows == [["Well, it rained"], [""], ["Then, it stopped"]]


REFUSED = {
    "is empty": ("a.csv", " \n"),
    "Line 3 of a.csv has 3 cells": ("a.csv", "text,label\nfine,x\nrain, then hail,y\n"),
    "Line 2 of a.csv has a quote": ("a.csv", 'text,label\n"rain, then,x\nhail,y\n'),
    "Line 2 of a.jsonl is not valid JSON": ("a.jsonl", '{"text": "a"}\n{"text": \n'),
    "no list of records": ("a.json", '{"count": 3}'),
    "longer than 5,000,000": ("a.csv", f"text,label\n{'a' * 5_000_001},x\n"),
    "2,000 columns": ("a.jsonl", "\n".join(f'{{"key {n}": 1}}' for n in range(2001))),
    "opened as a spreadsheet": ("a.xlsx", "text,label"),
    "opened as Parquet": ("a.parquet", "text,label"),
    "opened as a zip": ("a.zip", "text,label"),
    "sparse word counts": ("a.arff", "@attribute rain numeric\n@data\n{0 1}"),
    "Line 4 of a.arff has 3": ("a.arff", "@attribute a string\n@attribute b {x}\n@data\na,b,x"),
    "cannot read a.pdf": ("a.pdf", "%PDF"),
    "does not hold text": ("a.csv", bytes(range(256)) * 4),
    "cut short": ("a.csv.gz", gzip.compress(as_csv().encode())[:-20]),
    "different labels": ("a.csv", as_csv([("rain", n) for n in range(MAX_CLASSES + 1)])),
    "1,000,000 rows": ("a.csv", "text,label\n" + "a,b\n" * (MAX_ROWS + 1)),
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_input_is_refused_with_its_cause(message):
    with pytest.raises(InputError, match=message):
        read(*REFUSED[message])


def test_unpacking_stops_at_the_limit():
    with pytest.raises(InputError, match="200 MB"):
        read("a.csv.gz", gzip.compress(b"a" * (MAX_FILE_BYTES // 100)) * 101)


def test_a_wrong_column_name_lists_the_right_ones():
    with pytest.raises(InputError, match="Its columns are: text, label"):
        read("a.csv", as_csv(), label="topic")


def test_written_cells_never_become_formulas():
    cells = ["=1+1", "@SUM(A1)", "+cmd", "\t=A1", "-2+3", "-1.5", "café"]
    content = serialise_table(Table(name="", columns=["=x"], rows=[[c] for c in cells]), "a.csv")
    assert content.startswith(b"\xef\xbb\xbf")
    written = [row[0] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))]
    assert written == ["'=x", "'=1+1", "'@SUM(A1)", "'+cmd", "'\t=A1", "'-2+3", "-1.5", "café"]
