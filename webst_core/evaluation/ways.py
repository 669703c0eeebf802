"""Webst beside a language model alone: what each way gets right, and what it costs."""

from typing import NamedTuple

import numpy as np

from webst_core.arms import SAVED
from webst_core.evaluation.result import Result
from webst_core.evaluation.significance import lead_of
from webst_core.events import duration
from webst_core.records import Record
from webst_core.sources.chat.usage import Usage
from webst_core.wording import accuracy_with, counted

HEADER = ("Way", "Given", "Accuracy", "The language model's work beforehand", "Classifying")


class Peer(Record):
    name: str
    rows: tuple[int, ...]  # of the test documents that it was asked about
    right: tuple[bool, ...]
    answered: float
    examples: int  # in its prompt
    usage: Usage
    webst_seconds: float  # for the same texts


class Way(NamedTuple):
    name: str
    given: str
    accuracy: float
    answered: float
    preparing: Usage
    classifying: Usage

    @property
    def cells(self) -> tuple[str, ...]:
        beforehand = _cost(self.preparing) if self.preparing.tokens else "None"
        accuracy = accuracy_with(self.accuracy, self.answered)
        return self.name, self.given, accuracy, beforehand, _cost(self.classifying)


def ways_of(result: Result, peer: Peer) -> list[Way]:
    """All on the same test documents."""
    examples, rows = counted(result.examples, "example"), list(peer.rows)
    local, ways = Usage(seconds=peer.webst_seconds), []
    helped = (result.teaching.usage if result.teaching else Usage()) + (result.writing or Usage())
    added = []
    if result.teaching and result.teaching.labelled:
        added.append(counted(result.teaching.labelled, "model-labelled text"))
    if snippets := result.arm(SAVED).snippets:
        added.append(counted(snippets, "model-written text" if result.written else "snippet"))
    own = {"Webst, as saved": (result.arm(SAVED), ", ".join([examples, *added]), helped)}
    if added:
        own = {"Webst alone": (result.untaught or result.arm("baseline"), examples, Usage())} | own
    for name, (arm, given, preparing) in own.items():
        accuracy = float(np.equal(arm.predictions, result.truth)[rows].mean())
        answered = 1 - (arm.unsure or 0) / result.tested
        ways.append(Way(name, given, accuracy, answered, preparing, local))
    given = f"The classes, and {counted(peer.examples, 'example')} in each prompt"
    accuracy = float(np.mean(peer.right))
    return [*ways, Way(f"{peer.name} alone", given, accuracy, peer.answered, Usage(), peer.usage)]


def peer_sentence(result: Result, peer: Peer) -> str:
    ours, theirs = result.right(SAVED)[list(peer.rows)], np.array(peer.right)
    lead = lead_of(theirs, ours)
    where = f"On the same {counted(len(theirs), 'test text')}"
    if not lead.is_clear:
        return f"{where}, luck could explain any gap between {peer.name} and Webst."
    side = "ahead of" if lead.change > 0 else "behind"
    return f"{where}, {peer.name} alone is {abs(100 * lead.change):.1f} points {side} Webst."


def _cost(usage: Usage) -> str:
    time = f"{usage.seconds:.1f} s" if usage.seconds < 10 else duration(usage.seconds)
    return f"{time}, {counted(usage.tokens, 'token') if usage.tokens else 'no tokens'}"
