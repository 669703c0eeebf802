"""The snippets of one fetch."""

from collections.abc import Collection

from webst_core.records import Record

FOUND_TWICE = "Found for more than one class"
EXCLUDED = "Excluded by you"
COPIES_TEST_TEXT = "Copies a test document"


class Snippet(Record):
    id: str
    text: str
    title: str
    link: str
    web_label: str
    query: str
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

    def without(self, ids: Collection[str], reason: str) -> "Pool":
        wanted = set(ids)
        return self.changed(
            snippets=tuple(
                each.changed(left_out=reason) if each.id in wanted and not each.left_out else each
                for each in self.snippets
            )
        )
