"""All that an arm learned from, as one table."""

from collections.abc import Mapping

from webst_core.corpus.corpus import Corpus
from webst_core.learning.fates import Fate, FateKind
from webst_core.sources.pool import Pool, Snippet
from webst_core.tables.table import Table

_COLUMNS = ["text", "label", "origin", "source", "title", "link", "query", "iteration"]


def taken_snippets(pool: Pool, fates: Mapping[str, Fate]) -> list[tuple[Snippet, Fate]]:
    judged = ((snippet, fates.get(snippet.id)) for snippet in pool.usable)
    return [(snippet, fate) for snippet, fate in judged if fate and fate.kind == FateKind.TAKEN]


def enriched_corpus(examples: Corpus, pool: Pool, fates: Mapping[str, Fate]) -> Table:
    rows: list[list[object]] = [
        [text, label, "example", None, None, None, None, None] for text, label in examples.documents
    ]
    for snippet, fate in taken_snippets(pool, fates):
        origin = "model-written" if snippet.written else "snippet"
        found = [snippet.source or pool.source, snippet.title, snippet.link, snippet.query]
        rows.append([snippet.text, fate.predicted, origin, *found, fate.iteration])
    own, lesson = set(examples.unlabelled), pool.lesson
    for text, label in lesson.labels.items() if lesson else ():
        if lesson and text in own:
            rows.append([text, label, "model-labelled", lesson.teaching.teacher, *[None] * 4])
    return Table(name="The enriched corpus", columns=_COLUMNS, rows=rows)
