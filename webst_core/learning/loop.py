"""Self-training on web snippets: section 5 of the method, shared by every recipe and arm.

Guzmán-Cabrera, Montes-y-Gómez, Rosso and Villaseñor-Pineda, "Using the Web as corpus for
self-training text categorization", Information Retrieval, 2008.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from webst_core.learning.trainer import Judgement, Stop, Taken, Trainer
from webst_core.model.model import Model
from webst_core.text.arrays import Booleans, Integers


@dataclass(frozen=True)
class Step:
    """`judgement` is the previous model's, on which `taken` was chosen."""

    iteration: int
    model: Model
    taken: Taken
    judgement: Judgement | None = None
    refused: tuple[int, ...] = ()  # positions in the pool


class SelfTraining:
    """One arm. Its attributes are final once `steps` is exhausted."""

    def __init__(self, trainer: Trainer, use_filter: bool, takes_snippets: bool = True) -> None:
        self.trainer, self.use_filter, self._takes_snippets = trainer, use_filter, takes_snippets
        self.stop = Stop.RAN_ALL_ITERATIONS
        self.last_judgement: Judgement | None = None

    def steps(self, start: Step) -> Iterator[Step]:
        trainer, model, taken = self.trainer, start.model, start.taken
        if not (self._takes_snippets and trainer.data.snippets):
            self.stop = Stop.NO_SNIPPETS if self._takes_snippets else Stop.TAKES_NONE
            return
        for iteration in range(1, trainer.iterations + 1):
            judgement = trainer.judge(model)
            offered = trainer.offered(iteration)
            refused = np.zeros_like(offered)
            if self.use_filter:
                refused = offered & (judgement.predicted != trainer.data.web_labels)
            ranked = _rank(judgement, trainer.tie_order(), offered & ~refused, len(model.classes_))
            chosen = trainer.select(ranked, taken, iteration)
            if isinstance(chosen, Stop):
                self.stop, self.last_judgement = chosen, self.last_judgement or judgement
                return
            model, taken, self.last_judgement = trainer.fit(chosen), chosen, judgement
            kept_out = np.setdiff1d(np.flatnonzero(refused), list(taken))
            yield Step(iteration, model, taken, judgement, tuple(kept_out.tolist()))


def _rank(judgement: Judgement, ties: Integers, admitted: Booleans, classes: int) -> list[Integers]:
    order = np.lexsort((ties, -judgement.confidence.round(9)))  # rounding keeps noise out of ties
    order = order[admitted[order]]
    return [order[judgement.predicted[order] == label] for label in range(classes)]
