"""A fetch's events, summed up for display."""

from collections.abc import Sequence
from dataclasses import dataclass

from webst_core.events import Event, QueryAnswered, Working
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


class FetchProgress:
    def __init__(self, queries: Queries, events: Sequence[Event]) -> None:
        self.answers = [event for event in events if isinstance(event, QueryAnswered)]
        self.activity = events[-1] if events and isinstance(events[-1], Working) else None
        self.total = sum(map(len, queries.values()))
        self.requests = sum(answer.requests for answer in self.answers)
        self.cache_hits = sum(answer.cache_hits for answer in self.answers)
        self.empty = [answer for answer in self.answers if answer.empty]
        self.seconds_left = self.answers[-1].seconds_left if self.answers else None
        self.classes = []
        for label, ranked in queries.items():
            own = [answer for answer in self.answers if answer.label == label]
            self.classes.append(
                ClassProgress(
                    label=label,
                    snippets=own[-1].class_snippets if own else 0,
                    wanted=sum(query.share for query in ranked),
                    answered=len(own),
                    queries=len(ranked),
                    cache_hits=sum(answer.cache_hits for answer in own),
                    empty=sum(answer.empty for answer in own),
                )
            )
