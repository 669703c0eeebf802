"""The one way out. No request goes to a remote source without passing a gate here."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from webst_core.errors import WebstError
from webst_core.events import Emit
from webst_core.queries.plan import Plan
from webst_core.sources.source import Capabilities, Hit, Reply, Search, Source, Sources


class Outgoing(NamedTuple):
    """One query, on its way to one remote source."""

    source: str  # its identity, which tells two services on one host apart
    destination: str
    query: str
    look_up: Capabilities | None = None  # the source's, if the query is a whole text


Gate = Callable[[Sequence[Outgoing]], None]  # raises unless all of them may go


class ApprovalError(WebstError):
    """The user has not yet agreed to some of what would be sent."""

    def __init__(self, outgoing: Sequence[Outgoing], new: Sequence[Outgoing]) -> None:
        super().__init__(f"A query for {new[0].destination} has not been approved.")
        self.outgoing, self.new = outgoing, new


def approved_by_naming(outgoing: Sequence[Outgoing]) -> None:
    """The gate of the commands and of Python, where naming a source approves it."""


def outgoing_of(plan: Plan, sources: Sources) -> list[Outgoing]:
    texts = dict.fromkeys(query.text for ranked in plan.queries.values() for query in ranked)
    return [
        each
        for source in sources.remote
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
