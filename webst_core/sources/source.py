"""What every search source provides."""

from pathlib import Path
from typing import NamedTuple, Protocol

from webst_core.events import Emit
from webst_core.records import Record


class Hit(NamedTuple):
    text: str
    title: str
    link: str


class Reply(Record):
    hits: tuple[Hit, ...]
    next_offset: int | None


class Capabilities(Record):
    """What a source allows, known without contacting it."""

    destination: str  # where the queries go, as shown to the user
    remote: bool
    every_word: bool  # whether a hit must hold all of a query's words
    page_size: int
    most_pages: int = 20  # of one query, for a remote source
    queries_per_class: int
    seconds_per_request: float


class Source(Protocol):
    capabilities: Capabilities

    def identity(self) -> str:
        """Changes whenever the same query could get another reply, as far as can be known."""

    def files(self) -> list[Path]:
        """Those on this machine that it searches."""
        return []

    def search(self, words: tuple[str, ...], offset: int, emit: Emit) -> Reply:
        """One page of hits. A failure raises `SourceError`; it is never an empty reply."""


class Sources(NamedTuple):
    """All that feed one run. Each query goes to every one of them."""

    each: tuple[Source, ...]
    language: str

    @property
    def remote(self) -> list[Source]:
        return [source for source in self.each if source.capabilities.remote]

    @property
    def destination(self) -> str:
        return " and ".join(source.capabilities.destination for source in self.each)

    def files(self) -> list[Path]:
        return [file for source in self.each for file in source.files()]

    def identity(self) -> str:
        return " ".join(source.identity() for source in self.each)
