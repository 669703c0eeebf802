"""A folder with a subfolder for each class, and a file for each text."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from webst_core.errors import InputError, LimitError
from webst_core.tables.formats.archives import check_unpacked_size
from webst_core.tables.formats.content import Content, format_of, parsing
from webst_core.tables.limits import check_markup, check_rows, check_size, check_text
from webst_core.tables.table import Stream
from webst_core.wording import agreeing, counted

PLAIN_TEXT = (".txt", ".text", ".md", "")
OFFICE = (".docx", ".pdf")


def is_hidden(path: str) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) for part in path.split("/"))


def visible_files(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if not is_hidden(path.relative_to(folder).as_posix()))


def is_document(name: str) -> bool:
    # Archives of mail and news number their files, as in `1987.00123`.
    return format_of(name) in PLAIN_TEXT + OFFICE or format_of(name)[1:].isdigit()


def document_text(content: Content) -> str:
    if format_of(content.name) not in OFFICE:
        return content.text()
    file = io.BytesIO(content.read())
    with parsing(content.name, "a document"):
        check_unpacked_size(file, content.name)
        parts, length = [], 0
        is_pdf = format_of(content.name) == ".pdf"
        found = _pdf_pages(file) if is_pdf else _paragraphs(file, content.name)
        for part in found:
            parts.append(part.encode(errors="replace").decode())
            check_text(length := length + len(part), content.name)
        return "\n".join(parts)


def _pdf_pages(file: io.BytesIO) -> Iterable[str]:
    import pypdf

    return (page.extract_text() for page in pypdf.PdfReader(file).pages)


def _paragraphs(file: io.BytesIO, name: str) -> Iterable[str]:
    import docx

    with zipfile.ZipFile(file) as package:  # parsed, markup takes twenty times its size
        parts = [each for each in package.infolist() if each.filename.endswith((".xml", ".rels"))]
    check_markup(sum(part.file_size for part in parts), name)
    # By path, because `Document.paragraphs` leaves out those in tables.
    return (
        paragraph.text for paragraph in docx.Document(file).element.xpath("//w:body//w:p[.//w:t]")
    )


def read_documents(name: str, files: Iterable[tuple[str, Content]]) -> Stream:
    """`files` come with their paths inside the folder."""
    texts, skipped, size = {}, {}, 0
    for path, content in files:
        try:
            if not is_document(path):
                raise InputError(f"{path} is not a text, Word or PDF file.")
            texts[path] = document_text(content)
        except LimitError:
            raise
        except InputError as error:
            skipped[path] = str(error)
        check_size(size := size + len(texts.get(path, "")), name)
        check_rows(len(texts), name)
    if not texts:
        raise InputError(
            f"{name} holds no texts. Give each class a subfolder of text, Word or PDF files."
        )
    notes = []
    if skipped:
        notes += [f"Skipped {counted(len(skipped), 'file')}.", *list(skipped.values())[:5]]
    if scans := [p for p, text in texts.items() if format_of(p) == ".pdf" and not text.strip()]:
        empty = agreeing(len(scans), "PDF|PDFs holds|hold no text")
        notes.append(f"{empty}, and may be scans, such as {scans[0]}.")
    rows = ([path, texts[path], label] for path, label in sorted(_labels(list(texts)).items()))
    return Stream(name, ["file", "text", "label"], rows, tuple(notes), len(texts))


def _labels(paths: list[str]) -> dict[str, str]:
    """The first folder in which the paths differ, since a zip often wraps them all in one."""
    folders = {path: path.split("/")[:-1] for path in paths}
    depth = 0
    while len({parts[depth] for parts in folders.values() if len(parts) > depth}) == 1 and any(
        len(parts) > depth + 1 for parts in folders.values()
    ):
        depth += 1
    return {path: "".join(parts[depth : depth + 1]) for path, parts in folders.items()}
