"""Which documents train and which test."""

import random
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.leaks import Leaks, copies_of
from webst_core.errors import InputError
from webst_core.label_sets import joined
from webst_core.model.task import Task
from webst_core.records import Record
from webst_core.tables.labels import label_key
from webst_core.wording import agreeing, quoted

HOLD_OUT_SHARE = 0.3
MIN_EXAMPLES_TO_HOLD_OUT, _FEWEST_MULTI_LABEL = 8, 60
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
    if corpus.task.several:
        return len(corpus.documents) >= _FEWEST_MULTI_LABEL
    return min(filter(None, corpus.class_sizes.values()), default=0) >= MIN_EXAMPLES_TO_HOLD_OUT


def draw_held_out[Item](
    undrawn: Sequence[Item], chance: random.Random, held: int = 0, kept: int = 0
) -> tuple[list[Item], list[Item]]:
    """Those to hold out of one stratum, and the rest. `held` and `kept` were drawn before."""
    shuffled = list(undrawn)
    chance.shuffle(shuffled)
    count = max(0, round((len(undrawn) + held + kept) * HOLD_OUT_SHARE) - held)
    return shuffled[:count], shuffled[count:]


def _check_classes(corpus: Corpus) -> None:
    if not corpus.documents and len(corpus.classes) < 2:
        raise InputError("Name at least two classes, or label a few texts of each.")
    if len(corpus.classes) < 2:
        raise InputError(
            f"All the examples are labelled “{corpus.labels[0]}”. Add at least one more class."
        )
    if not (corpus.documents or corpus.unlabelled):
        raise InputError("With no labels, Webst needs some texts to learn from.")


def split_corpus(corpus: Corpus, test: Sequence[Document], sampling: Sampling) -> Split:
    _check_classes(corpus)
    bare = [label for label, size in corpus.class_sizes.items() if not size]
    notes = [f"There is no example of {quoted(bare, 8)}."] if bare and corpus.documents else []
    groups = corpus.strata()
    chance = random.Random(sampling.seed)
    if sampling.hold_out and can_hold_out(corpus):
        held: list[Document] = []
        for label, documents in groups.items():
            drawn, groups[label] = draw_held_out(documents, chance)
            held += drawn
        test = sorted(held)
    elif sampling.hold_out and corpus.documents:
        needed = f"{MIN_EXAMPLES_TO_HOLD_OUT} examples in every class"
        if corpus.task.several:
            needed = f"{_FEWEST_MULTI_LABEL} examples"
        notes.append(f"Holding out a test set takes {needed}, so all the examples train.")
    if sampling.undersample and groups:
        size = min(map(len, groups.values()))
        groups = {label: chance.sample(documents, size) for label, documents in groups.items()}
    if sampling.most_examples and sum(map(len, groups.values())) > sampling.most_examples:
        most = sampling.most_examples // len(groups)
        notes.append(f"A random {most:,} texts of each class, at most, are used.")
        groups = {k: chance.sample(rows, min(most, len(rows))) for k, rows in groups.items()}
    examples = corpus.changed(documents=sorted(chain(*groups.values())), notes=())
    known, test_notes = spelled_like(examples.classes, test, corpus.task, sampling.everything_else)
    copies = copies_of(examples.texts, [document.text for document in known])
    scorable = [document for at, document in enumerate(known) if at not in copies]
    own, leaked = own_texts(corpus, scorable, sampling.seed)
    notes += sampling_notes(corpus)
    leaks = Leaks(examples=len(copies), own_texts=leaked)
    return Split(
        examples=examples.changed(unlabelled=own),
        test=tuple(scorable),
        notes=(*notes, *test_notes),
        leaks=leaks,
    )


def sampling_notes(corpus: Corpus) -> list[str]:
    count = len(set(corpus.unlabelled))
    note = f"A random {MAX_OWN_TEXTS:,} of your {count:,} own texts are used."
    return [note] if count > MAX_OWN_TEXTS else []


def own_texts(corpus: Corpus, test: Sequence[Document], seed: int) -> tuple[list[str], int]:
    """Those that may be used, and how many more copied a test document."""
    own = sorted(set(corpus.unlabelled))
    if len(own) > MAX_OWN_TEXTS:
        own = sorted(random.Random(seed).sample(own, MAX_OWN_TEXTS))
    leaked = copies_of((document.text for document in test), own)
    return [text for at, text in enumerate(own) if at not in leaked], len(leaked)


def spelled_like(
    classes: Sequence[str], test: Sequence[Document], task: Task, everything_else: str | None
) -> tuple[list[Document], list[str]]:
    """The documents with their labels as the classes have them, and a note on any others."""
    spelling = {label_key(label): label for label in classes}
    labels = [task.classes_in(label) for _, label in test]
    unknown = {each for row in labels for each in row if label_key(each) not in spelling}
    if unknown and unknown == set().union(*labels):
        raise InputError(
            f"The test file's labels (such as “{min(unknown)}”) match none of the classes "
            f"(such as “{classes[0]}”). Check its label column."
        )
    notes = []
    if unknown:
        outcome = f"The right answer for those is “{everything_else or 'unsure'}”."
        count = sum(not unknown.isdisjoint(row) for row in labels)
        notes.append(
            agreeing(count, "test document|documents has|have a label that is no class: ")
            + f"{quoted(sorted(unknown))}. "
            + ("That counts as missed." if task.several else outcome)
        )
    respelled = ([spelling.get(label_key(c), everything_else or c) for c in row] for row in labels)
    return [
        Document(each.text, joined(row)) for each, row in zip(test, respelled, strict=True)
    ], notes
