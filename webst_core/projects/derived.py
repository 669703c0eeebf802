"""What follows from a project's choices. Stored tables never change, so all of it is memoised.

Callers pass the settings only up to the stage that matters, so that other changes reuse the work.
"""

from collections.abc import Sequence
from pathlib import Path

from webst_core.corpus.corpus import Corpus, Document, labelled_corpus, tidy_text
from webst_core.corpus.splits import Split, own_texts, with_answers
from webst_core.corpus.statistics import ClassStatistics, class_statistics
from webst_core.errors import InputError
from webst_core.pipeline.planning import plan_look_up, plan_with
from webst_core.pipeline.splitting import make_split
from webst_core.projects.remembering import heavy, memoised, remembered_table
from webst_core.queries.people import people_named
from webst_core.queries.plan import Budget, ClassEdits, Plan, Planner
from webst_core.recipes.common_options import SEED
from webst_core.recipes.option import Stage
from webst_core.recipes.settings import Settings, needs_only_english, recipe_for
from webst_core.records import fingerprint
from webst_core.store.state import Answer, Data, StoredTable
from webst_core.tables.columns import texts_of

_SHOWN_AS_READ = 500


@heavy
def _labelled(folder: Path, stored: StoredTable, language: str | None) -> Corpus:
    return labelled_corpus(remembered_table(folder, stored.id), stored.columns, language)


@memoised
def corpus(folder: Path, data: Data) -> Corpus:
    if data.examples is None:
        raise InputError("Add a few labelled examples first.")
    own = []
    if data.unlabelled:
        table = remembered_table(folder, data.unlabelled.id)
        own = texts_of(table, data.unlabelled.columns.texts)
    labelled = _labelled(folder, data.examples, data.language)
    return labelled.with_extras(dict(data.descriptions), own)


@heavy
def statistics(folder: Path, data: Data) -> dict[str, ClassStatistics]:
    return class_statistics(corpus(folder, data))


@heavy
def read_otherwise(folder: Path, data: Data) -> dict[str, str]:
    return corpus(folder, data).read_otherwise(_SHOWN_AS_READ)


def test_documents(folder: Path, data: Data) -> tuple[Document, ...]:
    if data.test is None:
        return ()
    return _labelled(folder, data.test, corpus(folder, data).language).documents


@heavy
def _unanswered_split(folder: Path, data: Data, settings: Settings) -> Split:
    test = test_documents(folder, data)
    return make_split(corpus(folder, data), settings, test, hold_out=data.hold_out and not test)


@heavy
def row_texts(folder: Path, data: Data) -> dict[str, str]:
    """Each row of the examples and own texts, by its fingerprint, to what it reads now."""
    texts = {}
    for stored in filter(None, (data.examples, data.unlabelled)):
        rows = remembered_table(folder, stored.id)
        for row, text in zip(rows.rows, rows.texts(stored.columns.texts), strict=True):
            texts[fingerprint(row)] = tidy_text(text)
    return texts


def with_rows(folder: Path, data: Data, answers: Sequence[Answer]) -> list[Answer]:
    """A label belongs to the first row that holds its text."""
    if not answers:
        return []
    texts = row_texts(folder, data.without_answers)
    first_row = {text: row for row, text in reversed(texts.items())}
    return [
        each if each.row in texts else each._replace(row=first_row.get(each.text, each.row))
        for each in answers
    ]


@memoised
def answers(folder: Path, data: Data) -> tuple[Document, ...]:
    """Those whose rows are own texts, as the rows read under today's columns."""
    if not data.answers:
        return ()
    plain = data.without_answers
    texts, own = row_texts(folder, plain), set(corpus(folder, plain).unlabelled)
    labels: dict[str, str] = {}
    for answer in data.answers:
        if (text := texts.get(answer.row, answer.text)) in own:
            labels[text] = answer.label or labels.get(text, "")
    return tuple(map(Document._make, labels.items()))


@memoised
def split(folder: Path, data: Data, settings: Settings) -> Split:
    unanswered = _unanswered_split(folder, data.without_answers, settings)
    return with_answers(unanswered, answers(folder, data))


@heavy
def all_english(folder: Path, data: Data, settings: Settings) -> bool:
    return needs_only_english(split(folder, data, settings).examples, settings)


@heavy
def askable(folder: Path, data: Data, settings: Settings) -> tuple[str, ...]:
    own, _ = own_texts(corpus(folder, data), split(folder, data, settings).test, settings[SEED])
    return tuple(own)


@memoised
def _planner(folder: Path, data: Data, settings: Settings, budget: Budget) -> Planner:
    examples = _unanswered_split(folder, data, settings.up_to(Stage.SPLIT)).examples
    return recipe_for(settings).planner(examples, budget, settings)


@heavy
def plan(
    folder: Path,
    data: Data,
    settings: Settings,
    budget: Budget,
    snippets: int,
    edits: tuple[tuple[str, ClassEdits], ...],
    struck: tuple[str, ...],
    held_back: frozenset[str],
) -> Plan:
    classes = _unanswered_split(folder, data, settings.up_to(Stage.SPLIT)).examples.classes
    planner = _planner(folder, data, settings, budget)
    return plan_with(planner, classes, snippets, dict(edits), frozenset(struck), held_back)


@heavy
def look_up_plan(folder: Path, data: Data, settings: Settings, struck: tuple[str, ...]) -> Plan:
    return plan_look_up(_unanswered_split(folder, data, settings), struck)


@heavy
def people(folder: Path, data: Data, settings: Settings) -> frozenset[str]:
    return people_named(_unanswered_split(folder, data, settings).examples)
