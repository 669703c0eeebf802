"""What a column holds, going by a sample of its cells."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from statistics import median
from typing import Literal

import regex

from webst_core.text.tokens import UNSPACED

Shape = Literal["number", "date", "link", "code", "data", "words"]

_SAMPLE_CELLS, _SAMPLE_CHARACTERS, _LONGEST_SHAPED = 2000, 2000, 120
_MAJORITY, _MOST_DISTINCT = 0.6, 0.7
_SENTENCE_WORDS = 3
FEW_CELLS = 8  # too few to expect a label to repeat, or to know how short a text may be
_MONTH_OR_DAY = (
    r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|ene|abr|ago|dic"
    r"|mon|tue|wed|thu|fri|sat|sun)\p{L}{0,6}"
)
_CLOCK = r"(?:[\d\s:.,+/()-]|[ap]\.?m|[TZ]|[A-Z]{1,3}T\b|UTC|st|nd|rd|th|at|de|uhr)*+"
_SHAPES: dict[Shape, regex.Pattern[str]] = {
    "date": regex.compile(
        r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?|\d\d?:\d\d"
        rf"|(?:19|20)\d\d-[01Q]\d|\d\d?/(?:19|20)\d\d){_CLOCK}"
        rf"|(?=.*\d)(?:[\d\s.,/-]|st|nd|rd|th|de\b)*+(?:{_MONTH_OR_DAY}{_CLOCK})+",
        regex.IGNORECASE,
    ),
    "number": regex.compile(r"[-+#]?\p{Sc}?\.?\d[\d.,' \u00a0]*(?:[eE][-+]?\d+)? ?[%\p{Sc}]?"),
    "link": regex.compile(r"(?:\w+://|www\.)\S+|[^\s@]+@[^\s@]+\.\w+"),
    "data": regex.compile(r'\{\s*".*\}'),
    "code": regex.compile(r"[\w#./:+-]*\d[\w#./:+-]*", regex.ASCII),
}


@lru_cache(maxsize=20_000)
def shape_of(cell: str) -> Shape:
    if len(cell) <= _LONGEST_SHAPED or " " not in cell:
        for shape, pattern in _SHAPES.items():
            if pattern.fullmatch(cell[:_LONGEST_SHAPED]):
                return shape
    return "words"


def word_count(cell: str) -> int:
    return max(len(cell.split()), len(cell) // 2 if UNSPACED.match(cell) else 0)


class Profile:
    def __init__(self, cells: Sequence[str]) -> None:
        """The sample is of the filled cells, so that a few labels anywhere are all seen."""
        filled = list(filter(None, map(str.strip, cells)))
        self.filled_share = len(filled) / max(1, len(cells))
        self.cells = [
            cell[:_SAMPLE_CHARACTERS] for cell in filled[:: len(filled) // _SAMPLE_CELLS + 1]
        ]
        self.counts = Counter(self.cells)

    @cached_property
    def _few(self) -> list[str]:
        return self.cells[:: len(self.cells) // 100 + 1]

    @cached_property
    def shape(self) -> Shape:
        for shape, count in Counter(map(shape_of, self._few)).most_common(1):
            if count >= _MAJORITY * len(self._few):
                return shape
        return "words"

    @cached_property
    def typical_words(self) -> float:
        return median(map(word_count, self._few)) if self.cells else 0

    @cached_property
    def amount(self) -> float:
        """Of text in a row, on average. A value that repeats counts once."""
        return self.filled_share * sum(map(len, self.counts)) / max(1, len(self.cells))

    @property
    def repeats(self) -> bool:
        return bool(self.cells) and len(self.counts) <= _MOST_DISTINCT * len(self.cells)

    @property
    def is_key(self) -> bool:
        """Whether every row has a date here, or a number or code that seldom repeats."""
        is_identifying = self.shape == "date" or (self.shape != "words" and not self.repeats)
        return is_identifying and self.filled_share == 1

    @property
    def holds_sentences(self) -> bool:
        return self.shape == "words" and self.typical_words >= _SENTENCE_WORDS and not self.repeats

    def share_of(self, test: Callable[[str], object]) -> float:
        return sum(1 for cell in self._few if test(cell)) / max(1, len(self._few))
