"""The one way out. No request goes to a remote source without passing a gate here."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from webst_core.errors import WebstError
from webst_core.events import Emit
from webst_core.queries.plan import Plan
from webst_core.sources.source import Capabilities, Hit, Reply, Search, Source, Sources


class Errand(NamedTuple):
    """What a language model is asked to do. Whole texts go with it."""

    source: str
    destination: str
    purpose: str  # such as "to write 80 texts"
    prompt: str  # that of one request, as a sample
    tokens: int  # an estimate for all of it or, as a request leaves, the most that it can cost
    cap: int

    def outgoing(self, pieces: Iterable[str]) -> list[Outgoing]:
        """The purpose is approved too, so a larger errand with the same texts asks again."""
        purpose = Outgoing(f"{self.source} {self.purpose}", self.destination, "", errand=self)
        texts = (
            Outgoing(self.source, self.destination, t, errand=self) for t in dict.fromkeys(pieces)
        )
        return [purpose, *texts]


class Outgoing(NamedTuple):
    """One query, on its way to one remote source."""

    source: str  # its identity, which tells two services on one host apart
    destination: str
    query: str
    look_up: Capabilities | None = None  # the source's, if the query is a whole text
    errand: Errand | None = None  # if it is for a language model


Gate = Callable[[Sequence[Outgoing]], None]  # raises unless all of them may go


class ApprovalError(WebstError):
    """The user has not yet agreed to some of what would be sent."""

    def __init__(self, outgoing: Sequence[Outgoing], new: Sequence[Outgoing]) -> None:
        super().__init__(f"A query for {new[0].destination} has not been approved.")
        self.outgoing, self.new = outgoing, new


def approved_by_naming(outgoing: Sequence[Outgoing]) -> None:
    """The gate of the commands and of Python, where naming a source approves it."""


def outgoing_of(plan: Plan, sources: Sources) -> list[Outgoing]:
    """To the sources that search. `fetching.outgoing_for` adds what goes to a writer."""
    texts = dict.fromkeys(query.text for ranked in plan.queries.values() for query in ranked)
    return [
        each
        for source in sources.remote
        if not source.capabilities.writes
        for each in _bound_for(source, plan.names or texts, are_names=bool(plan.names))
    ]


def search(source: Source, asked: Search, emit: Emit, gate: Gate) -> Reply:
    if source.capabilities.remote:
        gate(_bound_for(source, [asked.name or asked.text], are_names=bool(asked.name)))
    return source.search(asked, emit)


def articles(source: Source, names: Sequence[str], emit: Emit, gate: Gate) -> dict[str, Hit]:
    if source.capabilities.remote:
        gate(_bound_for(source, names, are_names=True))
    return source.articles(names, emit)


def _bound_for(source: Source, queries: Iterable[str], are_names: bool) -> list[Outgoing]:
    identity, capabilities = source.identity(), source.capabilities
    look_up = capabilities if are_names else None
    return [Outgoing(identity, capabilities.destination, query, look_up) for query in queries]


def errands_in(outgoing: Iterable[Outgoing]) -> list[Errand]:
    return list(dict.fromkeys(each.errand for each in outgoing if each.errand))


def tokens_of(outgoing: Iterable[Outgoing]) -> int:
    return sum(errand.tokens for errand in errands_in(outgoing))
