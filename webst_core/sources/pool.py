"""The snippets of one fetch."""

from collections import defaultdict
from collections.abc import Collection

from webst_core.records import Record

FOUND_TWICE = "Found for more than one class"
EXCLUDED = "Excluded by you"
WRONG_LANGUAGE = "In another language"
BOILERPLATE = "Boilerplate"
NEAR_COPY = "Nearly copies another snippet"
COPIES_TEST_TEXT = "Copies a test document"


class Snippet(Record):
    id: str
    text: str
    title: str
    link: str
    web_label: str
    query: str
    source: str = ""
    left_out: str | None = None  # why training never sees it


class Pool(Record):
    source: str = ""
    snippets: tuple[Snippet, ...] = ()
    requests: int = 0
    cache_hits: int = 0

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

    def without(self, ids: Collection[str], reason: str) -> "Pool":
        if not (wanted := set(ids)):
            return self
        return self.changed(
            snippets=tuple(
                each.changed(left_out=reason) if each.id in wanted and not each.left_out else each
                for each in self.snippets
            )
        )
