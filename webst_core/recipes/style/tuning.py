"""The constants of the recipe for authorship. A benchmark may pass others."""

from dataclasses import dataclass
from typing import NamedTuple

from webst_core.recipes.auto.tuning import QueryTuning


class TermGroup(NamedTuple):
    most: int  # of the commonest terms of one sort
    share: float  # of the evidence


@dataclass(frozen=True)
class Tuning:
    queries: QueryTuning = QueryTuning()
    letter_runs: TermGroup = TermGroup(30_000, 12)
    word_runs: TermGroup = TermGroup(5_000, 12)
    common_words: TermGroup = TermGroup(150, 1)
    ridge: float = 0.3
    web_share: float = 0.4  # the most of the final model that comes from snippets
    guard_level: float = 0.01  # how often snippets with no likeness of style may pass by chance
    settled_share: float = 0.02  # of the pool, changing from one iteration to the next
    sharpness: tuple[float, float] = (1.0, 40.0)  # the least and the most
    few_examples_sharpness: float = 6.0
