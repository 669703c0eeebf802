"""What every search source provides."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from webst_core.events import Emit
from webst_core.records import Record


class Hit(NamedTuple):
    text: str
    title: str
    link: str


class Search(NamedTuple):
    """One page of one query."""

    words: tuple[str, ...]
    size: int  # how many hits are wanted; a source with a fixed page ignores it
    offset: int = 0
    name: str = ""  # the text that the words come from, if that is being looked up

    @property
    def text(self) -> str:
        return " ".join(self.words)


class Reply(Record):
    hits: tuple[Hit, ...]
    next_offset: int | None
    gap: str = ""  # why hits may be missing; such a reply is used, but never stored


class Capabilities(Record):
    """What a source allows, known without contacting it."""

    destination: str  # where the queries go, as shown to the user
    remote: bool
    writes: bool = False  # a language model, which is given the class and some examples too
    every_word: bool  # whether a hit must hold all of a query's words
    page_size: int
    smaller_pages: tuple[int, ...] = ()  # few, so that similar needs share a cached reply
    most_pages: int = 20  # of one query, for a remote source
    titles_per_request: int = 0  # how many articles it gives at once, by their titles
    queries_per_class: int
    seconds_per_request: float

    def page_size_for(self, hits: float) -> int:
        return next((size for size in self.smaller_pages if size >= hits), self.page_size)


class Source(Protocol):
    capabilities: Capabilities

    def identity(self) -> str:
        """Changes whenever the same query could get another reply, as far as can be known."""

    def files(self) -> list[Path]:
        """Those on this machine that it searches."""
        return []

    def search(self, asked: Search, emit: Emit) -> Reply:
        """One page of hits. A failure raises `SourceError`; it is never an empty reply."""

    def articles(self, names: Sequence[str], emit: Emit) -> dict[str, Hit]:
        """The opening of the article that each name leads to, for those that have one."""
        return {}


class Sources(NamedTuple):
    """All that feed one run. Each query goes to every one of them."""

    each: tuple[Source, ...]
    language: str

    @property
    def remote(self) -> list[Source]:
        return [source for source in self.each if source.capabilities.remote]

    @property
    def writers(self) -> list[Source]:
        return [source for source in self.each if source.capabilities.writes]

    @property
    def destination(self) -> str:
        return " and ".join(source.capabilities.destination for source in self.each)

    def files(self) -> list[Path]:
        return [file for source in self.each for file in source.files()]

    def identity(self) -> str:
        return " ".join(source.identity() for source in self.each)
