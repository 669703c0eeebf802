"""Adding columns to a user's own workbook.

Only the XML of the one sheet is edited. Libraries that load and save a whole workbook lose the
results of its formulas, its charts and its pictures.
"""

import io
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import IO

from lxml import etree
from xlsxwriter.utility import xl_col_to_name

from webst_core.tables.formats.xlsx import column_number, last_column

Element = etree._Element

_BOOK, _TYPES = "xl/workbook.xml", "[Content_Types].xml"
_MACRO_BOOK = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_PLAIN_BOOK = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_MACRO_MENTION = re.compile(rb"<(?:Relationship|Override|Default)\b[^>]*vbaProject[^>]*/>")
_RANGE = re.compile(r"([A-Z]+(\d+):)([A-Z]+)(\d+)")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FIRST_WIDTH = 22


def is_xlsx(content: bytes) -> bool:
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        return _BOOK in package.namelist()


def add_columns(
    content: bytes,
    sheet_name: str,
    cells: Mapping[int, Sequence[object]],
    header_row: int | None,
    file: IO[bytes],
) -> None:
    """`cells` go to the right of the table, each list in the row with that number."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        part = _sheet_part(package, sheet_name)
        sheet = _parsed(package, part)
        edited = {part: sheet}
        rows = {number: row for number, row in _numbered_rows(sheet) if number in cells}
        added = max(map(len, cells.values()))
        first = _first_free_column(list(rows.values()), added)
        for number, row in rows.items():
            _fill(row, number, first, cells[number], styled=number == header_row)
        _make_room(sheet, first, added)
        if header_row:
            # Sorting by a filter that left the new columns out would part them from their rows.
            tables = [p for p in _related(package, part).values() if p.startswith("xl/tables/")]
            edited |= {table: _parsed(package, table) for table in tables}
            for tree in edited.values():
                _widen_ranges(tree, header_row, first, cells[header_row])
        _write(package, edited, file)


def _parsed(package: zipfile.ZipFile, part: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    return etree.fromstring(package.read(part), parser)


def _related(package: zipfile.ZipFile, part: str) -> dict[str, str]:
    """The parts that one refers to, by their ids."""
    folder, name = posixpath.split(part)
    listing = f"{folder}/_rels/{name}.rels"
    if listing not in package.namelist():
        return {}
    return {
        each.get("Id", ""): posixpath.normpath(
            posixpath.join(folder, each.get("Target", ""))
        ).lstrip("/")
        for each in _parsed(package, listing)
    }


def _sheet_part(package: zipfile.ZipFile, name: str) -> str:
    sheets = _parsed(package, _BOOK).iterfind("{*}sheets/{*}sheet")
    entry = next(each for each in sheets if each.get("name") == name)
    (reference,) = (value for key, value in entry.items() if str(key).endswith("}id"))
    return _related(package, _BOOK)[str(reference)]


def _numbered_rows(sheet: Element) -> Iterator[tuple[int, Element]]:
    """A row or a cell that does not say where it is follows the one before."""
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        yield number, row


def _numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    number = 0
    for cell in row.iterchildren("{*}c"):
        number = column_number(cell.get("r", "").rstrip("0123456789")) or number + 1
        yield number, cell


def _first_free_column(rows: list[Element], needed: int) -> int:
    used = Counter(number for row in rows for number, cell in _numbered_cells(row) if len(cell))
    first = last_column(used) + 1
    while any(first + offset in used for offset in range(needed)):
        first += 1
    return first


def _fill(row: Element, number: int, first: int, values: Sequence[object], styled: bool) -> None:
    before = []
    for column, cell in list(_numbered_cells(row)):
        if column < first:
            before.append(cell)
        elif column < first + len(values):
            row.remove(cell)  # empty, though it may have a format
    style = before[-1].get("s") if styled and before else None
    row.attrib.pop("spans", "")
    for offset, value in enumerate(values):
        cell = _child(row, "c", r=f"{xl_col_to_name(first + offset - 1)}{number}")
        row.insert(len(before) + offset, cell)
        if style:
            cell.set("s", style)
        if isinstance(value, str):  # as text, so that it is never a formula
            cell.set("t", "inlineStr")
            _child(_child(cell, "is"), "t").text = _NOT_IN_XML.sub(" ", value)
        else:
            _child(cell, "v").text = str(value)


def _child(parent: Element, name: str, /, **attributes: str) -> Element:
    namespace = str(parent.tag).rpartition("}")[0]
    return etree.SubElement(parent, f"{namespace}}}{name}", attributes)


def _make_room(sheet: Element, first: int, added: int) -> None:
    for dimension in sheet.iterfind("{*}dimension"):
        if found := _RANGE.fullmatch(dimension.get("ref", "")):
            last = max(column_number(found[3]), first + added - 1)
            dimension.set("ref", f"{found[1]}{xl_col_to_name(last - 1)}{found[4]}")
    widths = sheet.find("{*}cols")
    if widths is None:
        widths = _child(sheet, "cols")
        next(sheet.iterchildren("{*}sheetData")).addprevious(widths)
    if all(int(each.get("max", 0)) < first for each in widths):
        for column in range(first, first + added):
            width = str(_FIRST_WIDTH if column == first else _FIRST_WIDTH // 2 + 1)
            _child(widths, "col", min=str(column), max=str(column), width=width, customWidth="1")


def _widen_ranges(tree: Element, header_row: int, first: int, names: Sequence[object]) -> None:
    """Of the filters and the Excel tables that end where the new columns begin."""
    for element in (tree, *tree.iterfind("{*}autoFilter")):
        found = _RANGE.fullmatch(element.get("ref", ""))
        if not found or (int(found[2]), column_number(found[3])) != (header_row, first - 1):
            continue
        element.set("ref", f"{found[1]}{xl_col_to_name(first + len(names) - 2)}{found[4]}")
        for columns in element.iterfind("{*}tableColumns"):
            highest = max(int(each.get("id", 0)) for each in columns)
            for number, name in enumerate(names, start=highest + 1):
                _child(columns, "tableColumn", id=str(number), name=str(name))
            columns.set("count", str(len(columns)))


def _write(package: zipfile.ZipFile, edited: Mapping[str, Element], file: IO[bytes]) -> None:
    """Without macros, which an .xlsx cannot hold."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as written:
        for part in dict.fromkeys(package.namelist()):
            if part in edited:
                content = etree.tostring(edited[part], encoding="UTF-8", standalone=True)
            else:
                content = package.read(part)
            if part == _TYPES or part.endswith(".rels"):
                content = _MACRO_MENTION.sub(b"", content).replace(_MACRO_BOOK, _PLAIN_BOOK)
            if "vbaProject" not in part:
                written.writestr(part, content)
    file.write(packed.getbuffer())
