"""From a file, a folder or an upload to a table."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from webst_core.errors import InputError
from webst_core.tables.formats import archives, documents
from webst_core.tables.formats.arff import read_arff
from webst_core.tables.formats.content import Content, format_of
from webst_core.tables.formats.delimited import read_delimited
from webst_core.tables.formats.fasttext import is_fasttext, read_fasttext
from webst_core.tables.formats.json_records import JSON_LINES, read_json
from webst_core.tables.formats.layout import GUESSED, Header
from webst_core.tables.formats.parquet import read_parquet
from webst_core.tables.formats.ris import is_ris, read_ris
from webst_core.tables.formats.sheets import is_workbook, read_workbook
from webst_core.tables.formats.unsupported import refuse_unsupported
from webst_core.tables.table import Stream, Table

_DELIMITED = (".csv", ".tsv", ".tab")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PARQUET = (".parquet", ".pq")
TABLES = (*_DELIMITED, *_WORKBOOKS, *_PARQUET, ".json", *JSON_LINES, ".arff", ".ris")
_OPENING_LINES, _OPENING_CHARACTERS = 40, 20_000
_ARCHIVES = {".zip": archives.zip_members} | dict.fromkeys((".tar", ".tgz"), archives.tar_members)
_NOT_TABLES = (*documents.OFFICE, ".doc", ".odt", ".rtf", ".html", ".xml", ".numbers", ".rar")


def read_table(path: Path, header: Header = GUESSED) -> Table:
    if path.is_dir():
        return _folder(path).collect()
    return _stream(Content.of_path(path).loaded(), header).collect()


def parse_table(name: str, content: bytes, header: Header = GUESSED) -> Table:
    return _stream(Content.of_bytes(name, content).loaded(), header).collect()


def parse_pasted(text: str, header: Header = GUESSED) -> Table:
    content = Content.of_bytes("the pasted text", text.encode("utf-8-sig", errors="replace"))
    return _text_stream(content, ".csv", header).collect()


def parse_folder(name: str, files: Iterable[archives.Member], header: Header = GUESSED) -> Table:
    return _members(name, files, header).collect()


def stream_table(path: Path, header: Header = GUESSED) -> Stream:
    """With each cell as it was written. Line-based files and Parquet may be of any size."""
    return _folder(path) if path.is_dir() else _stream(Content.of_path(path), header, True)


def _folder(path: Path) -> Stream:
    files = documents.visible_files(path)
    return documents.read_documents(
        path.resolve().name, ((f.relative_to(path).as_posix(), Content.of_path(f)) for f in files)
    )


def _stream(content: Content, header: Header, as_written: bool = False) -> Stream:
    form = format_of(content.name)
    if form in _ARCHIVES:
        return _members(content.name, _ARCHIVES[form](content), header)
    if form in _NOT_TABLES:
        raise InputError(
            f"Webst cannot read {content.name} as a table. Save it as CSV or Excel, or put text, "
            "Word or PDF files in a folder or zip with a subfolder for each class."
        )
    if form in _PARQUET:
        return read_parquet(content)
    # Many programs save text or HTML under this ending, so that Excel opens it.
    if form in _WORKBOOKS and (form != ".xls" or is_workbook(content)):
        return read_workbook(content, header)
    return _text_stream(content, form, header, as_written)


def _text_stream(content: Content, form: str, header: Header, as_written: bool = False) -> Stream:
    opening = "".join(islice(content.lines(), _OPENING_LINES)).lstrip()
    refuse_unsupported(content.name, opening[:_OPENING_CHARACTERS])
    if form in (".json", *JSON_LINES):
        return read_json(content, header)
    if form not in _DELIMITED and is_ris(opening):
        return read_ris(content)
    if form == ".arff":
        return read_arff(content)
    if form not in _DELIMITED and is_fasttext(content):
        return read_fasttext(content)
    return read_delimited(content, form, header, as_written)


def _members(name: str, members: Iterable[archives.Member], header: Header) -> Stream:
    files = {p: Content.of_bytes(p, data) for p, data in members if not documents.is_hidden(p)}
    tables = [path for path in files if format_of(path) in TABLES]
    if len(files) == 1 and format_of(only := next(iter(files))) not in (*_ARCHIVES, *_NOT_TABLES):
        return _stream(files[only].loaded(), header)
    if not tables or sum(map(documents.is_document, files)) > len(tables):
        return documents.read_documents(name, files.items())
    if len(tables) > 1:
        raise InputError(f"{name} holds {len(tables)} tables. Unpack it, and choose one.")
    stream = _stream(files[tables[0]].loaded(), header)
    return stream._replace(notes=(f"Read {tables[0]}, and no other file.", *stream.notes))
