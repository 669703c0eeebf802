"""Errors whose messages are written for the user: what failed, and what to do next."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple


class WebstError(Exception):
    """The base of every error that Webst raises on purpose."""


class InputError(WebstError, ValueError):
    """A file, an option or an edit cannot be used."""


class SourceError(WebstError):
    """A search source did not answer properly. Trying again later may work."""


class DownloadError(WebstError):
    """An encoder is not on this machine, and could not be downloaded."""


class AccessError(WebstError):
    """This user may not see or change that."""


class Versions(NamedTuple):
    of: str
    yours: str
    theirs: str


class ConflictError(WebstError):
    """Someone else changed the same thing first. `insist` stores this editor's version instead."""

    def __init__(
        self,
        message: str = "Another editor, or another tab, changed this first. Theirs is in use.",
        versions: Sequence[Versions] = (),
        insist: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(message)
        self.versions, self.insist = versions, insist


class BusyError(InputError):
    """The same request can be made again in a while."""


class StruckError(InputError):
    """A query holds a word that has been struck out."""


class StorageError(WebstError):
    """The disk, or the user's share of it, is full."""


class LimitError(InputError):
    """The input is larger than Webst takes."""


class AmbiguousError(InputError):
    """A file has several readings. `choices` describes each value of `option`, best first."""

    def __init__(self, question: str, option: str, choices: Mapping[Any, str]) -> None:
        listed = " or ".join(f"{_flag(option, value)} ({what})" for value, what in choices.items())
        super().__init__(f"{question} Give {listed}.")
        self.question, self.option, self.choices = question, option, choices


def _flag(option: str, value: object) -> str:
    return f"--{option} {shlex.quote(str(value))}"
