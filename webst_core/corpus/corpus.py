"""Labelled documents, and how a table becomes them."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from webst_core.errors import InputError
from webst_core.records import Record
from webst_core.tables.columns import Columns
from webst_core.tables.guessing.vocabulary import is_unnamed
from webst_core.tables.labels import common_spellings, label_key, labels_in, tidy_label
from webst_core.tables.limits import MAX_CLASSES
from webst_core.tables.reading import read_table
from webst_core.tables.table import Table
from webst_core.text.cells import cell_text
from webst_core.text.language import detect_language, mixes_languages
from webst_core.text.language_codes import check_language
from webst_core.text.reader import Reader
from webst_core.text.tokens import text_key


class Document(NamedTuple):
    text: str
    label: str


class Corpus(Record):
    documents: tuple[Document, ...]
    language: str = Field(pattern=r"^[a-z]{2,3}$")  # it becomes part of a path and an address
    descriptions: dict[str, str] = {}  # noqa: RUF012
    unlabelled: tuple[str, ...] = ()  # the user's own texts
    use_names: bool = True
    answered: tuple[str, ...] = ()  # the examples that were own texts until Webst asked about them
    text_columns: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def class_sizes(self) -> dict[str, int]:
        """A class that has only a description has size 0."""
        sizes = Counter(document.label for document in self.documents)
        return {label: sizes[label] for label in sorted(sizes.keys() | self.descriptions.keys())}

    @property
    def classes(self) -> list[str]:
        return list(self.class_sizes)

    @property
    def texts(self) -> list[str]:
        return [document.text for document in self.documents]

    @property
    def labels(self) -> list[str]:
        return [document.label for document in self.documents]

    @property
    def all_english(self) -> bool:
        return self.language == "en" and not mixes_languages(self.texts)

    @property
    def reader(self) -> Reader:
        return Reader.of(self.documents, self.unlabelled, self.language)

    def read_otherwise(self, among_first: int) -> dict[str, str]:
        """Each text that has a part set aside, with what is read of it."""
        reader, texts = self.reader, [*self.texts, *self.unlabelled][:among_first]
        return {text: read for text in texts if (read := reader.message(text)) != text}

    @property
    def class_numbers(self) -> list[int]:
        """Each document's position in `classes`."""
        numbers = {label: number for number, label in enumerate(self.classes)}
        return [numbers[label] for label in self.labels]

    def by_class(self) -> dict[str, list[Document]]:
        """Classes and documents in sorted order, so that the order of rows decides nothing."""
        groups: dict[str, list[Document]] = {label: [] for label in self.classes}
        for document in sorted(self.documents):
            groups[document.label].append(document)
        return groups

    def without_names(self) -> "Corpus":
        """Neither the classes' names nor their descriptions are read."""
        return self.changed(descriptions={}, use_names=False)

    def with_extras(self, descriptions: Mapping[str, str], unlabelled: Iterable[str]) -> "Corpus":
        spelling = {label_key(label): label for label in self.classes}
        described = {}
        for name, description in descriptions.items():
            if (label := tidy_label(name)) and description.strip():
                described[spelling.setdefault(label_key(label), label)] = tidy_text(description)
        own = (*self.unlabelled, *filter(None, map(tidy_text, unlabelled)))
        corpus = self.changed(descriptions=self.descriptions | described, unlabelled=own)
        if len(corpus.classes) > MAX_CLASSES:
            raise InputError(f"There can be at most {MAX_CLASSES:,} classes.")
        return corpus


def read_corpus(path: Path, columns: Columns, language: str | None = None) -> Corpus:
    return labelled_corpus(read_table(path), columns, language)


def corpus_from_table(table: Table, columns: Columns, language: str | None = None) -> Corpus:
    """It has no documents if no row has a label."""
    chosen = columns.resolve(table)
    table, columns = chosen.with_one_label_column(table)
    text_columns, label_column = columns.texts, columns.label
    labels: list[list[str]] = [[]] * len(table.rows)
    if label_column:
        position = table.columns.index(label_column)
        labels = labels_in([row[position] for row in table.rows])
    rows = [
        Document(tidy_text(text), each[0] if each else "")
        for text, each, cells in zip(table.texts(text_columns), labels, table.rows, strict=True)
        if text or any(map(cell_text, cells))
    ]
    if not any(row.text for row in rows):
        raise InputError(f"The text column of {table.name}, “{text_columns[0]}”, is empty.")
    documents = [row for row in rows if row.text and row.label]
    spellings = common_spellings(document.label for document in documents)
    if len(set(spellings.values())) > MAX_CLASSES:
        raise InputError(
            f"Column “{label_column}” has more than {MAX_CLASSES:,} different labels. "
            "Is it the right column?"
        )
    documents = [Document(text, spellings[label]) for text, label in documents]
    return Corpus(
        documents=tuple(documents),
        language=check_language(language)
        if language
        else detect_language(d.text for d in documents or rows),
        text_columns=text_columns,
        unlabelled=tuple(row.text for row in rows if row.text and not row.label),
        notes=(
            *table.notes,
            *_spill_notes(table, columns),
            *_notes(rows, documents, spellings, sum(len(each) > 1 for each in labels)),
        ),
    )


def labelled_corpus(table: Table, columns: Columns, language: str | None = None) -> Corpus:
    corpus = corpus_from_table(table, columns, language)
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


def tidy_text(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def _spill_notes(table: Table, columns: Columns) -> list[str]:
    """A bare separator in a text pushes the rest of it into a column that has no name."""
    last = columns.texts[-1]
    beside = table.columns[table.columns.index(last) + 1 :][:1]
    if not beside or not is_unnamed(beside[0]) or is_unnamed(last) or beside[0] == columns.label:
        return []
    count = sum(map(bool, table.column(beside[0])))
    return [f"{count:,} row(s) go on in “{beside[0]}”, which was not read."] if count else []


def _notes(
    rows: Sequence[Document], documents: Sequence[Document], spellings: dict[str, str], several: int
) -> list[str]:
    labels_of: dict[str, set[str]] = defaultdict(set)
    for text, label in documents:
        labels_of[text_key(text)].add(label)
    counts = {
        "row(s) without a text were left out.": sum(not row.text for row in rows),
        "row(s) without a label count as your own texts.": sum(
            bool(t) and not label for t, label in rows
        ),
        "row(s) have several labels, and were kept under the first.": several,
        "row(s) repeat an earlier text and label, and were kept.": len(documents)
        - sum(map(len, labels_of.values())),
        "text(s) appear under more than one label, and were kept under each.": sum(
            len(labels) > 1 for labels in labels_of.values()
        ),
    }
    merged = [f"“{old}” was read as “{new}”." for old, new in spellings.items() if old != new]
    return [f"{count:,} {note}" for note, count in counts.items() if count] + merged
