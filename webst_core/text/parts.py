"""The parts of a text that a scorer may read alone.

A text with a target has that on its first line, above the sentence that holds it. A text that has
been looked up is followed by what was found, and by its link.
"""

from typing import Literal, NamedTuple

import regex

Part = Literal["whole", "own", "target", "sentence", "target_in_sentence", "evidence"]

_AFTER_OWN = "\x1e"  # ASCII's record separator
SPAN = "\x1d"  # on both sides of the words whose tokens alone an encoder is to pool


class LookedUp(NamedTuple):
    own: str
    evidence: str | None = None  # empty if nothing was found, and `None` if nothing was searched
    link: str = ""

    @classmethod
    def of(cls, text: str) -> "LookedUp":
        return cls(*text.split(_AFTER_OWN)[:3])

    @property
    def text(self) -> str:
        parts = self[:1] if self.evidence is None else self
        return _AFTER_OWN.join(str(part).replace(_AFTER_OWN, " ") for part in parts)


def name_in(text: str) -> str:
    """What is looked up for a text: its first line."""
    return " ".join(LookedUp.of(text).own.strip().partition("\n")[0].split())


def part_of(text: str, part: Part) -> str:
    own, evidence, _ = LookedUp.of(text)
    name, sentence = name_in(text), own.strip().partition("\n")[2] or own
    match part:
        case "whole":
            return text
        case "own":
            return own
        case "target":
            return name
        case "sentence":
            return sentence
        case "target_in_sentence":
            return _marked(name, sentence.replace(SPAN, " "))
        case "evidence":
            return f"{name}: {evidence}" if evidence else ""


def _marked(target: str, sentence: str) -> str:
    """Its first occurrence as a word of its own, or else its first of any kind."""
    exact = regex.escape(target)
    for pattern in (rf"(?<!\w){exact}(?!\w)", rf"(?i)(?<!\w){exact}(?!\w)", f"(?i){exact}"):
        if found := regex.search(pattern, sentence):
            return SPAN.join([sentence[: found.start()], found[0], sentence[found.end() :]])
    return SPAN.join(["", target, f": {sentence}"])
