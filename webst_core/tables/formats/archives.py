"""The files inside a zip or a tar. Their names label texts, and are never used as paths."""

import io
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO

from webst_core.tables.formats.content import Content, encoding_of, parsing
from webst_core.tables.limits import check_rows, check_size

Member = tuple[str, bytes]
_UTF8_NAME = 0x800
_MARKUP_PER_TEXT = 5  # an office file's XML is several times its text


def check_unpacked_size(file: IO[bytes], name: str) -> None:
    """For the office formats, which are zips."""
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        check_size(size // _MARKUP_PER_TEXT, name)
    file.seek(0)


def zip_members(content: Content) -> Iterator[Member]:
    with parsing(content.name, "a zip"), zipfile.ZipFile(io.BytesIO(content.read())) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        check_rows(len(entries), content.name)
        check_size(sum(entry.file_size for entry in entries), content.name)
        # Windows and macOS write names in their own encodings, and do not say which.
        raw = {e: e.filename.encode("cp437") for e in entries if not e.flag_bits & _UTF8_NAME}
        encoding = encoding_of(b"\n".join(raw.values())) or "cp437"
        for entry in entries:
            name = raw[entry].decode(encoding, "replace") if entry in raw else entry.filename
            yield name.replace("\\", "/"), archive.read(entry)


def tar_members(content: Content) -> Iterator[Member]:
    with parsing(content.name, "a tar"), tarfile.open(fileobj=io.BytesIO(content.read())) as tar:
        size = 0
        for entry in tar:
            size += entry.size
            check_size(size, content.name)
            if entry.isfile() and (file := tar.extractfile(entry)):
                yield entry.name.removeprefix("./"), file.read()
