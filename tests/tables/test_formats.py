"""Each kind of file, written by another library than the one that reads it."""

import bz2
import datetime
import io
import json
import lzma
import tarfile
import zipfile

import docx
import openpyxl
import pandas as pd
import pyarrow
import pytest
import vl_convert

from tests.tables.test_reading import ROWS, as_csv, read
from webst_core.errors import InputError
from webst_core.tables.columns import Columns
from webst_core.tables.limits import MAX_FILE_BYTES
from webst_core.tables.reading import parse_table, stream_table
from webst_core.tables.table import Table
from webst_core.tables.writing import serialise_table

FRAME = pd.DataFrame(ROWS, columns=["text", "label"])
RECORDS = FRAME.to_dict("records")


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def zipped(files):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    return written(write)


def tarred(file):
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for number, (text, label) in enumerate(ROWS):
            entry = tarfile.TarInfo(f"./{label}/{number}.txt")
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))


def untidy_workbook(file):
    book = openpyxl.Workbook()
    book.active.append(["About", "this file"])
    sheet = book.create_sheet("Data")
    sheet["B2"] = "Desastres"
    for row in ([], [None, "Fecha", "Noticia", "Tipo"]):
        sheet.append(row)
    for number, (text, label) in enumerate(ROWS):
        sheet.append([None, datetime.date(2020, 1, number + 1), text, label])
    sheet.merge_cells(f"D{sheet.max_row - 1}:D{sheet.max_row}")
    book.save(file)


def task(text, *votes, **flags):
    annotations = [{"result": [{"value": {"choices": vote.split("+")}}], **flags} for vote in votes]
    return {"id": 1, "data": {"review": text}, "annotations": annotations}


def escaped(text):
    return text.replace("'", "\\'").replace("\n", "\\n")


SAVED_AS = {
    "plain.xlsx": written(lambda file: FRAME.to_excel(file, engine="openpyxl")),
    "untidy.xlsx": written(untidy_workbook),
    "plain.ods": written(lambda file: FRAME.to_excel(file, engine="odf", header=False)),
    "plain.parquet": written(FRAME.astype({"label": "category"}).to_parquet),
    **{
        f"{how}.json": FRAME.to_json(orient=how)
        for how in ("records", "split", "columns", "index", "table")
    },
    "values.json": FRAME.to_json(orient="values", indent=2),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "nested.json": json.dumps({"meta": {"tags": ["a"] * 9}, "result": {"items": RECORDS}}),
    "inner.json": json.dumps([{"n": 1, "row": record} for record in RECORDS]),
    "classes.json": json.dumps(FRAME.groupby("label")["text"].agg(list).to_dict()),
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "array.jsonl": json.dumps(RECORDS, indent=1),
    "studio.json": json.dumps([task(*row) for row in ROWS]),
    "weka.arff": (
        "% a comment\n@relation r\n"
        "@attribute 'the news' string\n@ATTRIBUTE @@class@@ {a}% why\n@data\n"
        + "".join(f"'{escaped(text)}', {label} % note\r\n" for text, label in ROWS)
    ).encode("cp1252"),
    "a.csv.bz2": bz2.compress(as_csv().encode()),
    "a.csv.xz": lzma.compress(as_csv().encode()),
    "a.csv.zst": pyarrow.compress(as_csv().encode(), "zstd", asbytes=True),
    "table.zip": zipped({"data/a.csv": as_csv(), "README.txt": "Hello", "__MACOSX/._a.csv": "?"}),
    "wrapped.zip": zipped(
        {f"all/{c}/{n}.txt": t.encode("utf-16") for n, (t, c) in enumerate(ROWS)}
    ),
    "folders.tar.gz": written(tarred),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_format_reads_the_same(name, tmp_path):
    content = SAVED_AS[name] if isinstance(SAVED_AS[name], bytes) else SAVED_AS[name].encode()
    assert sorted(read(name, content).documents) == sorted(ROWS)
    (tmp_path / name).write_bytes(content)
    assert stream_table(tmp_path / name).collect() == parse_table(name, content)


def test_word_and_pdf_files_are_read_and_a_damaged_one_is_reported():
    word = docx.Document()
    word.add_paragraph("Café orders")
    word.add_table(1, 1).cell(0, 0).text = "in a table"
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="40">'
        '<text y="20" font-family="Liberation Sans">Rain fell</text></svg>'
    )
    files = {"a/1.docx": written(word.save), "b/2.pdf": vl_convert.svg_to_pdf(svg), "b/3.docx": "?"}
    corpus = read("a.zip", zipped(files))
    assert list(corpus.documents) == [("Café orders\nin a table", "a"), ("Rain fell", "b")]
    assert "b/3.docx cannot be opened" in corpus.notes[1]


