"""Reading a collection's files as snippet-sized passages."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from webst_core.errors import InputError
from webst_core.sources.source import Hit
from webst_core.tables.columns import texts_of
from webst_core.tables.formats import documents
from webst_core.tables.formats.content import Content, format_of
from webst_core.tables.formats.layout import Header
from webst_core.tables.reading import TABLES, read_table

# Up to 400 characters, ending at a sentence if possible, and otherwise at a word.
_PASSAGE = re.compile(
    r"\S.{0,399}(?:$|(?<=[.!?\u0964\u061f])(?= )|(?<=[\u3002\uff01\uff1f]))"
    r"|\S.{0,399}(?= )|\S{1,400}"
)
_BLANK_LINE = re.compile(r"\n\s*\n")
_FORMATS = (*TABLES, *documents.PLAIN_TEXT, *documents.OFFICE)


def collection_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in documents.visible_files(path) if format_of(file.name) in _FORMATS]
    if not files:
        raise InputError(f"{path.name} holds no text, Word or PDF files, and no tables.")
    return files


def passages(text: str) -> list[str]:
    return _PASSAGE.findall(" ".join(unicodedata.normalize("NFC", text).split()))


def passages_of(file: Path) -> Iterator[Hit]:
    for text, title, link in _entries_of(file):
        for passage in passages(text):
            yield Hit(passage, title, link)


def _entries_of(file: Path) -> Iterator[tuple[str, str, str]]:
    if format_of(file.name) in documents.OFFICE:
        return iter([(documents.document_text(Content.of_path(file)), file.stem, "")])
    if format_of(file.name) in documents.PLAIN_TEXT:
        text = Content.of_path(file).text().strip()
        # Blank lines part paragraphs. A file without any has one text on each line.
        parts = _BLANK_LINE.split(text) if _BLANK_LINE.search(text) else text.splitlines()
        return ((part, file.stem, "") for part in parts)
    table = read_table(file, Header(ask=False))
    titles, links = (
        table.column(name) if (name := table.named(names)) else [""] * len(table.rows)
        for names in (["title"], ["url", "link"])
    )
    return zip(texts_of(table, ask=False), titles, links, strict=True)
