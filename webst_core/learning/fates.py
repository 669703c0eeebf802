"""What became of each snippet in one arm."""

from typing import NamedTuple

from webst_core.learning.loop import SelfTraining, Step
from webst_core.learning.trainer import NO_PREDICTION
from webst_core.records import Code
from webst_core.sources.pool import Snippet


class FateKind(Code):
    TAKEN = "taken", "Taken"
    NO_KNOWN_WORD = "no_known_word", "No word that the classifier knows"
    REFUSED = "refused", "Refused: predicted class differs from its query's"
    DISTRUSTED = "distrusted", "Its class's snippets were given no weight"
    OUTRANKED = "outranked", "Others were more confident"


class Fate(NamedTuple):
    """The prediction is the one on which the snippet was taken, or else the last one."""

    kind: FateKind
    iteration: int | None
    predicted: str | None
    confidence: float | None


class Selection(NamedTuple):
    """After one iteration, as positions in the pool."""

    taken: frozenset[int]
    refused: frozenset[int]


class FateRecorder:
    def __init__(self, training: SelfTraining) -> None:
        self._training, data = training, training.trainer.data
        self._snippets, self._classes = data.snippets, data.examples.classes
        self._taken: dict[int, Fate] = {}
        self.selections: list[Selection] = []

    def record(self, step: Step) -> list[tuple[Snippet, Fate]]:
        """Note a step, and return the snippets that it added or moved to another class."""
        assert step.judgement is not None
        self.selections.append(Selection(frozenset(step.taken), frozenset(step.refused)))
        earlier, self._taken, added = self._taken, {}, []
        for row, number in step.taken.items():
            fate = earlier.get(row)
            if fate is None or fate.predicted != self._classes[number]:
                confidence = float(step.judgement.confidence[row])
                fate = Fate(FateKind.TAKEN, step.iteration, self._classes[number], confidence)
                added.append((self._snippets[row], fate))
            self._taken[row] = fate
        return added

    def fates(self) -> dict[str, Fate]:
        """By each snippet's id, once the loop has ended."""
        judgement, trust = self._training.last_judgement, self._training.trainer.class_trust()
        if judgement is None:
            return {}
        trusted = {label for label, each in trust.items() if each.weight} if trust else None
        numbers, confidences = judgement.predicted.tolist(), judgement.confidence.tolist()
        fates = {}
        for row, snippet in enumerate(self._snippets):
            if row in self._taken:
                fates[snippet.id] = self._taken[row]
            elif numbers[row] == NO_PREDICTION:
                fates[snippet.id] = Fate(FateKind.NO_KNOWN_WORD, None, None, None)
            else:
                predicted = self._classes[numbers[row]]
                kind = self._why_not_taken(snippet, predicted, trusted)
                fates[snippet.id] = Fate(kind, None, predicted, confidences[row])
        return fates

    def _why_not_taken(
        self, snippet: Snippet, predicted: str, trusted: set[str] | None
    ) -> FateKind:
        if self._training.use_filter and predicted != snippet.web_label:
            return FateKind.REFUSED
        if trusted is not None and predicted not in trusted:
            return FateKind.DISTRUSTED
        return FateKind.OUTRANKED
