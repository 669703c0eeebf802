"""Self-training on web snippets: section 5 of the method, shared by every recipe and arm.

Guzmán-Cabrera, Montes-y-Gómez, Rosso and Villaseñor-Pineda, "Using the Web as corpus for
self-training text categorization", Information Retrieval, 2008.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from webst_core.corpus.corpus import Corpus
from webst_core.events import Emit
from webst_core.model.model import Model
from webst_core.records import Record
from webst_core.settings import Settings
from webst_core.text.arrays import Floats, Integers
from webst_core.text.batch import Batch

Taken = Mapping[int, int]  # a snippet's position in the pool, to the class that it joined

NO_PREDICTION = -1


@dataclass(frozen=True)
class Stop:
    reason: str


RAN_ALL_ITERATIONS = Stop("It ran all of its iterations.")
NOTHING_TO_TAKE = Stop("No further snippet qualified.")
NO_SNIPPETS = Stop("There were no snippets to learn from.")


class ClassTrust(Record):
    """A guard's view of one class's snippets. Both figures run from 0 to 1."""

    agreement: float
    weight: float


@dataclass(frozen=True)
class Materials:
    """All that a trainer may see. No test document is among it."""

    examples: Corpus
    texts: Batch  # the examples' texts
    snippets: Batch
    web_labels: Integers
    settings: Settings
    emit: Emit


class Judgement(NamedTuple):
    predicted: Integers
    confidence: Floats


class Trainer(Protocol):
    """A recipe's learner and selection policy, bound to the examples and the pool."""

    iterations: int
    warnings: list[str]
    trust: dict[str, ClassTrust]  # empty without a guard

    def fit(self, taken: Taken) -> Model: ...

    def judge(self, model: Model) -> Judgement: ...

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken | Stop:
        """The next training snippets, given each class's candidates, most confident first."""


@dataclass(frozen=True)
class Step:
    """`judgement` is the previous model's, on which `taken` was chosen."""

    iteration: int
    model: Model
    taken: Taken
    judgement: Judgement | None = None
    refused: int = 0


class SelfTraining:
    """One arm. Its attributes are final once `steps` is exhausted."""

    def __init__(
        self, trainer: Trainer, web_labels: Integers, use_filter: bool, pools: Integers | None
    ) -> None:
        """`pools` gives the only iteration that may take each snippet, if each has its own."""
        self._pools = pools
        self._trainer, self._web_labels, self.use_filter = trainer, web_labels, use_filter
        self.stop = RAN_ALL_ITERATIONS if len(web_labels) else NO_SNIPPETS
        self.last_judgement: Judgement | None = None

    def steps(self, start: Step) -> Iterator[Step]:
        model, taken = start.model, start.taken
        for iteration in range(1, self._trainer.iterations + 1 if len(self._web_labels) else 0):
            judgement = self._trainer.judge(model)
            agrees = judgement.predicted == self._web_labels
            offered = np.ones_like(agrees) if self._pools is None else self._pools == iteration
            admitted = offered & (agrees | (not self.use_filter))
            ranked = _rank(judgement, admitted, len(model.classes_))
            chosen = self._trainer.select(ranked, taken, iteration)
            if isinstance(chosen, Stop):
                self.stop, self.last_judgement = chosen, self.last_judgement or judgement
                return
            model, taken, self.last_judgement = self._trainer.fit(chosen), chosen, judgement
            refused = np.setdiff1d(np.flatnonzero(offered & ~agrees), list(taken)).size
            yield Step(iteration, model, taken, judgement, refused if self.use_filter else 0)


def _rank(judgement: Judgement, admitted: NDArray[np.bool_], classes: int) -> list[Integers]:
    # Rounding keeps noise out of ties, which the pool's order (by content) then breaks.
    order = np.argsort(-judgement.confidence.round(9), kind="stable")
    order = order[admitted[order]]
    return [order[judgement.predicted[order] == label] for label in range(classes)]
