"""How a table becomes a corpus."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from webst_core.corpus.corpus import Corpus, Document, tidy_text
from webst_core.errors import InputError
from webst_core.label_sets import joined
from webst_core.model.task import task_of
from webst_core.tables.columns import Columns
from webst_core.tables.guessing.roles import verdicts_in
from webst_core.tables.guessing.vocabulary import is_unnamed
from webst_core.tables.labels import common_spellings, is_missing, labels_in, says_no_label
from webst_core.tables.limits import MAX_CLASSES
from webst_core.tables.reading import read_table
from webst_core.tables.table import Table
from webst_core.text.cells import cell_text
from webst_core.text.language import evident_language
from webst_core.text.language_codes import check_language
from webst_core.text.tokens import text_key
from webst_core.wording import agreeing

_SLIPS = 0.03  # of the labelled rows. If no more have several labels, the task has one a text.
_MOST_WITH_NO_LABEL = 0.2  # if more have an empty list, they have not been labelled yet
_NO_LANGUAGE = "The texts say too little to tell their language, so they are read as English."


class _Row(NamedTuple):
    text: str
    labels: list[str]
    says_no_label: bool
    is_marked_missing: bool
    lacks_a_text: bool  # and is not blank throughout


def read_corpus(path: Path, columns: Columns, language: str | None = None) -> Corpus:
    return labelled_corpus(read_table(path), columns, language)


class ReadRows(NamedTuple):
    """A text and its labels for each row of a table. An empty list says that no class applies."""

    texts: list[str]
    labels: list[list[str] | None]
    multi_label: bool
    notes: tuple[str, ...]


def corpus_from_table(
    table: Table, columns: Columns, language: str | None = None, multi_label: bool | None = None
) -> Corpus:
    """It has no documents if no row has a label. Whatever is `None` is detected."""
    columns = columns.resolve(table).settled
    read, documents, unlabelled = read_rows(table, columns, multi_label), [], []
    for text, labels in zip(read.texts, read.labels, strict=True):
        if text and labels is None:
            unlabelled.append(text)
        elif text and labels is not None:
            documents.append(Document(text, joined(labels)))
    own = agreeing(len(unlabelled), "row|rows without a label counts|count among your own texts.")
    language, guessed = language_of([each.text for each in documents] or unlabelled, language)
    return Corpus(
        documents=tuple(documents),
        language=language,
        text_columns=columns.texts,
        unlabelled=tuple(unlabelled),
        multi_label=read.multi_label,
        notes=(*read.notes, *([own] if unlabelled else []), *guessed),
    )


def language_of(texts: Sequence[str], given: str | None) -> tuple[str, list[str]]:
    """With a note if they do not show it."""
    language = given or evident_language(texts)
    return check_language(language or "en"), [] if language else [_NO_LANGUAGE]


def read_rows(table: Table, columns: Columns, multi_label: bool | None) -> ReadRows:
    table, columns = columns.resolve(table).with_one_label_column(table)
    rejected = _rejected_rows(table) if columns.label else set()
    every_row = _rows_of(table, columns, bool(multi_label), rejected)
    rows = [row for row in every_row if row.text]
    if not rows:
        raise InputError(f"The text column of {table.name}, “{columns.texts[0]}”, is empty.")
    several = sum(len(row.labels) > 1 for row in rows)
    if multi_label is None:
        multi_label = several > _SLIPS * sum(bool(row.labels) for row in rows)
    most, class_name = None if multi_label else 1, task_of(multi_label).class_name
    spellings = common_spellings(label for row in rows for label in row.labels[:most])
    if len(set(spellings.values())) > MAX_CLASSES:
        raise InputError(
            f"Column “{columns.label}” has more than {MAX_CLASSES:,} different labels. "
            "Is it the right column?"
        )
    with_none = sum(row.says_no_label for row in rows)
    none_counts = multi_label and with_none <= _MOST_WITH_NO_LABEL * len(rows)
    labels: list[list[str] | None] = []
    for row in every_row:
        names = [class_name(spellings.get(each, each)) for each in row.labels[:most]]
        labels.append(names if names or (row.says_no_label and none_counts) else None)
    texts = [row.text for row in every_row]
    counts = {
        "row|rows without a text was|were left out.": sum(row.lacks_a_text for row in every_row),
        "row|rows with several labels kept only the first.": 0 if multi_label else several,
        "row|rows has|have several labels, so a text may be given several.": several * multi_label,
        "row|rows has|have an empty list, so no class applies there.": with_none * none_counts,
        "row|rows has|have a mark such as #N/A or NULL, which means no label.": sum(
            row.is_marked_missing for row in rows
        ),
        "label|labels was|were rejected or skipped by the annotator, and not used.": len(rejected),
        "row|rows has|have the class “-1”, which may be scikit-learn's mark for no label. "
        "If so, empty those cells.": sum(row.labels[:most] == ["-1"] for row in rows),
        **_repeats(texts, labels),
    }
    notes = (
        *table.notes,
        *_spill_notes(table, columns),
        *(agreeing(count, note) for note, count in counts.items() if count),
        *(f"“{old}” was read as “{new}”." for old, new in spellings.items() if old != new),
    )
    return ReadRows(texts, labels, multi_label, notes)


def labelled_corpus(
    table: Table, columns: Columns, language: str | None = None, multi_label: bool | None = None
) -> Corpus:
    corpus = corpus_from_table(table, columns, language, multi_label)
    if corpus.documents:
        return corpus
    if label := columns.resolve(table).label:
        text = corpus.text_columns[0]
        raise InputError(
            f"No row of {table.name} has both a text (“{text}”) and a label (“{label}”)."
        )
    raise InputError(
        f"{table.name} has texts, but no column of labels was found in it. Label a few texts of "
        "each class, or say which column holds the labels."
    )


def _rejected_rows(table: Table) -> set[int]:
    verdicts = verdicts_in(table)
    return {at for at, verdict in enumerate(verdicts) if verdict != "accept"}


def _rows_of(table: Table, columns: Columns, several: bool, rejected: set[int]) -> list[_Row]:
    cells: list[object] = [None] * len(table.rows)
    if columns.label:
        position = table.columns.index(columns.label)
        cells = [None if at in rejected else row[position] for at, row in enumerate(table.rows)]
    found = zip(
        table.texts(columns.texts), labels_in(cells, several), cells, table.rows, strict=True
    )
    return [
        _Row(
            tidy_text(text),
            labels,
            not labels and says_no_label(cell),
            is_missing(cell),
            not text.strip() and any(map(cell_text, row)),
        )
        for text, labels, cell, row in found
    ]


def _spill_notes(table: Table, columns: Columns) -> list[str]:
    """A bare separator in a text pushes the rest of it into a column that has no name."""
    last = columns.texts[-1]
    beside = table.columns[table.columns.index(last) + 1 :][:1]
    if not beside or not is_unnamed(beside[0]) or is_unnamed(last) or beside[0] == columns.label:
        return []
    count = sum(map(bool, table.column(beside[0])))
    going_on = agreeing(count, "row|rows goes|go on")
    return [f"{going_on} in “{beside[0]}”, which was not read."] if count else []


def _repeats(texts: Sequence[str], labels: Sequence[list[str] | None]) -> dict[str, int]:
    labels_of: dict[str, list[str]] = defaultdict(list)
    for text, names in zip(texts, labels, strict=True):
        if text and names is not None:
            labels_of[text_key(text)].append(joined(names))
    repeated = sum(len(given) - len(set(given)) for given in labels_of.values())
    conflicting = sum(len(set(given)) > 1 for given in labels_of.values())
    return {
        "row|rows repeats|repeat an earlier text and label, and was|were kept.": repeated,
        "text|texts was|were kept under more than one label.": conflicting,
    }
