"""Numbers for the answers, so that results are small and quick to compare."""

from collections.abc import Iterable, Sequence

import numpy as np

from webst_core.label_sets import NO_LABEL
from webst_core.model.decision import unsure_among
from webst_core.text.arrays import Integers


class AnswerKey:
    """The classes come first, and then "unsure". With several labels, each set gets a number."""

    def __init__(self, classes: Sequence[str], multi_label: bool) -> None:
        self.multi_label, self._none = (
            multi_label,
            NO_LABEL if multi_label else unsure_among(classes),
        )
        first = [self._none] if multi_label else [*classes, self._none]
        self._numbers = {answer: number for number, answer in enumerate(first)}

    @property
    def answers(self) -> list[str]:
        return list(self._numbers)

    def numbers(self, answers: Iterable[str | None]) -> Integers:
        """`None` is "unsure". So is a single label that is no class."""
        return np.fromiter(map(self._number, answers), np.intp)

    def _number(self, answer: str | None) -> int:
        if self.multi_label and answer:
            return self._numbers.setdefault(answer, len(self._numbers))
        return self._numbers.get(answer or self._none, self._numbers[self._none])
