"""From a file, a folder or an upload to a table."""

from collections.abc import Callable, Iterable
from pathlib import Path

from webst_core.corpus.formats import archives, documents
from webst_core.corpus.formats.arff import read_arff
from webst_core.corpus.formats.content import Content, format_of
from webst_core.corpus.formats.delimited import read_delimited
from webst_core.corpus.formats.fasttext import is_fasttext, read_fasttext
from webst_core.corpus.formats.json_records import JSON_LINES, read_json
from webst_core.corpus.formats.parquet import read_parquet
from webst_core.corpus.formats.sheets import read_workbook
from webst_core.corpus.table import Stream, Table
from webst_core.errors import InputError

TABLES: dict[str, Callable[[Content], Stream]] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), read_workbook),
    **dict.fromkeys((".json", *JSON_LINES), read_json),
    **dict.fromkeys((".parquet", ".pq"), read_parquet),
    ".arff": read_arff,
}
_ARCHIVES = {".zip": archives.zip_members} | dict.fromkeys((".tar", ".tgz"), archives.tar_members)
_NOT_TABLES = (*documents.OFFICE, ".doc", ".odt", ".rtf", ".html", ".xml", ".numbers", ".rar")


def read_table(path: Path) -> Table:
    return (
        stream_table(path) if path.is_dir() else _stream(Content.of_path(path).loaded())
    ).collect()


def parse_table(name: str, content: bytes) -> Table:
    return _stream(Content.of_bytes(name, content).loaded()).collect()


def parse_pasted(text: str) -> Table:
    content = Content.of_bytes("the pasted text", text.encode("utf-8-sig", errors="replace"))
    return read_delimited(content).collect()


def parse_folder(name: str, files: Iterable[archives.Member]) -> Table:
    return _members(name, files).collect()


def stream_table(path: Path) -> Stream:
    """Line-based files and Parquet may be of any size. The other forms are read whole."""
    if not path.is_dir():
        return _stream(Content.of_path(path))
    files = documents.visible_files(path)
    return documents.read_documents(
        path.resolve().name, ((f.relative_to(path).as_posix(), Content.of_path(f)) for f in files)
    )


def _stream(content: Content) -> Stream:
    form = format_of(content.name)
    if form in _ARCHIVES:
        return _members(content.name, _ARCHIVES[form](content))
    if form in _NOT_TABLES:
        raise InputError(
            f"Webst cannot read {content.name} as a table. Save it as CSV or Excel, or put text, "
            "Word or PDF files in a folder or zip with a subfolder for each class."
        )
    if form in TABLES:
        return TABLES[form](content)
    if is_fasttext(content):
        return read_fasttext(content)
    return read_delimited(content, prose=form in documents.PLAIN_TEXT)


def _members(name: str, members: Iterable[archives.Member]) -> Stream:
    files = {p: Content.of_bytes(p, data) for p, data in members if not documents.is_hidden(p)}
    tables = [path for path in files if format_of(path) in TABLES]
    if len(files) == 1 and format_of(only := next(iter(files))) not in (*_ARCHIVES, *_NOT_TABLES):
        return _stream(files[only].loaded())
    if not tables or sum(map(documents.is_document, files)) > len(tables):
        return documents.read_documents(name, files.items())
    if tables[1:]:
        raise InputError(f"{name} holds {len(tables)} tables. Unpack it, and choose one.")
    stream = _stream(files[tables[0]].loaded())
    return stream._replace(notes=(f"Read {tables[0]}, and no other file.", *stream.notes))