@pytest.mark.parametrize(
    "name, content",
    [
        (
            "a.train",
            "__label__wet __label__cold hail fell\nthe sun shone __label__dry\n"
            "__label__cold , frost\n__label__wet rain",
        ),
        ("a.csv", "text,label\nhail fell,wet; cold\nthe sun shone,dry\nfrost,cold\nrain,wet"),
        (
            "a.csv",
            "text,label\nhail fell,\"['wet', 'cold']\"\nthe sun shone,['dry']\n"
            "frost,cold\nrain,wet",
        ),
        (
            "a.json",
            json.dumps(
                [
                    task("hail fell", "wet+cold"),
                    task("the sun shone", "dry"),
                    task("frost", "cold"),
                    task("rain", "wet"),
                    task("skipped", "wet", was_cancelled=True),
                ]
            ),
        ),
    ],
)
def test_a_row_with_several_labels_keeps_them_unless_told_otherwise(name, content):
    assert dict(read(name, content).documents)["hail fell"] == "cold; wet"
    corpus = read(name, content, multi_label=False)
    assert dict(corpus.documents) == {
        "hail fell": "wet",
        "the sun shone": "dry",
        "frost": "cold",
        "rain": "wet",
    }
    assert "1 row with several labels kept only the first." in corpus.notes


def test_labels_that_differ_in_spacing_or_invisibly_are_one_class():
    corpus = read(
        "a.csv", 'text,label\na,Credit card\nb,creditcard\nc,Credit\u00a0card\u200b\nd,"Arts, film"'
    )
    assert corpus.class_sizes == {"Arts, film": 1, "Credit card": 3}


def test_two_bare_quotes_swallow_no_row():
    corpus = read("a.tsv", '"An open quote\tno\nA plain line\tyes\nIt is 12"\tno\n')
    assert corpus.texts == ['"An open quote', "A plain line", 'It is 12"']


def test_columns_are_guessed_from_their_content_and_can_be_joined():
    rows = [
        [n, f"2020-01-{n + 1:02}", f"https://example.org/tickets/archive/2020/{n}/view",
         ["low", "high"][n % 2], "Help", f"My parcel number {n} is late",
         ["Post", "Post", "Money"][n] if n < 3 else ""]
        for n in range(9)
    ]  # fmt: skip
    content = as_csv(rows, ["Nr", "When", "Where", "Level", "Subject", "What", "Team"])
    assert Columns().resolve(parse_table("a.csv", content.encode())) == (("What",), ("Team",))
    for columns in ({"text": "subject", "more_text": ["What"]}, {"text": "Subject,What"}):
        corpus = read("a.csv", content, **columns)
        assert (corpus.texts[0], len(corpus.unlabelled)) == ("Help\nMy parcel number 0 is late", 6)


@pytest.mark.parametrize("name", ["a.zip", "a.xlsx"])
def test_an_archive_that_unpacks_too_far_is_refused_unread(name):
    content = bytearray(zipped({"a/1.txt": "rain", "b/2.txt": "hail"}))
    size_at = content.index(b"PK\x01\x02") + 24
    content[size_at : size_at + 4] = (6 * MAX_FILE_BYTES).to_bytes(4, "little")
    with pytest.raises(InputError, match="200 MB"):
        parse_table(name, bytes(content))


