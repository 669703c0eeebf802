"""Labelled documents, with all else that is known of their classes."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from operator import not_
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from webst_core.errors import InputError
from webst_core.model.task import Task, task_of
from webst_core.records import Record
from webst_core.tables.labels import label_key, tidy_label
from webst_core.tables.limits import MAX_CLASSES
from webst_core.text.arrays import Floats
from webst_core.text.language import mixes_languages
from webst_core.text.reader import Reader


class Document(NamedTuple):
    text: str
    label: str  # or several, as `label_sets` joins them


class Corpus(Record):
    documents: tuple[Document, ...]
    language: str = Field(pattern=r"^[a-z]{2,3}$")  # it becomes part of a path and an address
    descriptions: dict[str, str] = {}  # noqa: RUF012
    unlabelled: tuple[str, ...] = ()  # the user's own texts
    use_names: bool = True
    answered: tuple[str, ...] = ()  # the examples that were own texts until Webst asked about them
    text_columns: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # Left out when false, since stored experiments know their trials by the corpus's fingerprint.
    multi_label: bool = Field(False, exclude_if=not_)

    def changed(self, **values: Any) -> Self:
        """Only what changes is validated, since there may be a great many documents."""
        checked = self.checked(**{"documents": (), "language": self.language} | values)
        return self.model_copy(update={name: getattr(checked, name) for name in values})

    @property
    def task(self) -> Task:
        return task_of(self.multi_label)

    @property
    def class_sizes(self) -> dict[str, int]:
        """A class that has only a name, or a description, has size 0."""
        sizes = Counter[str]()
        for label, count in Counter(self.labels).items():
            sizes.update(dict.fromkeys(self.task.classes_in(label), count))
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
        return self.language == "en" and not mixes_languages(self.texts or self.unlabelled)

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

    def members(self, labels: Sequence[str]) -> Floats:
        """Labels × classes: 1 where the label holds the class."""
        numbers = {label: number for number, label in enumerate(self.classes)}
        members = np.zeros((len(labels), len(numbers)))
        for row, label in enumerate(labels):
            members[row, [numbers[each] for each in self.task.classes_in(label)]] = 1
        return members

    def by_class(self) -> dict[str, list[Document]]:
        """Classes and documents in sorted order, so that the order of rows decides nothing."""
        groups: dict[str, list[Document]] = {label: [] for label in self.classes}
        for document in sorted(self.documents):
            for label in self.task.classes_in(document.label):
                groups[label].append(document)
        return groups

    def strata(self) -> dict[str, list[Document]]:
        """The groups within which documents are sampled, each in sorted order."""
        groups: dict[str, list[Document]] = defaultdict(list)
        for document in sorted(self.documents):
            groups[self.task.stratum(document.label)].append(document)
        return dict(sorted(groups.items()))

    def one_row_a_label(self) -> Corpus:
        """For whatever knows only one class a text. A text is repeated for each of its labels."""
        classes_in = self.task.classes_in
        rows = [
            Document(text, each) for text, label in self.documents for each in classes_in(label)
        ]
        return self.changed(documents=rows, multi_label=False)

    def clearest_of_each_class(self) -> Corpus:
        """For queries: each class with those of its examples that have the fewest other labels."""
        rows = []
        for label, documents in self.by_class().items():
            counts = [len(self.task.classes_in(each.label)) for each in documents]
            fewest = min(counts, default=0)
            clearest = compress(documents, (count == fewest for count in counts))
            rows += [Document(each.text, label) for each in clearest]
        return self.changed(documents=rows, multi_label=False)

    def without_names(self) -> Corpus:
        """Neither the classes' names nor their descriptions are read."""
        return self.changed(descriptions={}, use_names=False)

    def with_extras(self, descriptions: Mapping[str, str], unlabelled: Iterable[str]) -> Corpus:
        """A class that has no example is kept even if its description is empty."""
        spelling = {label_key(label): label for label in self.classes}
        described = {}
        for name, description in descriptions.items():
            label = self.task.class_name(tidy_label(name))
            if label and (description.strip() or label_key(label) not in spelling):
                described[spelling.setdefault(label_key(label), label)] = tidy_text(description)
        own = (*self.unlabelled, *filter(None, map(tidy_text, unlabelled)))
        corpus = self.changed(descriptions=self.descriptions | described, unlabelled=own)
        if len(corpus.classes) > MAX_CLASSES:
            raise InputError(f"There can be at most {MAX_CLASSES:,} classes.")
        return corpus


def tidy_text(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()
