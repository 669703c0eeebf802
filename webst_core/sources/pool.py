"""The snippets of one fetch."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from webst_core.queries.names import Match
from webst_core.queries.plan import Query
from webst_core.records import Code, Record
from webst_core.sources.chat.usage import Lesson, Usage
from webst_core.wording import counted, quoted

_NAMED_CLASSES = 8


class LeftOut(Code):
    """Why training never sees a snippet."""

    FOUND_TWICE = "found_twice", "Found for more than one class"
    EXCLUDED = "excluded", "Excluded by you"
    WRONG_LANGUAGE = "wrong_language", "In another language"
    BOILERPLATE = "boilerplate", "Boilerplate"
    NEAR_COPY = "near_copy", "Nearly copies another snippet"
    COPIES_TEST_TEXT = "copies_test_text", "Copies a test document"


class Snippet(Record):
    id: str
    text: str
    title: str
    link: str
    web_label: str
    query: str
    source: str = ""
    written: bool = False  # by a language model
    left_out: LeftOut | None = None
    match: Match | None = None  # of a look-up, whose query is a name and which has no web label


class Shortfall(Record):
    """What a fetch that was cut short, or that lost a source, did not get."""

    queries: int
    answered: int  # by every source
    without: tuple[str, ...]  # the classes that have no snippet for it
    short: tuple[str, ...]  # and those that have some
    problems: tuple[str, ...] = ()

    @property
    def phrase(self) -> str:
        gaps = []
        if self.without:
            gaps.append(f"no snippets for {quoted(self.without, _NAMED_CLASSES)}")
        if self.short:
            gaps.append(f"only some of the snippets for {quoted(self.short, _NAMED_CLASSES)}")
        counts = (
            f"{self.answered:,} of {counted(self.queries, 'query', 'queries')} answered in full"
        )
        if not gaps:  # a look-up, which knows no classes
            return " ".join([f"There were {counts}.", *self.problems])
        return " ".join([f"With {counts}, there are {', and '.join(gaps)}.", *self.problems])


class Pool(Record):
    source: str = ""
    snippets: tuple[Snippet, ...] = ()
    requests: int = 0
    cache_hits: int = 0
    shortfall: Shortfall | None = None
    unasked: tuple[str, ...] = ()  # the classes that had no query
    shown: tuple[str, ...] = ()  # the examples that a writer, or its queries, have seen
    writing: Usage | None = None
    lesson: Lesson | None = None  # what a teacher gave, once a run has asked it

    @property
    def usable(self) -> list[Snippet]:
        """Sorted by content, which is how ties between snippets are broken."""
        kept = (snippet for snippet in self.snippets if snippet.left_out is None)
        return sorted(kept, key=lambda snippet: snippet.text)

    def search(self, words: str, web_label: str | None = None) -> list[Snippet]:
        wanted = words.casefold().split()
        return [
            snippet
            for snippet in self.snippets
            if web_label in (None, snippet.web_label)
            and all(word in snippet.text.casefold() for word in wanted)
        ]

    def successive(self, pools: int) -> dict[str, int]:
        """Each query's results, in their order, cut into equal runs: the pool of each, from 1."""
        results: dict[tuple[str, str], list[str]] = defaultdict(list)
        for snippet in self.snippets:
            results[snippet.web_label, snippet.query].append(snippet.id)
        return {
            key: 1 + rank * pools // len(keys)
            for keys in results.values()
            for rank, key in enumerate(keys)
        }

    def with_shortfall(
        self,
        queries: Mapping[str, Sequence[Query]],
        answered: Collection[tuple[str, tuple[str, ...]]],
        problems: Sequence[str] = (),
    ) -> Pool:
        """`answered` holds the class and the words of each query that was answered in full."""
        planned = [(label, query.words) for label, ranked in queries.items() for query in ranked]
        missed = [label for label, words in planned if (label, words) not in answered]
        if not missed:
            return self
        served = {snippet.web_label for snippet in self.snippets}
        shortfall = Shortfall(
            queries=len(planned),
            answered=len(planned) - len(missed),
            without=sorted(set(missed) - served),
            short=sorted(set(missed) & served),
            problems=problems,
        )
        return self.changed(shortfall=shortfall)

    def without(self, ids: Collection[str], reason: LeftOut) -> Pool:
        if not (wanted := set(ids)):
            return self
        return self.changed(
            snippets=tuple(
                each.changed(left_out=reason) if each.id in wanted and not each.left_out else each
                for each in self.snippets
            )
        )