def test_a_written_workbook_keeps_text_as_text():
    rows = [["=1+1", "007", 1.5], ["https://example.org café", "", 10**17]]
    content = serialise_table(Table(name="", columns=["a", "b", "c"], rows=rows), "a.xlsx")
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert list(sheet.values)[1:] == [("=1+1", "007", 1.5), (rows[1][0], None, str(10**17))]
    assert sheet["A2"].data_type == "s" and sheet["A3"].hyperlink is None


def test_a_cell_too_long_for_excel_is_refused_and_not_cut():
    with pytest.raises(InputError, match="Choose CSV"):
        serialise_table(Table(name="", columns=["a"], rows=[["x" * 40_000]]), "a.xlsx")


def test_the_first_accent_may_come_late():
    plain = [("The river rose overnight", "flood")] * 10_000
    corpus = read("late.csv", as_csv([*plain, *ROWS]).encode("cp1252"))
    assert sorted(corpus.documents[len(plain) :]) == sorted(ROWS)


RIS = (
    "Provider: a database\r\n\r\nTY  - JOUR\r\nAU  - One\r\nAU  - Two\r\nTI  - On floods\r\n"
    "AB  - Rivers rise\r\nin spring.\r\nER  - \r\n\r\nTY  - BOOK\r\nT1  - On fires\r\nER  -\r\n"
)


@pytest.mark.parametrize("name", ["a.ris", "a.txt"])
def test_a_record_of_ris_is_its_title_and_abstract(name):
    assert read(name, RIS).unlabelled == ("On floods\nRivers rise in spring.", "On fires")
    assert parse_table(name, RIS.encode()).column("authors") == ["One; Two", ""]
    with pytest.raises(InputError, match="cut short"):
        read(name, RIS.removesuffix("ER  -\r\n"))


@pytest.mark.parametrize(
    "name, content, kind",
    [
        ("a.txt", "\ufeffFN Clarivate Analytics\r\nVR 1.0\r\nPT J\r\n", "Web of Science"),
        ("a.nbib", "\nPMID- 123\nTI  - On floods\n", "PubMed"),
        ("a.bib", "% A list\n@article{one,\n  title = {On floods}\n}", "BibTeX"),
        ("Inbox", "From a@example.org Mon Jan  5 09:00:00 2026\nSubject: Hi\n\nRain", "mbox"),
        ("a.xls", "<html>\n<body><table><tr><td>text</td></tr></table>", "web page"),
        ("a.xls", '<?xml version="1.0"?>\n<Workbook/>', "XML"),
        ("a.jsonl", '{"text": "In Oslo", "label": [[3, 7, "city"]]}', "doccano"),
        ("a.conll", "-DOCSTART- O\n\nOslo B-LOC", "CoNLL"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_its_name(name, content, kind):
    with pytest.raises(InputError, match=f"is really .*{kind}"):
        read(name, content)


def test_an_xls_that_is_text_is_read_as_text():
    assert list(read("a.xls", as_csv(delimiter="\t")).documents) == ROWS


@pytest.mark.parametrize("rows, columns", [(90_000, 1000), (1, 10**9)])
def test_an_ods_that_would_fill_the_memory_is_refused_unread(rows, columns):
    with zipfile.ZipFile(io.BytesIO(SAVED_AS["plain.ods"])) as sound:
        files = {name: sound.read(name) for name in sound.namelist()}
    stray = (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell/>'
        f"</table:table-row><table:table-row>"
        f'<table:table-cell table:number-columns-repeated="{columns}"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    end = b"</table:table>"
    files["content.xml"] = files["content.xml"].replace(end, stray.encode() + end)
    with pytest.raises(InputError, match=f"row {rows + 5:,} and column {columns + 1:,}"):
        parse_table("a.ods", zipped(files))
