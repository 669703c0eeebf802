"""Immutable, validated values, and how they reach the disk."""

import hashlib
import uuid
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import to_json

from webst_core.errors import InputError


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


def write_atomically(path: Path, content: bytes) -> None:
    """Write aside and rename, so that a reader or a crash never sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        aside.write_bytes(content)
        aside.replace(path)
    finally:
        aside.unlink(missing_ok=True)


def fingerprint(*values: object) -> str:
    return hashlib.sha256(to_json(values)).hexdigest()[:24]
