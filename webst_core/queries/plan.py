"""A query plan, and the user's edits to it."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, Protocol

from pydantic import Field

from webst_core.errors import InputError
from webst_core.queries.brief import Brief
from webst_core.queries.limits import MAX_QUERIES_PER_CLASS, MAX_QUERY_CHARACTERS
from webst_core.records import Record
from webst_core.text.tokens import terms_of

Origin = Literal["relevant", "top-up", "name", "user"]


class Word(Record):
    word: str
    frequency: int
    gain: float
    score: float
    origin: Origin


class Query(Record):
    words: tuple[str, ...]
    weight: float = Field(ge=0)
    share: int = 0

    @property
    def text(self) -> str:
        return " ".join(self.words)


class ClassPlan(Record):
    """Words and queries, best first."""

    words: tuple[Word, ...]
    queries: tuple[Query, ...]
    held_back: tuple[str, ...] = ()  # names that would have been among the words


class Plan(Record):
    """Queries for each class, or else names to look up."""

    classes: dict[str, ClassPlan]
    names: tuple[str, ...] | None = None
    brief: Brief | None = None  # for a source that writes

    @property
    def queries(self) -> dict[str, tuple[Query, ...]]:
        return {label: plan.queries for label, plan in self.classes.items()}

    @property
    def query_count(self) -> int:
        return sum(map(len, self.queries.values()))

    @property
    def held_back(self) -> list[str]:
        return sorted({name for plan in self.classes.values() for name in plan.held_back})


class ClassEdits(Record):
    added: tuple[str, ...] = ()
    queries: tuple[Query, ...] | None = None

    def with_added(self, typed: str, language: str = "") -> ClassEdits:
        return self.changed(added=tuple(dict.fromkeys(self.added + typed_words(typed, language))))

    def with_queries(
        self, typed: Sequence[tuple[str, float | None]], language: str = ""
    ) -> ClassEdits:
        """A query without a weight gets the highest."""
        if len(typed) > MAX_QUERIES_PER_CLASS:
            raise InputError(f"A class can have at most {MAX_QUERIES_PER_CLASS} queries.")
        top = max((weight for _, weight in typed if weight), default=1.0)
        queries = [
            Query.checked(
                words=typed_words(text, language), weight=top if weight is None else weight
            )
            for text, weight in typed
        ]
        for at, ((text, _), query) in enumerate(zip(typed, queries, strict=True)):
            if not query.words:
                raise InputError(f"“{text}” holds no word. To drop a query, delete its row.")
            if any(query.words == earlier.words for earlier in queries[:at]):
                raise InputError(f"The query “{query.text}” is there already.")
        return self.changed(queries=queries)


class Budget(NamedTuple):
    queries: int  # for each class
    every_word: bool  # whether the source wants all of a query's words in a hit
    writes: bool = False  # then the queries come only from the examples that it is shown


class Wording(NamedTuple):
    """The words that a planner must use for a class, and those that it must not."""

    added: Sequence[str] = ()
    struck: frozenset[str] = frozenset()
    held_back: frozenset[str] = frozenset()


class Planner(Protocol):
    def plan_class(self, label: str, wording: Wording) -> ClassPlan: ...


def typed_words(text: str, language: str) -> tuple[str, ...]:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(f"A query can be at most {MAX_QUERY_CHARACTERS} characters long.")
    return tuple(dict.fromkeys(terms_of(text, language)))


def _distinct(queries: Sequence[Query]) -> tuple[Query, ...]:
    return tuple({query.words: query for query in queries if query.words}.values())


def without_words(queries: Sequence[Query], words: Collection[str]) -> tuple[Query, ...]:
    return _distinct([q.changed(words=[w for w in q.words if w not in words]) for q in queries])


def share_out(queries: Sequence[Query], snippets: int) -> tuple[Query, ...]:
    """Rank the queries, and share `snippets` among them by largest remainder."""
    ranked = sorted(queries, key=lambda query: -query.weight)
    weights = [Fraction(query.weight) for query in ranked]
    if not any(weights):
        weights = [Fraction(1)] * len(ranked)
    total = sum(weights)
    parts = [divmod(snippets * weight, total) for weight in weights]
    left_over = snippets - sum(whole for whole, _ in parts)
    rounded_up = set(sorted(range(len(parts)), key=lambda at: -parts[at][1])[:left_over])
    return tuple(
        query.changed(share=parts[at][0] + (at in rounded_up)) for at, query in enumerate(ranked)
    )
