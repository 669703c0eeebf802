"""What a language model's work has cost, and what came of its teaching."""

from webst_core.records import Record
from webst_core.wording import counted


class Usage(Record):
    """A reply from the cache counts the tokens and the time that it first took."""

    tokens: int = 0
    seconds: float = 0
    requests: int = 0  # that were sent this time

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            tokens=self.tokens + other.tokens,
            seconds=self.seconds + other.seconds,
            requests=self.requests + other.requests,
        )


class Teaching(Record):
    """How a teacher did, without any of the texts."""

    teacher: str
    examined: int = 0  # labelled texts that it had not been shown
    score: float = 0  # on those
    student_score: float = 0  # of Webst, on the same, each left out of its training
    weight: float = 0  # how many examples one of its labels counts as
    labelled: int = 0
    usage: Usage = Usage()

    @property
    def phrase(self) -> str:
        labels = f"{counted(self.labelled, 'model-labelled text')} joined the examples"
        if not self.examined:
            untested = f"The teacher, {self.teacher}, is untested: there were too few labels."
            if self.weight:
                return f"{untested} {labels}."
            return (
                f"{untested} Its labels hardly agreed with the classes' names, and were not used."
            )
        exam = (
            f"The teacher, {self.teacher}, scored {self.score:.0%} on {self.examined:,} of your "
            f"labels that it had not been shown, where Webst scores {self.student_score:.0%}."
        )
        if not self.weight:
            return f"{exam} So it was not asked to label anything."
        return f"{exam} {labels}, each counting as {self.weight:.0%} of one."


class Lesson(Record):
    teaching: Teaching
    labels: dict[str, str] = {}  # of own texts  # noqa: RUF012
