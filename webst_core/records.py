"""Immutable, validated values, and how they reach the disk."""

import errno
import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import IO, Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import to_json

from webst_core.errors import InputError, StorageError

DISK_FULL = "The disk is full, so that was not saved. All that was saved before is safe."


Id = Annotated[str, Field(pattern=r"^[0-9a-f]{16,24}$")]  # safe as a file's name


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """Build a record from values that a user gave."""
        try:
            return cls(**values)
        except ValidationError as error:
            problems = (f"{issue['loc'][-1]}: {issue['msg']}" for issue in error.errors())
            raise InputError("; ".join(problems) + ".") from error

    def changed(self, **values: Any) -> Self:
        return self.checked(**{**dict(self), **values})

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())

    def write(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json().encode())


class Code(StrEnum):
    """One of a fixed set of reasons. It is stored by its value, and shown as its `sentence`."""

    sentence: str

    def __new__(cls, value: str, sentence: str) -> Self:
        member = str.__new__(cls, value)
        member._value_, member.sentence = value, sentence
        return member


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[IO[bytes]]:
    """Write aside and rename, so that a reader or a crash never sees half a file.

    A file that is replaced keeps its permissions, and a link keeps leading to it.
    """
    path = path.resolve()
    aside = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with minding_the_disk():
            path.parent.mkdir(parents=True, exist_ok=True)
            aside.touch(0o600 if private or path.exists() else 0o666)
            with aside.open("wb") as file:
                if not private:
                    _copy_permissions(path, aside)
                yield file
                file.flush()
                os.fsync(file.fileno())
            aside.replace(path)
    finally:
        aside.unlink(missing_ok=True)


def _copy_permissions(original: Path, copy: Path) -> None:
    # Where its group cannot be kept, the copy stays private.
    with suppress(FileNotFoundError, PermissionError):
        stat = original.stat()
        if hasattr(os, "chown"):
            os.chown(copy, stat.st_uid if os.geteuid() == 0 else -1, stat.st_gid)
        shutil.copystat(original, copy)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def minding_the_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise StorageError(DISK_FULL) from error
        raise


def bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # a job may be replacing it
                total += Path(parent, name).stat().st_size
    return total


def fingerprint(*values: object) -> str:
    return hashlib.sha256(to_json(values)).hexdigest()[:24]
