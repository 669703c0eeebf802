"""Repeatable samples of a corpus: the standard draw, hold-outs and folds."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from webst_core.corpus.corpus import Document
from webst_core.errors import InputError
from webst_core.label_sets import parted
from webst_core.model.task import ONE_LABEL, Task
from webst_core.wording import counted

Parts = tuple[list[Document], list[Document]]  # to draw examples from, and to test on


def _by_class(documents: Sequence[Document]) -> dict[str, list[Document]]:
    groups: dict[str, list[Document]] = defaultdict(list)
    for document in documents:
        groups[document.label].append(document)
    return dict(sorted(groups.items()))


def standard_draw(documents: Sequence[Document], per_class: int, seed: int) -> list[Document]:
    """One generator samples each class in sorted order, from its rows in file order."""
    chance, groups = random.Random(seed), _by_class(documents)
    label, smallest = min(groups.items(), key=lambda group: len(group[1]))
    if len(smallest) < per_class:
        raise InputError(
            f"“{label}” has only {counted(len(smallest), 'example')} to draw from, "
            f"not {per_class}. Ask for fewer examples a class."
        )
    return [document for rows in groups.values() for document in chance.sample(rows, per_class)]


def multi_label_draw(documents: Sequence[Document], per_class: int, seed: int) -> list[Document]:
    """Texts in random order, each taken if one of its classes is still short of examples."""
    sizes, drawn = Counter[str](), []
    for document in random.Random(seed).sample(list(documents), len(documents)):
        if any(sizes[label] < per_class for label in parted(document.label)):
            sizes.update(parted(document.label))
            drawn.append(document)
    return drawn


@lru_cache(maxsize=8)  # every fold of a draw asks for the same
def _testable(documents: tuple[Document, ...], seed: int, task: Task) -> list[list[int]]:
    """Each stratum's positions, shuffled. A class's only example has to stay in training."""
    chance, positions = random.Random(seed), defaultdict(list)
    for at in sorted(range(len(documents)), key=documents.__getitem__):
        positions[task.stratum(documents[at].label)].append(at)
    groups = [
        chance.sample(rows, len(rows)) for _, rows in sorted(positions.items()) if len(rows) > 1
    ]
    if not groups:
        raise InputError(
            "With one example a class, none can be held out. Add a test file, or more examples."
        )
    return groups


def _parted(documents: Sequence[Document], held: set[int]) -> Parts:
    kept = [document for at, document in enumerate(documents) if at not in held]
    return kept, sorted(documents[at] for at in held)


def hold_out(
    documents: Sequence[Document], share: float, seed: int, task: Task = ONE_LABEL
) -> Parts:
    groups = _testable(tuple(documents), seed, task)
    counts = [min(len(rows) - 1, max(1, round(share * len(rows)))) for rows in groups]
    return _parted(
        documents, {at for rows, n in zip(groups, counts, strict=True) for at in rows[:n]}
    )


def fold(
    documents: Sequence[Document], folds: int, number: int, seed: int, task: Task = ONE_LABEL
) -> Parts:
    """The classes are dealt out in turn, so that each fold gets its share of every one."""
    dealt = [at for rows in _testable(tuple(documents), seed, task) for at in rows]
    if len(dealt) < folds:
        raise InputError(f"{len(dealt)} examples cannot fill {folds} folds. Ask for fewer folds.")
    return _parted(documents, set(dealt[number::folds]))
