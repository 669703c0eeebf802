"""The default learner without each of its mechanisms in turn."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from statistics import fmean
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.printing import Row
from benchmarks.real_work import (
    ENGLISH,
    on_lopsided_files,
    on_picked_examples,
    scored,
    without_labels,
)
from benchmarks.tasks import TOPICS, Task, Tasks
from webst_core.recipes.auto import learner
from webst_core.recipes.auto.objectives import Sigmoids, Softmax
from webst_core.recipes.auto.tuning import Tuning

_DRAWS, _NONE, _ENDLESS = 3, 1e-6, 1e9
_USUAL = Tuning()


def _variants() -> dict[str, tuple[Tuning, AbstractContextManager[Any]]]:
    """Most mechanisms have a constant that turns them off. The others are patched out."""
    by_constant = {
        "Nothing": _USUAL,
        "The words": Tuning(words=_NONE),
        "The names' meaning": Tuning(name_meaning=0),
        "The names' words": Tuning(name_words=0),
        "The centre": Tuning(shrinkage=_ENDLESS),
        "Self-training": Tuning(rounds=0),
        "Sharpening": Tuning(sharpening=1),
        "Balancing the guesses": Tuning(balance=0),
        "The calibrated scale": Tuning(scale_deviation=_NONE),
        "The calibrated bias": Tuning(bias_deviation=_NONE),
        "Class proportions": Tuning(labels_for_proportions=_ENDLESS),
    }
    by_patch: dict[str, AbstractContextManager[Any]] = {
        "Balancing the classes": patch.object(Softmax, "row_weights", Sigmoids.row_weights),
        "Balancing the centre": patch.object(Softmax, "centre_shares", Sigmoids.centre_shares),
        "The centre's offset": patch.object(learner.Learner, "_offset", lambda *_: 0.0),
        "Keeping the logits' spread": patch.object(learner, "spread_of", lambda logits: 1.0),
    }
    variants: dict[str, tuple[Tuning, AbstractContextManager[Any]]] = {}
    variants |= {name: (tuning, nullcontext()) for name, tuning in by_constant.items()}
    variants |= {name: (_USUAL, patched) for name, patched in by_patch.items()}
    return variants


def ablation_table(tasks: Tasks) -> Iterator[Row]:
    """Each cell is the accuracy and the calibration error, in the mean over the English tasks."""
    chosen = [tasks[name] for name in ENGLISH]
    yield [
        "Without",
        "8 a class",
        "and own texts",
        "400 labels",
        "No labels",
        "3 labels",
        "90% one class",
        "10, 8, 40",
        "60, 2, 2, 2",
    ]
    for name, (tuning, patched) in _variants().items():
        with patched:
            columns = zip(*(_figures(task, tuning) for task in chosen), strict=True)
            cells = [
                " / ".join(f"{100 * m:.1f}" for m in np.mean(each, axis=0)) for each in columns
            ]
            lopsided = fmean(on_lopsided_files(tasks[n], 0.9, 0, True, tuning) for n in TOPICS)
            picked = on_picked_examples(tasks["tweet_sentiment"], (10, 8, 40), tuning)
            uneven = on_picked_examples(tasks["ag_news"], (60, 2, 2, 2), tuning)
        yield [name, *cells, lopsided, picked, uneven]


def _figures(task: Task, tuning: Tuning) -> list[Any]:
    draws = [task.draw(8, number) for number in range(_DRAWS)]
    alone = [scored(task, d.examples, d.scored, tuning=tuning) for d in draws]
    with_own = [scored(task, d.examples, d.scored, d.own_texts, tuning=tuning) for d in draws]
    many = scored(task, task.pool[:400], draws[0].scored, tuning=tuning)
    means = [np.mean(alone, axis=0), np.mean(with_own, axis=0)]
    return [*means, many, without_labels(task, tuning), after_three_labels(task, tuning)]


def after_three_labels(task: Task, tuning: Tuning) -> Any:
    """Three rows of the pool beside the descriptions and own texts, as early on Improve."""
    draw = task.draw(0, 0)
    firsts = [task.pool[3 * number : 3 * number + 3] for number in range(_DRAWS)]
    found = [scored(task, each, draw.scored, draw.own_texts, tuning=tuning) for each in firsts]
    return np.mean(found, axis=0)
