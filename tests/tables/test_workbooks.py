"""A classified workbook is the user's own, with columns added."""

import io
import zipfile
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from lxml import etree
from openpyxl.worksheet.table import Table as ExcelTable

from tests.support.projects import (
    first_file,
    give,
    remove_rows,
    texts_in,
)
from webst_core.model.decision import AnswerForm, Prediction
from webst_core.pipeline.classifying import with_predictions
from webst_core.projects.archive import export_project, import_project
from webst_core.projects.listing import Projects
from webst_core.projects.remembering import remembered_table
from webst_core.projects.workbench import Workbench
from webst_core.store.data.searching import View
from webst_core.tables.columns import Columns
from webst_core.tables.formats.layout import Header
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
    project.files.add_typed("flood", "Water in the cellar")
    project.files.add_typed("fire", "Flames on the roof")
    remove_rows(project, first_file(project), [0])
    assert len(project.texts.corpus().unlabelled) == 2
    export_project(project.access, file := io.BytesIO())
    copy = import_project(projects, file, "a.zip")
    give(copy, dict(zip(texts_in(copy, View.UNLABELLED), ["flood", "fire"], strict=True)))
    sheet = cells(Workbench(copy).download(first_file(copy), "a.xlsx"))
    assert [sheet[f"I{row}"].value for row in range(4, 9)] == [None, None, "flood", "fire", None]


def small_workbook(change, header=("id", "text")):
    book = openpyxl.Workbook()
    book.active.title = "Tickets"
    for row in [header, *enumerate(COMMENTS, start=1)]:
        book.active.append(row)
    change(book.active)
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_a_table(sheet, ref="A1:B4", **options):
    sheet.add_table(ExcelTable(displayName="Tickets", ref=ref, **options))


def test_a_new_column_s_name_differs_by_more_than_case():
    original = small_workbook(as_a_table, header=("Confidence", "text"))
    (table,) = cells(classified(parse_table("a.xlsx", original))).tables.values()
    assert table.column_names == ["Confidence", "text", "predicted", "confidence_2", "reason"]


def test_new_columns_lie_past_a_merge():
    original = small_workbook(lambda sheet: sheet.merge_cells("B3:F3"))
    assert cells(classified(parse_table("a.xlsx", original)))["G3"].value == "=class 1"


def test_new_columns_are_cut_out_of_hidden_ones():
    original = small_workbook(lambda sheet: sheet.column_dimensions.group("C", "XFD", hidden=True))
    columns = cells(classified(parse_table("a.xlsx", original))).column_dimensions.values()
    assert [(each.min, each.max, each.hidden) for each in columns] == [
        *((at, at, False) for at in (3, 4, 5)),
        (6, 16384, True),
    ]


@pytest.mark.filterwarnings("ignore:Title is more than 31")
@pytest.mark.parametrize("name, engine", [("a.xlsx", "openpyxl"), ("a.ods", "odf")])
def test_long_names_of_sheets_are_no_obstacle(name, engine):
    title = "Answers to the customer survey of the year"
    with pd.ExcelWriter(file := io.BytesIO(), engine=engine) as writer:
        pd.DataFrame({"text": ["Hi"]}).to_excel(writer, sheet_name=f"{title} 1", index=False)
        pd.DataFrame({"text": COMMENTS}).to_excel(writer, sheet_name=f"{title} 2", index=False)
    book = openpyxl.load_workbook(io.BytesIO(classified(parse_table(name, file.getvalue()))))
    assert [sheet["B2"].value for sheet in book] == [None, "=class 0"]


def test_a_power_query_table_s_new_columns_are_fields():
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    fields = "".join(f'<queryTableField id="{n}" tableColumnId="{n}"/>' for n in (1, 2))
    file = io.BytesIO(small_workbook(lambda sheet: as_a_table(sheet, tableType="queryTable")))
    with zipfile.ZipFile(file, "a") as package:
        package.writestr(
            "xl/tables/_rels/table1.xml.rels",
            '<Relationships><Relationship Id="a" Target="../queryTables/q.xml"/></Relationships>',
        )
        package.writestr(
            "xl/queryTables/q.xml",
            f'<queryTable xmlns="{namespace}"><queryTableRefresh nextId="7">'
            f'<queryTableFields count="2">{fields}</queryTableFields>'
            "</queryTableRefresh></queryTable>",
        )
    result = classified(parse_table("a.xlsx", file.getvalue()))
    (table,) = cells(result).tables.values()
    (refresh,) = etree.fromstring(zipfile.ZipFile(io.BytesIO(result)).read("xl/queryTables/q.xml"))
    added = [(int(each.get("id")), int(each.get("tableColumnId"))) for each in refresh[0][2:]]
    assert added == [(each.queryTableFieldId, each.id) for each in table.tableColumns[2:]]
    assert added == [(7, 3), (8, 4), (9, 5)]
    assert dict(refresh.attrib) == {"nextId": "10", "unboundColumnsRight": "3"}


@pytest.mark.parametrize(
    "below, is_a_table, kept",
    [
        ([[3, "Yhteensä"]], True, 3),
        ([[6, "Total"]], False, 3),
        ([[], ["Exported on Monday"], [None, "For internal use only"]], False, 3),
        ([[], [4, "The last one came late"]], False, 5),
    ],
)
def test_totals_and_footers_are_no_texts(below, is_a_table, kept):
    def add(sheet):
        for row in below:
            sheet.append(row)
        if is_a_table:
            as_a_table(sheet, "A1:B5", totalsRowCount=1)

    table = parse_table("a.xlsx", small_workbook(add))
    assert len(table.rows) == kept
    last = list(cells(classified(table)).values)[-1]
    assert list(last[: len(below[-1])]) == below[-1] and (last[2] is None) == (kept == 3)


def test_header_rows_count_from_the_top_of_the_sheet():
    original = small_workbook(lambda sheet: sheet.insert_rows(1, 2))
    assert parse_table("a.xlsx", original, Header(3)) == parse_table("a.xlsx", original)


def answered(table, name, labels=("2", "007", "1.5")):
    predictions = [Prediction(label, 0.75, False) for label in labels]
    return serialise_table(with_predictions(table.stream(), predictions, AnswerForm([], 0)), name)


AMOUNTS = (
    "text;amount;zip;size\nIt rained;-12,50;01234;1.250\nIt burned;3;54321;2.500\nIt shook;;1;"
)


def test_numbers_come_back_as_numbers_in_excel():
    own = cells(answered(parse_table("a.xlsx", small_workbook(as_a_table)), "a.xlsx"))
    assert [cell.value for cell in own["C"][1:]] == [2, "007", 1.5]
    new = cells(answered(parse_table("a.csv", AMOUNTS.encode()), "a.xlsx"), "Sheet1")
    assert list(new.values)[1:3] == [
        ("It rained", -12.5, "01234", "1.250", 2, 0.75, None),
        ("It burned", 3, "54321", "2.500", "007", 0.75, None),
    ]
    assert new["B2"].number_format == "0.00"


def test_a_csv_comes_back_with_its_separator_and_decimal_mark():
    stored = Projects().create_from(parse_table("a.csv", AMOUNTS.encode()), Columns(label=""))
    lines = (
        answered(remembered_table(stored.folder, first_file(stored).table), "a.csv")
        .decode()
        .splitlines()
    )
    assert lines[1] == "It rained;-12,50;01234;1.250;2;0,75;"
