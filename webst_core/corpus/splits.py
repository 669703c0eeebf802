"""Which documents train and which test."""

import random
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.leaks import Leaks, copies_of
from webst_core.errors import InputError
from webst_core.records import Record
from webst_core.tables.labels import label_key
from webst_core.text.arrays import Integers
from webst_core.wording import quoted

HOLD_OUT_SHARE = 0.3
MIN_EXAMPLES_TO_HOLD_OUT = 8
MAX_OWN_TEXTS = 3000  # each has to be embedded, and together they weigh a fixed amount


class Split(Record):
    """The examples and own texts are sorted, and share no text with the test documents."""

    examples: Corpus
    test: tuple[Document, ...]
    notes: tuple[str, ...]
    leaks: Leaks = Leaks()

    @property
    def all_notes(self) -> list[str]:
        return [*self.notes, *self.leaks.notes()]


class Sampling(NamedTuple):
    seed: int
    hold_out: bool
    undersample: bool
    most_examples: int | None
    everything_else: str | None = None  # the class of test documents with any other label


def can_hold_out(corpus: Corpus) -> bool:
    return min(filter(None, corpus.class_sizes.values())) >= MIN_EXAMPLES_TO_HOLD_OUT


def split_corpus(corpus: Corpus, test: Sequence[Document], sampling: Sampling) -> Split:
    bare = [label for label, size in corpus.class_sizes.items() if not size]
    notes = [f"“{label}” has a description and no example." for label in bare]
    groups = {label: documents for label, documents in corpus.by_class().items() if documents}
    if len(corpus.classes) < 2:
        raise InputError(
            f"All the examples are labelled “{corpus.classes[0]}”. Add at least one more class."
        )
    chance = random.Random(sampling.seed)
    if sampling.hold_out and can_hold_out(corpus):
        held: list[Document] = []
        for label, documents in groups.items():
            chance.shuffle(documents)
            count = round(len(documents) * HOLD_OUT_SHARE)
            held += documents[:count]
            groups[label] = documents[count:]
        test = sorted(held)
    elif sampling.hold_out:
        notes.append(
            f"Holding out a test set takes {MIN_EXAMPLES_TO_HOLD_OUT} examples in every class, "
            "so all the examples train and accuracy is unknown."
        )
    if sampling.undersample:
        size = min(map(len, groups.values()))
        groups = {label: chance.sample(documents, size) for label, documents in groups.items()}
    if sampling.most_examples and sum(map(len, groups.values())) > sampling.most_examples:
        most = sampling.most_examples // len(groups)
        notes.append(f"A random {most:,} texts of each class, at most, are used.")
        groups = {k: chance.sample(rows, min(most, len(rows))) for k, rows in groups.items()}
    examples = corpus.changed(documents=sorted(chain(*groups.values())), notes=())
    known, test_notes = spelled_like(examples.classes, test, sampling.everything_else)
    copies = copies_of(examples.texts, [document.text for document in known])
    scorable = [document for at, document in enumerate(known) if at not in copies]
    own, leaked = own_texts(corpus, scorable, sampling.seed)
    if len(own) + leaked < (count := len(set(corpus.unlabelled))):
        notes.append(f"A random {MAX_OWN_TEXTS:,} of your {count:,} own texts are used.")
    leaks = Leaks(examples=len(copies), own_texts=leaked)
    return Split(
        examples=examples.changed(unlabelled=own),
        test=tuple(scorable),
        notes=(*notes, *test_notes),
        leaks=leaks,
    )


def own_texts(corpus: Corpus, test: Sequence[Document], seed: int) -> tuple[list[str], int]:
    """Those that may be used, and how many more copied a test document."""
    own = sorted(set(corpus.unlabelled))
    if len(own) > MAX_OWN_TEXTS:
        own = sorted(random.Random(seed).sample(own, MAX_OWN_TEXTS))
    leaked = copies_of((document.text for document in test), own)
    return [text for at, text in enumerate(own) if at not in leaked], len(leaked)


def with_answers(split: Split, answers: Sequence[Document]) -> Split:
    """Labels given to own texts train, but come too late to be held out or to shape a query."""
    leaked = copies_of((document.text for document in split.test), [text for text, _ in answers])
    given = {text: label for at, (text, label) in enumerate(answers) if label and at not in leaked}
    if not given:
        return split
    examples = split.examples
    return split.changed(
        examples=examples.changed(
            documents=sorted([*examples.documents, *map(Document._make, given.items())]),
            unlabelled=[text for text in examples.unlabelled if text not in given],
            answered=sorted(given),
        )
    )


def truth_of(test: Sequence[Document], classes: Sequence[str]) -> Integers:
    """Each document's class by its number. The number after the last is for any other label."""
    numbers = {label: number for number, label in enumerate(classes)}
    return np.array([numbers.get(document.label, len(classes)) for document in test], np.intp)


def spelled_like(
    classes: Sequence[str], test: Sequence[Document], everything_else: str | None
) -> tuple[list[Document], list[str]]:
    """The documents with their labels as the classes have them, and a note on any others."""
    spelling = {label_key(label): label for label in classes}
    unknown = [label for _, label in test if label_key(label) not in spelling]
    if test and len(unknown) == len(test):
        raise InputError(
            f"The test file's labels (such as “{min(unknown)}”) match none of the classes "
            f"(such as “{classes[0]}”). Check its label column."
        )
    notes = []
    if unknown:
        notes.append(
            f"{len(unknown):,} test document(s) have a label that is no class: "
            f"{quoted(sorted(set(unknown)))}. "
            f"The right answer for those is “{everything_else or 'unsure'}”."
        )
    return [
        Document(text, spelling.get(label_key(label), everything_else or label))
        for text, label in test
    ], notes
