"""The results of a run, as they are stored."""

from typing import NamedTuple

from webst_core.arms import Arm
from webst_core.corpus.corpus import Document
from webst_core.corpus.leaks import Leaks
from webst_core.learning.loop import ClassTrust
from webst_core.records import Record
from webst_core.sources.pool import Shortfall


class Stage(NamedTuple):
    """An arm after one iteration. A class that the test set lacks has no recall."""

    accuracy: float
    recalls: dict[str, float]


class ArmOutcome(Record):
    accuracy: float | None  # None without test documents
    snippets: int
    iterations: int
    stop_reason: str
    predictions: tuple[str, ...]
    course: tuple[Stage, ...] = ()  # from iteration 0; empty without test documents


class Outcome(Record):
    classes: tuple[str, ...]
    examples: int
    test: tuple[Document, ...]
    arms: dict[Arm, ArmOutcome]
    fetched: int
    requests: int
    source: str = ""
    shortfall: Shortfall | None = None
    encoder: str | None = None
    trust: dict[str, ClassTrust] = {}  # noqa: RUF012
    leaks: Leaks = Leaks()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def truth(self) -> list[str]:
        return [document.label for document in self.test]

    @property
    def searched(self) -> bool:
        return bool(self.source or self.fetched or self.requests)

    @property
    def compared_arms(self) -> tuple[Arm, ...]:
        """Without a search, the arms are one and the same."""
        return tuple(self.arms) if self.searched else ("baseline",)

    @property
    def used_snippets(self) -> bool:
        return any(arm.snippets for arm in self.arms.values())
