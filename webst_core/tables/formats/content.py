"""A file's bytes, unpacked and decoded, from the disk or from memory."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any

import chardet

from webst_core.errors import InputError, WebstError
from webst_core.tables.limits import MAX_FILE_BYTES, check_size, max_file_bytes


def _open_zstandard(file: IO[bytes]) -> Any:
    import pyarrow

    return io.BufferedReader(pyarrow.CompressedInputStream(file, "zstd"))


PACKINGS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstandard,
}
_LONGEST_LINE = MAX_FILE_BYTES + 1


def unpacked_name(name: str) -> str:
    packing = PurePath(name.lower()).suffix
    return name.removesuffix(name[-len(packing) :]) if packing in PACKINGS else name


def format_of(name: str) -> str:
    return PurePath(unpacked_name(name).lower()).suffix


def encoding_of(sample: bytes) -> str | None:
    # Left in, cp437 wins over Windows-1252 where accents are few. cp850 reads most of its letters.
    return chardet.detect(
        sample, max_bytes=len(sample) + 1, prefer_superset=True, exclude_encodings=["cp437"]
    )["encoding"]


@dataclass(frozen=True)
class Content:
    """It can be read any number of times, and holds nothing open in between."""

    name: str
    _open: Callable[[], IO[bytes]]
    _packing: str = ""

    @classmethod
    def of_path(cls, path: Path) -> Content:
        return cls(path.name, partial(_open_path, path), path.suffix.lower())

    @classmethod
    def of_bytes(cls, name: str, content: bytes) -> Content:
        return cls(name, partial(io.BytesIO, content), PurePath(name.lower()).suffix)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self._open() as file:
                yield PACKINGS[self._packing](file) if self._packing in PACKINGS else file
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"{self.name} is damaged or cut short.") from error

    def read(self) -> bytes:
        with self.open() as file:
            content = file.read(max_file_bytes() + 1)
        check_size(len(content), self.name)
        return content

    def loaded(self) -> Content:
        """Unpacked into memory, within the limit."""
        return Content(self.name, partial(io.BytesIO, self.read()))

    def lines(self, as_written: bool = False) -> Iterator[str]:
        """Unless `as_written`, every kind of line break becomes a line feed."""
        with self.open() as file:
            try:
                text = io.TextIOWrapper(file, self._encoding, newline="" if as_written else None)
                for line in iter(partial(text.readline, _LONGEST_LINE), ""):
                    check_size(len(line), self.name)
                    yield line
            except UnicodeError as error:
                raise InputError(
                    f"{self.name} mixes character encodings. Save it as UTF-8."
                ) from error

    def text(self) -> str:
        return "".join(self.loaded().lines())

    @cached_property
    def _encoding(self) -> str:
        with self.open() as file:
            encoding = encoding_of(file.read(MAX_FILE_BYTES))
        if not encoding:
            raise InputError(f"{self.name} does not hold text.")
        return encoding


def _open_path(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Around a library that may raise anything at a damaged file."""
    try:
        yield
    except WebstError:
        raise
    except Exception as error:
        raise InputError(
            f"{name} cannot be opened as {kind}. It may be damaged, or need a password."
        ) from error
