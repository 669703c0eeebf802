"""A classified workbook is the user's own, with columns added."""

import io
import zipfile
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from webst_core.model.decision import AnswerForm, Prediction
from webst_core.pipeline.classifying import with_predictions
from webst_core.projects.archive import export_project, import_project
from webst_core.projects.listing import Projects
from webst_core.tables.reading import parse_table
from webst_core.tables.writing import serialise_table

HEADER = ["Opened", "Share", "Comment", "Twice"]
COMMENTS = ["  The river rose over the road  ", "Smoke drifted over the dry hills", "It shook us"]
PLACES = (3, 5, 6)  # from 0, with a blank row between


def report(stray=None):
    book = xlsxwriter.Workbook(file := io.BytesIO())
    book.add_worksheet("About").write("A1", "Kept")
    sheet = book.add_worksheet("Tickets")
    day, percent = (book.add_format({"num_format": each}) for each in ("dd/mm/yyyy", "0%"))
    sheet.merge_range("B1:E1", "Tickets in May", book.add_format({"bold": True}))
    sheet.add_table("B3:E7", {"columns": [{"header": name} for name in HEADER]})
    for row, comment in zip(PLACES, COMMENTS, strict=True):
        sheet.write_datetime(row, 1, date(2026, 5, row), day)
        sheet.write_number(row, 2, row / 10, percent)
        sheet.write_string(row, 3, comment)
        sheet.write_formula(row, 4, f"=C{row + 1}*2", value=row / 5)
        sheet.write_blank(row, 6, None, day)
    if stray:
        sheet.write(stray, "x")
    chart = book.add_chart({"type": "bar"})
    chart.add_series({"values": "=Tickets!$C$4:$C$7"})
    sheet.insert_chart("K2", chart)
    book.close()
    return file.getvalue()


def classified(table):
    predictions = [Prediction(f"=class {at}", 0.75, False) for at in range(len(table.rows))]
    return serialise_table(
        with_predictions(table.stream(), predictions, AnswerForm([], 0)), "out.xlsx"
    )


def cells(content, sheet="Tickets", **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options)[sheet]


@pytest.mark.parametrize("stray", [None, "XFD4", "A1000000"])
def test_only_the_new_columns_differ(stray):
    original = report(stray)
    result = classified(parse_table("report.xlsx", original))
    before, after = cells(original), cells(result)
    for row in before["A1:E8"]:
        for cell in row:
            same = after[cell.coordinate]
            assert (same.value, same.number_format) == (cell.value, cell.number_format)
    assert [[cell.value for cell in row] for row in after["F3:G7"]] == [
        ["predicted", "confidence"],
        ["=class 0", 0.75],
        [None, None],
        ["=class 2", 0.75],
        ["=class 3", 0.75],
    ]
    assert (after["F4"].data_type, after["G4"].number_format) == ("s", "General")
    assert after["D4"].value == COMMENTS[0]
    assert cells(result, data_only=True)["E4"].value == 0.6
    assert cells(result, "About")["A1"].value == "Kept"
    assert not stray or after[stray].value == "x"
    (table,) = after.tables.values()
    assert (table.ref, table.column_names[-3:]) == ("B3:H7", ["predicted", "confidence", "reason"])
    old, new = (set(zipfile.ZipFile(io.BytesIO(each)).namelist()) for each in (original, result))
    assert old == new


def test_another_kind_of_workbook_keeps_its_values_and_sheets():
    frame = pd.DataFrame({"Opened": datetime(2026, 5, 1), "Comment": COMMENTS})
    with pd.ExcelWriter(file := io.BytesIO(), engine="odf") as writer:
        frame.to_excel(writer, sheet_name="Tickets", index=False, startrow=1)
        frame[:1].to_excel(writer, sheet_name="About")
    result = classified(parse_table("report.ods", file.getvalue()))
    sheet = cells(result)
    assert [sheet[place].value for place in ("A3", "C2", "C3")] == [
        datetime(2026, 5, 1),
        "predicted",
        "=class 0",
    ]
    assert cells(result, "About")["B1"].value == "Opened"


def test_a_project_keeps_the_workbook_through_edits_and_an_archive():
    projects = Projects()
    project = projects.create_from(parse_table("report.xlsx", report()))
    assert not project.texts.corpus().documents
    project.tables.add_typed("flood", "Water in the cellar")
    project.tables.add_typed("fire", "Flames on the roof")
    project.tables.remove_examples(project.state.data.examples.id, {0})
    assert len(project.texts.corpus().unlabelled) == 2
    export_project(project.access, file := io.BytesIO())
    sheet = cells(classified(import_project(projects, file, "a.zip").texts.table("examples")))
    assert [sheet[f"F{row}"].value for row in range(4, 9)] == [
        None,
        None,
        "=class 1",
        "=class 2",
        None,
    ]
