"""Trainers that weigh the snippets by how far they trust them, and choose them afresh."""

import math
from abc import abstractmethod
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from webst_core.learning.trainer import ClassTrust, Stop, Taken, Trainer
from webst_core.text.arrays import Floats, Integers

_STEPS_TO_ALL = 5  # if m is left open. The surest come first, and help to judge the rest.


class Trust(NamedTuple):
    """Judged without any test label. All run from 0 to 1."""

    agreement: Floats  # for each class
    classes: Floats
    source: float


def afresh(ranked: list[Integers], iteration: int, per_iteration: int | None) -> dict[int, int]:
    """Each class's surest candidates, and more of them at each iteration."""
    chosen: dict[int, int] = {}
    for label, candidates in enumerate(ranked):
        most = math.ceil(len(candidates) * iteration / _STEPS_TO_ALL)
        if per_iteration:
            most = per_iteration * iteration
        chosen |= dict.fromkeys(candidates[:most].tolist(), label)
    return chosen


class GuardedTrainer(Trainer):
    """A subclass judges the snippets in `measure_trust`, and heeds `trust` in `fit`."""

    settled_share: float  # of the pool, changing from one iteration to the next
    _has_guard = True

    @abstractmethod
    def measure_trust(self) -> Trust: ...

    @cached_property
    def trust(self) -> Trust:
        return self.measure_trust()

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken | Stop:
        """Choosing afresh lets a later, better model undo an early mistake."""
        if not self.trust.source:
            return Stop.DISTRUSTED
        trusted = [each if self.trust.classes[at] else each[:0] for at, each in enumerate(ranked)]
        chosen = afresh(trusted, iteration, self.per_iteration)
        if not chosen:
            return Stop.NOTHING_TO_TAKE
        changed = {row for row, _ in chosen.items() ^ taken.items()}
        is_growing = len(afresh(trusted, iteration - 1, self.per_iteration)) < len(chosen)
        hardly_changed = len(changed) < self.settled_share * len(self.data.snippets)
        return Stop.SETTLED if taken and hardly_changed and not is_growing else chosen

    def class_trust(self) -> dict[str, ClassTrust]:
        if not self._has_guard:
            return {}
        labels, trust = self.data.examples.classes, self.trust
        return {
            labels[at]: ClassTrust(
                agreement=trust.agreement[at], weight=trust.classes[at] * trust.source
            )
            for at in np.unique(self.data.web_labels).tolist()
        }

    def unguarded(self) -> Self:
        trusting = copy(self)
        trusting.trust = Trust(self.trust.agreement, np.ones_like(self.trust.classes), 1.0)
        trusting._has_guard = False
        return trusting
