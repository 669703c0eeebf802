"""All that an arm learned from, as one table."""

from collections.abc import Mapping

from webst_core.corpus.corpus import Corpus
from webst_core.learning.history import TAKEN, Fate
from webst_core.sources.pool import Pool, Snippet
from webst_core.tables.table import Table

_COLUMNS = ["text", "label", "origin", "source", "title", "link", "query", "iteration"]


def taken_snippets(pool: Pool, fates: Mapping[str, Fate]) -> list[tuple[Snippet, Fate]]:
    judged = ((snippet, fates.get(snippet.id)) for snippet in pool.usable)
    return [(snippet, fate) for snippet, fate in judged if fate and fate.outcome == TAKEN]


def enriched_corpus(examples: Corpus, pool: Pool, fates: Mapping[str, Fate]) -> Table:
    rows: list[list[object]] = [[*each, "example", *[None] * 5] for each in examples.documents]
    rows += [
        [
            s.text,
            fate.predicted,
            "snippet",
            s.source or pool.source,
            s.title,
            s.link,
            s.query,
            fate.iteration,
        ]
        for s, fate in taken_snippets(pool, fates)
    ]
    return Table(name="The enriched corpus", columns=_COLUMNS, rows=rows)
