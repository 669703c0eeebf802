"""An .xlsx as a zip of XML parts, of which a few are edited and the rest are left as they are."""

import io
import posixpath
import re
import zipfile
from typing import IO

from lxml import etree

Element = etree._Element

_BOOK, _TYPES = "xl/workbook.xml", "[Content_Types].xml"
_MACRO_BOOK = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_PLAIN_BOOK = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_MACRO_MENTION = re.compile(rb"<(?:Relationship|Override|Default)\b[^>]*vbaProject[^>]*/>")


def parts_of(content: bytes) -> list[str]:
    """None, if it is no zip."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return []
    return zipfile.ZipFile(io.BytesIO(content)).namelist()


def is_xlsx(content: bytes) -> bool:
    return _BOOK in parts_of(content)


def add_child(parent: Element, name: str, /, **attributes: str) -> Element:
    namespace = str(parent.tag).rpartition("}")[0]
    return etree.SubElement(parent, f"{namespace}}}{name}", attributes)


class Package:
    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._trees: dict[str, Element] = {}

    def parsed(self, part: str) -> Element:
        """Whatever is changed in it is written."""
        if part not in self._trees:
            self._trees[part] = self._read(part)
        return self._trees[part]

    def sheet_part(self, name: str) -> str:
        sheets = self._read(_BOOK).iterfind("{*}sheets/{*}sheet")
        entry = next(each for each in sheets if each.get("name") == name)
        (reference,) = (value for key, value in entry.items() if str(key).endswith("}id"))
        return self._relations(_BOOK)[str(reference)]

    def related(self, part: str, folder: str) -> list[str]:
        """The parts in that folder to which this one refers."""
        return [each for each in self._relations(part).values() if each.startswith(f"xl/{folder}/")]

    def write(self, file: IO[bytes]) -> None:
        """Without macros, which an .xlsx cannot hold."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as written:
            for part in dict.fromkeys(self._zip.namelist()):
                if part in self._trees:
                    content = etree.tostring(self._trees[part], encoding="UTF-8", standalone=True)
                else:
                    content = self._zip.read(part)
                if part == _TYPES or part.endswith(".rels"):
                    content = _MACRO_MENTION.sub(b"", content).replace(_MACRO_BOOK, _PLAIN_BOOK)
                if "vbaProject" not in part:
                    written.writestr(part, content)
        file.write(packed.getbuffer())

    def _read(self, part: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
        return etree.fromstring(self._zip.read(part), parser)

    def _relations(self, part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        listing = f"{folder}/_rels/{name}.rels"
        if listing not in self._zip.namelist():
            return {}
        targets = {}
        for each in self._read(listing):
            target = posixpath.normpath(posixpath.join(folder, each.get("Target", "")))
            targets[each.get("Id", "")] = target.lstrip("/")
        return targets
