"""Which documents train and which test."""

import random
from collections.abc import Sequence
from itertools import chain

from webst_core.corpus.corpus import Corpus, Document, label_key
from webst_core.corpus.leaks import copies_of
from webst_core.errors import InputError
from webst_core.records import Record
from webst_core.settings import Settings
from webst_core.text.tokens import text_key

HOLD_OUT_SHARE = 0.3
MIN_EXAMPLES_TO_HOLD_OUT = 8
MAX_OWN_TEXTS = 3000  # each has to be embedded, and together they weigh a fixed amount


class Split(Record):
    """The examples and own texts are sorted, and share no text with the test documents."""

    examples: Corpus
    test: tuple[Document, ...]
    notes: tuple[str, ...]


def can_hold_out(corpus: Corpus) -> bool:
    return min(filter(None, corpus.class_sizes.values())) >= MIN_EXAMPLES_TO_HOLD_OUT


def make_split(
    corpus: Corpus, settings: Settings, test: Sequence[Document] = (), hold_out: bool = False
) -> Split:
    corpus, notes = _usable_by(settings, corpus)
    groups = {label: documents for label, documents in corpus.by_class().items() if documents}
    if len(corpus.classes) < 2:
        raise InputError(
            f"All the examples are labelled “{corpus.classes[0]}”. Add at least one more class."
        )
    chance = random.Random(settings.seed)
    if hold_out and can_hold_out(corpus):
        held: list[Document] = []
        for label, documents in groups.items():
            chance.shuffle(documents)
            count = round(len(documents) * HOLD_OUT_SHARE)
            held += documents[:count]
            groups[label] = documents[count:]
        test = sorted(held)
    elif hold_out:
        notes.append(
            f"Holding out a test set takes {MIN_EXAMPLES_TO_HOLD_OUT} examples in every class, "
            "so all the examples train and accuracy is unknown."
        )
    if settings.undersample:
        size = min(map(len, groups.values()))
        groups = {label: chance.sample(documents, size) for label, documents in groups.items()}
    examples = corpus.changed(documents=sorted(chain(*groups.values())), notes=())
    scorable, test_notes = _scorable(test, examples)
    own = sorted(set(corpus.unlabelled))
    if len(own) > MAX_OWN_TEXTS:
        notes.append(f"A random {MAX_OWN_TEXTS:,} of your {len(own):,} own texts are used.")
        own = sorted(random.Random(settings.seed).sample(own, MAX_OWN_TEXTS))
    if leaks := copies_of((document.text for document in scorable), own):
        notes.append(f"{len(leaks):,} own text(s) copy a test document, and were left out.")
    examples = examples.changed(unlabelled=[text for at, text in enumerate(own) if at not in leaks])
    return Split(examples=examples, test=tuple(scorable), notes=(*notes, *test_notes))


def _usable_by(settings: Settings, corpus: Corpus) -> tuple[Corpus, list[str]]:
    if settings.recipe == "paper" and (corpus.descriptions or corpus.unlabelled):
        note = "The published recipe uses neither descriptions nor unlabelled texts."
        return corpus.changed(descriptions={}, unlabelled=()), [note]
    bare = [label for label, size in corpus.class_sizes.items() if not size]
    return corpus, [f"“{label}” has a description and no example." for label in bare]


def _scorable(test: Sequence[Document], examples: Corpus) -> tuple[list[Document], list[str]]:
    spelling = {label_key(label): label for label in examples.classes}
    known = [Document(t, spelling[label_key(c)]) for t, c in test if label_key(c) in spelling]
    unknown = sorted({label for _, label in test if label_key(label) not in spelling})
    if test and not known:
        raise InputError(
            f"The test file's labels (such as “{unknown[0]}”) match none of the examples' "
            f"(such as “{examples.classes[0]}”). Check its label column."
        )
    trained_on = set(map(text_key, examples.texts))
    unseen = [document for document in known if text_key(document.text) not in trained_on]
    notes = []
    if unknown:
        notes.append(
            f"{len(test) - len(known):,} test document(s) are not scored, because no example has "
            f"their label: {', '.join(unknown[:5])}{', …' if unknown[5:] else '.'}"
        )
    if len(unseen) < len(known):
        notes.append(
            f"{len(known) - len(unseen):,} test document(s) are not scored, "
            "because they are also among the examples."
        )
    return unseen, notes
