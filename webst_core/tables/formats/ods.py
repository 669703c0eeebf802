"""What an .ods would cost to open. Its rows and cells may say that they repeat a million times."""

import io
import zipfile

from lxml import etree

from webst_core.errors import LimitError
from webst_core.tables.limits import MAX_CELLS, check_size

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def check_extent(content: bytes, name: str) -> None:
    """calamine holds a sheet as one block, from its first cell to its last."""
    size = height = width = 0
    tags = (f"{_TABLE}table", f"{_TABLE}table-row")
    with zipfile.ZipFile(io.BytesIO(content)) as package, package.open("content.xml") as file:
        for _, element in etree.iterparse(file, tag=tags, resolve_entities=False, huge_tree=True):
            if element.tag == tags[0]:
                height = width = 0
                continue
            repeats = int(element.get(f"{_TABLE}number-rows-repeated", 1))
            last_filled, characters = _extent_of(element)
            element.clear()
            height += repeats
            width = max(width, last_filled)
            size += repeats * characters
            check_size(size, name)
            if last_filled and height * width > MAX_CELLS:
                raise LimitError(
                    f"A sheet of {name} spans more than {MAX_CELLS:,} cells, as far as row "
                    f"{height:,} and column {width:,}. Delete what lies far from the table."
                )


def _extent_of(row: etree._Element) -> tuple[int, int]:
    """Its last column that holds something, and how many characters it holds."""
    column = last_filled = characters = 0
    for cell in row:
        repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        column += repeats
        if len(cell) or cell.get(_VALUE_TYPE) or cell.get(f"{_TABLE}formula"):
            last_filled = column
            characters += repeats * sum(map(len, cell.itertext()))
    return last_filled, characters
