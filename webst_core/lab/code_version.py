"""Telling whether a stored trial would still come out the same."""

import zlib
from functools import cache
from importlib.metadata import version

from webst_core.environment import PACKAGE
from webst_core.records import fingerprint

_SHAPE_NO_RESULT = (
    "_app",
    "admin",
    "advice",
    "cli",
    "hosting",
    "jobs",
    "migrations",
    "projects",
    "reporting",
    "store",
)
_LIBRARIES = ("faker", "onnxruntime", "scikit-learn", "simplemma", "tantivy", "wordfreq")


@cache
def code_version() -> str:
    """From the files themselves, since a version number is raised only now and then."""
    checksums = {}
    for file in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.txt")]):
        inside = file.relative_to(PACKAGE)
        if inside.parts[0] not in _SHAPE_NO_RESULT:
            checksums[inside.as_posix()] = zlib.crc32(file.read_bytes())
    return fingerprint(checksums, list(map(version, _LIBRARIES)))
