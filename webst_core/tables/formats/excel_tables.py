"""The tables and filters in a workbook's sheet."""

import re
from collections.abc import Sequence

from xlsxwriter.utility import xl_col_to_name

from webst_core.tables.formats.package import Element, Package, add_child
from webst_core.tables.formats.xlsx import column_number

RANGE = re.compile(r"([A-Z]+(\d+):)([A-Z]+)(\d+)")


def totals_rows(package: Package, sheet: str) -> set[int]:
    rows = set()
    for part in package.related(sheet, "tables"):
        table = package.parsed(part)
        if table.get("totalsRowCount", "0") != "0" and (found := RANGE.match(table.get("ref", ""))):
            rows.add(int(found[4]))
    return rows


def widen_tables(
    package: Package, sheet: str, header_row: int, first: int, names: Sequence[object]
) -> None:
    """Those that end where the new columns begin. Sorting would otherwise part them from rows."""

    def widen(element: Element) -> bool:
        found = RANGE.fullmatch(element.get("ref", ""))
        if not found or (int(found[2]), column_number(found[3])) != (header_row, first - 1):
            return False
        element.set("ref", f"{found[1]}{xl_col_to_name(first + len(names) - 2)}{found[4]}")
        return True

    tables = package.related(sheet, "tables")
    for part in (sheet, *tables):
        for each in package.parsed(part).iterfind("{*}autoFilter"):
            widen(each)
    for part in tables:
        if widen(table := package.parsed(part)):
            added = _add_table_columns(table, names)
            for query in package.related(part, "queryTables"):
                _add_query_fields(package.parsed(query), added)


def _add_table_columns(table: Element, names: Sequence[object]) -> list[Element]:
    columns = next(table.iterchildren("{*}tableColumns"))
    added = []
    for number, name in enumerate(names, start=_next_id(columns)):
        added.append(add_child(columns, "tableColumn", id=str(number), name=str(name)))
    columns.set("count", str(len(columns)))
    return added


def _add_query_fields(query: Element, columns: list[Element]) -> None:
    """In a Power Query table every column is a field, even one that the query does not fill."""
    for refresh in query.iterchildren("{*}queryTableRefresh"):
        fields = next(refresh.iterchildren("{*}queryTableFields"))
        first = max(int(refresh.get("nextId", 1)), _next_id(fields))
        for number, column in enumerate(columns, start=first):
            column_id = column.get("id", "")
            column.set("uniqueName", column_id)
            column.set("queryTableFieldId", str(number))
            add_child(
                fields, "queryTableField", id=str(number), dataBound="0", tableColumnId=column_id
            )
        fields.set("count", str(len(fields)))
        unbound = int(refresh.get("unboundColumnsRight", 0)) + len(columns)
        refresh.set("unboundColumnsRight", str(unbound))
        refresh.set("nextId", str(first + len(columns)))


def _next_id(parent: Element) -> int:
    return max(int(each.get("id", 0)) for each in parent) + 1
