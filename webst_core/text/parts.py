"""What there is to read of one text, and the parts that a scorer may read alone."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import regex

# The first three are all the body. Saved models call it "own" beside evidence, and "sentence"
# beside a target.
Part = Literal["whole", "own", "sentence", "target", "target_in_sentence", "evidence"]

SPAN = "\x1d"  # on both sides of the words whose tokens alone an encoder is to pool


class Evidence(NamedTuple):
    """What a look-up found about a name. Both are empty if it found nothing."""

    said: str = ""
    link: str = ""


@dataclass(frozen=True)
class Text:
    body: str
    target: str = ""  # the word to classify, which the body holds
    evidence: Evidence | None = None  # none unless it was looked up

    @classmethod
    def of(cls, text: str | Text) -> Text:
        return text if isinstance(text, Text) else cls(text)

    @property
    def name(self) -> str:
        return self.target or name_in(self.body)

    @property
    def found(self) -> str:
        return self.evidence.said if self.evidence else ""

    @property
    def all_words(self) -> str:
        return "\n".join(filter(None, (self.target, self.body, self.found)))

    def with_target(self) -> Text:
        """People give a target as the first line, above its sentence."""
        if self.target:
            return self
        sentence = self.body.strip().partition("\n")[2]
        return replace(self, body=sentence or self.body, target=self.name)

    def part(self, part: Part) -> str:
        match part:
            case "target":
                return self.name
            case "target_in_sentence":
                return _marked(self.name, self.body.replace(SPAN, " "))
            case "evidence":
                return f"{self.name}: {self.found}" if self.found else ""
        return self.body


def name_in(text: str) -> str:
    """What is looked up for a text: its first line."""
    return " ".join(text.strip().partition("\n")[0].split())


def _marked(target: str, sentence: str) -> str:
    """Its first occurrence as a word of its own, or else its first of any kind."""
    exact = regex.escape(target)
    for pattern in (rf"(?<!\w){exact}(?!\w)", rf"(?i)(?<!\w){exact}(?!\w)", f"(?i){exact}"):
        if found := regex.search(pattern, sentence):
            return SPAN.join([sentence[: found.start()], found[0], sentence[found.end() :]])
    return SPAN.join(["", target, f": {sentence}"])
