"""What became of each snippet in one arm."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from webst_core.learning.loop import NO_PREDICTION, Judgement, SelfTraining, Step
from webst_core.sources.pool import Snippet

TAKEN = "Taken"
NO_KNOWN_WORD = "No word that the classifier knows"
REFUSED = "Refused: predicted class differs from its query's"
DISTRUSTED = "Its class's snippets were given no weight"
OUTRANKED = "Others were more confident"


class Fate(NamedTuple):
    """The prediction is the one on which the snippet was taken, or else the last one."""

    outcome: str
    iteration: int | None
    predicted: str | None
    confidence: float | None


class History:
    def __init__(self, snippets: Sequence[Snippet], classes: Sequence[str]) -> None:
        self._snippets, self._classes = snippets, classes
        self._taken: dict[int, Fate] = {}

    def record(self, step: Step) -> list[tuple[Snippet, Fate]]:
        """Note a step, and return the snippets that it added."""
        assert step.judgement is not None
        self._taken = {
            row: fate
            for row, fate in self._taken.items()
            if row in step.taken and self._classes[step.taken[row]] == fate.predicted
        }
        added = {
            row: self._taking(step.iteration, step.judgement, row)
            for row in step.taken
            if row not in self._taken
        }
        self._taken |= added
        return [(self._snippets[row], fate) for row, fate in added.items()]

    def fates(self, training: SelfTraining, distrusted: Collection[str]) -> dict[str, Fate]:
        judgement = training.last_judgement
        if judgement is None:
            return {}
        fates = {}
        judged = zip(self._snippets, *(each.tolist() for each in judgement), strict=True)
        for row, (snippet, number, confidence) in enumerate(judged):
            if number == NO_PREDICTION:
                fate = Fate(NO_KNOWN_WORD, None, None, None)
            else:
                predicted = self._classes[number]
                refused = training.use_filter and predicted != snippet.web_label
                outcome = (
                    REFUSED if refused else DISTRUSTED if predicted in distrusted else OUTRANKED
                )
                fate = Fate(outcome, None, predicted, confidence)
            fates[snippet.id] = self._taken.get(row, fate)
        return fates

    def _taking(self, iteration: int, judgement: Judgement, row: int) -> Fate:
        predicted = self._classes[judgement.predicted[row]]
        return Fate(TAKEN, iteration, predicted, float(judgement.confidence[row]))
