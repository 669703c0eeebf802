"""What follows from a project's choices. Stored tables never change, so all of it is memoised."""

from functools import lru_cache
from pathlib import Path

from webst_core.corpus.corpus import Corpus, Document, corpus_from_table
from webst_core.corpus.extras import texts_of
from webst_core.corpus.splits import Split, make_split
from webst_core.corpus.statistics import ClassStatistics, class_statistics
from webst_core.corpus.table import Table
from webst_core.errors import InputError
from webst_core.pipeline import plan_queries
from webst_core.queries.plan import ClassEdits, Plan
from webst_core.settings import Settings
from webst_core.sources.registry import open_source
from webst_core.workspace.state import Data, StoredTable

_memoised = lru_cache(maxsize=8)


@_memoised
def table(folder: Path, table_id: str) -> Table:
    return Table.read(folder / f"{table_id}.json")


@_memoised
def _labelled(folder: Path, stored: StoredTable, language: str | None) -> Corpus:
    return corpus_from_table(table(folder, stored.id), stored.columns, language)


@_memoised
def corpus(folder: Path, data: Data) -> Corpus:
    if data.examples is None:
        raise InputError("Add a few labelled examples first.")
    own = data.unlabelled
    return _labelled(folder, data.examples, data.language).with_extras(
        dict(data.descriptions), texts_of(table(folder, own.id), own.columns.text) if own else ()
    )


@_memoised
def statistics(folder: Path, data: Data) -> dict[str, ClassStatistics]:
    return class_statistics(corpus(folder, data))


def test_documents(folder: Path, data: Data) -> tuple[Document, ...]:
    return (
        _labelled(folder, data.test, corpus(folder, data).language).documents if data.test else ()
    )


@_memoised
def split(folder: Path, data: Data, settings: Settings) -> Split:
    test = test_documents(folder, data)
    return make_split(corpus(folder, data), settings, test, hold_out=data.hold_out and not test)


@_memoised
def plan(
    folder: Path,
    data: Data,
    settings: Settings,
    source: str,
    edits: tuple[tuple[str, ClassEdits], ...],
) -> Plan:
    examples = split(folder, data, settings).examples
    return plan_queries(examples, settings, open_source(source, examples.language), dict(edits))
