"""What follows from a project's choices. Stored tables never change, so all of it is memoised.

Callers pass the settings only up to the stage that matters, so that other changes reuse the work.
"""

from collections.abc import Sequence
from pathlib import Path

from webst_core.corpus.corpus import Corpus, Document, tidy_text
from webst_core.corpus.from_table import corpus_from_table
from webst_core.corpus.splits import Split, own_texts, with_answers
from webst_core.corpus.statistics import ClassStatistics, class_statistics
from webst_core.errors import InputError
from webst_core.label_sets import parted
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
def _read(
    folder: Path, stored: StoredTable, language: str | None, multi_label: bool | None
) -> Corpus:
    return corpus_from_table(
        remembered_table(folder, stored.id), stored.columns, language, multi_label
    )


@memoised
def corpus(folder: Path, data: Data) -> Corpus:
    if data.examples is None:
        raise InputError("Add some texts first.")
    own = []
    if data.unlabelled:
        table = remembered_table(folder, data.unlabelled.id)
        own = texts_of(table, data.unlabelled.columns.texts)
    read = _read(folder, data.examples, data.language, data.multi_label)
    return read.renamed(dict(data.renamed)).with_extras(dict(data.descriptions), own)


@heavy
def statistics(folder: Path, data: Data) -> dict[str, ClassStatistics]:
    return class_statistics(corpus(folder, data))


@heavy
def read_otherwise(folder: Path, data: Data) -> dict[str, str]:
    return corpus(folder, data).read_otherwise(_SHOWN_AS_READ)


@memoised
def test_documents(folder: Path, data: Data) -> tuple[Document, ...]:
    """One whose class was deleted keeps that label, and so should now get none."""
    if data.test is None:
        return ()
    examples = corpus(folder, data)
    read = _read(folder, data.test, examples.language, examples.multi_label)
    if not read.documents:
        raise InputError("No row of the test file has both a text and a label. Check its columns.")
    names = {old: new for old, new in data.renamed if new or examples.multi_label}
    return read.renamed(names).documents


@memoised
def file_labels(folder: Path, data: Data) -> dict[str, str]:
    """Every text of the project, with the label that its file gives it, if any."""
    read = corpus(folder, data)
    labels = dict(read.documents)
    for text, label in (*((text, "") for text in read.unlabelled), *test_documents(folder, data)):
        labels[text] = labels.get(text) or label
    return labels


@heavy
def unanswered_split(folder: Path, data: Data, settings: Settings) -> Split:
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
def answers(folder: Path, data: Data) -> dict[str, Answer]:
    """By their rows' texts, under today's columns. One is idle if its row's label has changed."""
    if not data.answers:
        return {}
    plain = data.without_answers
    texts, labels = row_texts(folder, plain), file_labels(folder, plain)
    multi_label, found = corpus(folder, plain).multi_label, dict[str, Answer]()
    for answer in data.answers:
        text = texts.get(answer.row, answer.text)
        if answer.is_a_set and not multi_label:  # it was given while a text could have several
            answer = answer._replace(label=next(iter(parted(answer.label)), ""))
        if labels.get(text) == answer.replaces and (answer.label or text not in found):
            found[text] = answer
    return found


@memoised
def split(folder: Path, data: Data, settings: Settings) -> Split:
    unanswered = unanswered_split(folder, data.without_answers, settings)
    given = answers(folder, data).items()
    return with_answers(unanswered, [Document(text, each.label) for text, each in given])


@heavy
def all_english(folder: Path, data: Data, settings: Settings) -> bool:
    return needs_only_english(unanswered_split(folder, data, settings).examples, settings)


@heavy
def askable(folder: Path, data: Data, settings: Settings) -> tuple[str, ...]:
    own, _ = own_texts(
        corpus(folder, data), unanswered_split(folder, data, settings).test, settings[SEED]
    )
    return tuple(own)


@memoised
def _planner(folder: Path, data: Data, settings: Settings, budget: Budget) -> Planner:
    examples = unanswered_split(folder, data, settings.up_to(Stage.SPLIT)).examples
    return recipe_for(settings).planner_for(examples, budget, settings)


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
    classes = unanswered_split(folder, data, settings.up_to(Stage.SPLIT)).examples.classes
    planner = _planner(folder, data, settings, budget)
    return plan_with(planner, classes, snippets, dict(edits), frozenset(struck), held_back)


@heavy
def look_up_plan(folder: Path, data: Data, settings: Settings, struck: tuple[str, ...]) -> Plan:
    return plan_look_up(unanswered_split(folder, data, settings), struck)


@heavy
def people(folder: Path, data: Data, settings: Settings) -> frozenset[str]:
    return people_named(unanswered_split(folder, data, settings).examples)
