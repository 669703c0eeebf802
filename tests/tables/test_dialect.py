"""From bytes to cells, whatever the cells hold."""

import csv
import io
import random

import pandas as pd
import pytest

from tests.support.helpers import EXAMPLE
from webst_core.errors import AmbiguousError, InputError
from webst_core.tables.columns import Columns
from webst_core.tables.formats.layout import Header
from webst_core.tables.reading import parse_pasted, parse_table

SENTENCES = list(pd.read_csv(EXAMPLE.test)["text"])
# Model-written, after what tickets, posts and news feeds hold.
ASIDES = [
    ", please refund me",
    "; then it stopped",
    ' "Never again", she said',
    ' a 12" pipe',
    " it's the shop's fault, 'they' say",
    "\nSecond line, with a comma",
    "\r\nThanks,\r\nAccounts",
    " &amp; more #39;s",
    " | Evening News",
    "\tpasted",
    " costs 1,250 or 12,50",
    " C:\\new\\",
    " 洪水，村庄 😀",  # noqa: RUF001
]


def real_looking_table(chance):
    filling = chance.choice(["full", "sparse", "empty", "absent"])
    rows = []
    for number in range(chance.choice([2, 5, 30, 250])):
        asides = chance.sample(ASIDES, chance.choice([0, 0, 1, 2]))
        text = chance.choice(["", "", '"', "'"]) + chance.choice(SENTENCES) + "".join(asides)
        is_labelled = filling == "full" or (filling == "sparse" and number % 4 == 1)
        label = chance.choice(["billing", "Shipping (post, courier)", "2"]) if is_labelled else ""
        rows.append([text] if filling == "absent" else [text, label])
    return ["text", "label"][: len(rows[0])], rows


@pytest.mark.parametrize("writer", ["csv", "pandas"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_any_table_comes_back_cell_for_cell(writer, separator):
    for seed in range(60):
        chance = random.Random(f"{writer} {separator} {seed}")
        columns, rows = real_looking_table(chance)
        options = {
            "quoting": chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
            "lineterminator": chance.choice(["\n", "\r\n"]),
        }
        file = io.StringIO()
        if writer == "csv":
            csv.writer(file, delimiter=separator, **options).writerows([columns, *rows])
        else:
            pd.DataFrame(rows, columns=columns).to_csv(file, sep=separator, index=False, **options)
        table = parse_table("a.csv", file.getvalue().encode())
        assert (table.columns, table.rows) == (columns, rows), seed
        assert Columns().resolve(table) == (("text",), tuple(columns[1:])), seed


ROWS = [["Rain, rain, all day", "wet"], ['The "old" barn burned', "fire"], ["It's dry", "fire"]]
TYPED = {
    "escaped quotes": 'text,label\n"Rain, rain, all day",wet\n"The \\"old\\" barn burned",fire\n'
    "It's dry,fire",
    "escaped commas": 'text,label\nRain\\, rain\\, all day,wet\nThe "old" barn burned,fire\n'
    "It's dry,fire",
    "spaces": '"text", "label"\n"Rain, rain, all day", "wet"\n"The ""old"" barn burned", "fire"\n'
    '"It\'s dry", "fire"',
    "single quotes": "'text';'label'\n'Rain, rain, all day';'wet'\n"
    "'The \"old\" barn burned';'fire'\n'It''s dry';'fire'",
    "a hint for Excel": "sep=;\ntext;label\n" + "\n".join(map(";".join, ROWS)),
    "a title with a comma": "Week 3, north\n\ntext|label\n" + "\n".join(map("|".join, ROWS)),
}


@pytest.mark.parametrize("way", TYPED)
def test_other_ways_to_write_it_read_the_same(way):
    assert parse_table("a.csv", TYPED[way].encode()).rows == ROWS


@pytest.mark.parametrize("separator", ",;\t")
def test_rows_without_a_label_may_stop_short(separator):
    typed = f"text{separator}label\nIt rained{separator}wet\nIt burned\nIt shook\nIt froze"
    assert parse_pasted(typed).column("label") == ["wet", "", "", ""]


def statement():
    """As a bank exports it. Every row of it also has one comma."""
    preamble = ["Umsätze;Kunde;Beispiel", "", "Konto;DE001", "Saldo;400,00;EUR", ""]
    rows = [f"0{day}.03.2026;Fahrkarte nach Köln {day};-12,50;Reisen" for day in range(1, 10)]
    return "\n".join([*preamble, "Tag;Zweck;Betrag;Kategorie", *rows]).encode("cp1252")


def test_a_preamble_and_decimal_commas_do_not_hide_the_table():
    table = parse_table("a.csv", statement())
    assert Columns().resolve(table) == (("Zweck",), ("Kategorie",))
    assert table.column("Betrag") == ["-12,50"] * 9


def test_the_note_counts_header_rows_as_the_option_does():
    guessed = parse_table("a.csv", statement())
    assert "first 6 rows" in guessed.notes[0]
    assert parse_table("a.csv", statement(), Header(6)) == guessed


def test_each_answer_about_the_header_gives_what_it_promised():
    content = b"Weekly export\n\nIt rained all day long,wet\nThe barn burned to ash,fire\n"
    with pytest.raises(AmbiguousError) as asked:
        parse_table("a.csv", content)
    assert list(asked.value.choices) == [0, 1]
    for rows, promise in asked.value.choices.items():
        assert parse_table("a.csv", content, Header(rows)).rows[0][0] in promise


def test_two_even_readings_are_told_apart_by_punctuation_or_refused():
    assert parse_table("a.csv", b"Rent;12,50\nFood;3,20\n", Header(0)).rows[0] == ["Rent", "12,50"]
    assert parse_table("a.csv", b"Rain,a; b\nFire,b; c\n", Header(0)).rows[0] == ["Rain", "a; b"]
    with pytest.raises(InputError, match="at its semicolons or at its commas"):
        parse_table("a.csv", b"Rain,a;b\nFire,b;c\n")


def test_a_stray_quote_far_down_is_text_and_an_open_one_is_named():
    top = "text,label\n" + "It rained all day,wet\n" * 300
    assert parse_table("a.csv", f'{top}"Never" again,fire'.encode()).rows[-1][0] == '"Never" again'
    with pytest.raises(InputError, match="Line 302"):
        parse_table("a.csv", f'{top}"Fire, fire,fire\nRain,wet'.encode())
