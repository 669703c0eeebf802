"""Progress as data. The core emits events; a page, a progress bar or a test consumes them."""

import time
from collections.abc import Callable
from typing import Literal

from pydantic import Field

from webst_core.arms import Arm
from webst_core.records import Record


class Working(Record):
    """Slow work with no result of its own to show, such as indexing or waiting."""

    kind: Literal["working"] = "working"
    message: str
    done: int = 0
    total: int = 0


class QueryAnswered(Record):
    kind: Literal["query"] = "query"
    label: str
    words: tuple[str, ...]
    empty: bool
    requests: int
    cache_hits: int
    class_snippets: int
    done: int
    total: int
    seconds_left: float


class SourceStatus(Record):
    """A source has failed to answer or, with no `problem`, answers again."""

    kind: Literal["source"] = "source"
    destination: str
    problem: str = ""
    at: float = Field(default_factory=time.time)


class TakenSnippet(Record):
    text: str
    query: str
    web_label: str
    predicted: str
    confidence: float


class IterationFinished(Record):
    """Iteration 0 is the learner on the examples alone."""

    kind: Literal["iteration"] = "iteration"
    arm: Arm
    iteration: int
    planned: int
    accuracy: float | None
    vocabulary: int
    snippets: int
    refused: int
    taken: tuple[TakenSnippet, ...]


class TrialsFinished(Record):
    """The count so far in an experiment, with those that an earlier start finished."""

    kind: Literal["trials"] = "trials"
    done: int
    total: int
    seconds_left: float


Event = TrialsFinished | Working | QueryAnswered | SourceStatus | IterationFinished
Emit = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The consumer for callers that want no progress."""


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} hours"
