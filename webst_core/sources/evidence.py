"""What a look-up found, set beside each name for a model to read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from webst_core.queries.names import Match
from webst_core.sources.pool import Pool, Snippet
from webst_core.text.parts import Evidence, Text, name_in
from webst_core.wording import counted, shortened

_MOST_HITS, _CHARACTERS = 3, 480  # an encoder reads little more


class Findings:
    def __init__(self, pool: Pool, use_filter: bool) -> None:
        found: dict[str, list[Snippet]] = defaultdict(list)
        for snippet in pool.snippets:
            if not snippet.left_out:
                found[snippet.query].append(snippet)
        choose = _about_the_name if use_filter else _top
        self.hits = {name: choose(hits)[:_MOST_HITS] for name, hits in found.items()}

    @property
    def count(self) -> int:
        return sum(map(len, self.hits.values()))

    def beside(self, texts: Iterable[str]) -> list[Text]:
        return [Text(text, evidence=self._about(name_in(text))) for text in texts]

    def _about(self, name: str) -> Evidence:
        hits = self.hits.get(name, [])
        said = " ".join(shortened(hit.text, _CHARACTERS // len(hits)) for hit in hits)
        return Evidence(said, hits[0].link if hits else "")


def _about_the_name(hits: list[Snippet]) -> list[Snippet]:
    """The best matches first. An article with the name for its title says all that is needed."""
    matching = sorted((hit for hit in _top(hits) if hit.match), key=lambda hit: -(hit.match or 0))
    return matching[:1] if matching and matching[0].match == Match.TITLED else matching


def _top(hits: list[Snippet]) -> list[Snippet]:
    """The sources take turns."""
    by_source: dict[str, list[Snippet]] = defaultdict(list)
    for hit in hits:
        by_source[hit.source].append(hit)
    return list(filter(None, chain.from_iterable(zip_longest(*by_source.values()))))


def found_phrase(names: Sequence[str], pool: Pool) -> str:
    if not names:
        return "Nothing was looked up: every text is too long for a name, or holds a struck word."
    hits = Findings(pool, use_filter=True).hits
    found = sum(bool(hits.get(name)) for name in names)
    rest = " The others are classified by the name alone." if found < len(names) else ""
    return f"Something was found about {found:,} of {counted(len(names), 'name')}.{rest}"
