"""Reading a collection's files as snippet-sized passages."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from webst_core.corpus import reading
from webst_core.corpus.extras import texts_of
from webst_core.errors import InputError
from webst_core.sources.source import Hit

# Up to 400 characters, ending at a sentence if possible, and otherwise at a word.
_PASSAGE = re.compile(r"\S.{0,399}(?:$|(?<=[.!?])(?= ))|\S.{0,399}(?= )|\S{1,400}")
_BLANK_LINE = re.compile(r"\n\s*\n")


def collection_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    formats = reading.TABLES + reading.PLAIN_TEXT
    files = [
        file for file in reading.visible_files(path) if reading.format_of(file.name) in formats
    ]
    if not files:
        raise InputError(f"{path} holds no .txt, .md, .csv, .tsv or .jsonl files.")
    return files


def passages_of(file: Path) -> Iterator[Hit]:
    for text, title, link in _entries_of(file):
        flowing = " ".join(unicodedata.normalize("NFC", text).split())
        for passage in _PASSAGE.findall(flowing):
            yield Hit(passage, title, link)


def _entries_of(file: Path) -> Iterator[tuple[str, str, str]]:
    if reading.format_of(file.name) in reading.PLAIN_TEXT:
        text = reading.decode(file.name, reading.read_file(file)).strip()
        # Blank lines part paragraphs. A file without any has one text on each line.
        parts = _BLANK_LINE.split(text) if _BLANK_LINE.search(text) else text.splitlines()
        return ((part, file.stem, "") for part in parts)
    table = reading.read_table(file)
    titles, links = (
        table.column(name) if (name := table.named(names)) else [""] * len(table.rows)
        for names in (["title"], ["url", "link"])
    )
    return zip(texts_of(table), titles, links, strict=True)
