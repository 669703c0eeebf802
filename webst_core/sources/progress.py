"""A fetch's events, summed up for display."""

from collections.abc import Sequence
from dataclasses import dataclass

from webst_core.events import Event, QueryAnswered, SourceStatus, Working
from webst_core.sources.fetching import Queries


@dataclass(frozen=True)
class ClassProgress:
    label: str
    snippets: int
    wanted: int
    answered: int
    queries: int
    cache_hits: int
    empty: int


def outages(events: Sequence[Event]) -> list[SourceStatus]:
    """The sources that are not answering, each with the first report of it."""
    down: dict[str, SourceStatus] = {}
    for event in events:
        if isinstance(event, SourceStatus) and event.problem:
            down.setdefault(event.destination, event)
        elif isinstance(event, SourceStatus):
            down.pop(event.destination, None)
    return list(down.values())


class FetchProgress:
    def __init__(self, queries: Queries, events: Sequence[Event]) -> None:
        every = [event for event in events if isinstance(event, QueryAnswered)]
        # After an outage, the fetch goes through the queries again.
        self.answers = list({(answer.label, answer.words): answer for answer in every}.values())
        self.outages = outages(events)
        self.activity = events[-1] if events and isinstance(events[-1], Working) else None
        self.total = sum(map(len, queries.values()))
        self.requests = sum(answer.requests for answer in every)
        self.cache_hits = sum(answer.cache_hits for answer in every)
        self.empty = [answer for answer in self.answers if answer.empty]
        self.seconds_left = every[-1].seconds_left if every else None
        self.classes = []
        for label, ranked in queries.items():
            own = [answer for answer in self.answers if answer.label == label]
            self.classes.append(
                ClassProgress(
                    label=label,
                    snippets=max((answer.class_snippets for answer in own), default=0),
                    wanted=sum(query.share for query in ranked),
                    answered=len(own),
                    queries=len(ranked),
                    cache_hits=sum(a.cache_hits for a in every if a.label == label),
                    empty=sum(answer.empty for answer in own),
                )
            )
