"""Numbers for the answers, so that results are small and quick to compare."""

from collections.abc import Iterable, Sequence

import numpy as np

from webst_core.model.task import Task
from webst_core.text.arrays import Integers


class AnswerKey:
    """The classes come first, and then "unsure". With several labels, each set gets a number."""

    def __init__(self, classes: Sequence[str], task: Task) -> None:
        self._task, self._none = task, task.no_answer(classes)
        first = [self._none] if task.several else [*classes, self._none]
        self._numbers = {answer: number for number, answer in enumerate(first)}

    @property
    def answers(self) -> list[str]:
        return list(self._numbers)

    def numbers(self, answers: Iterable[str | None]) -> Integers:
        """`None` is "unsure". So is a single label that is no class."""
        return np.fromiter(map(self._number, answers), np.intp)

    def _number(self, answer: str | None) -> int:
        if self._task.several and answer:
            return self._numbers.setdefault(answer, len(self._numbers))
        return self._numbers.get(answer or self._none, self._numbers[self._none])
