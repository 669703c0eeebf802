"""The default recipe's constants, chosen on pool rows. A benchmark may pass others."""

from dataclasses import dataclass
from typing import NamedTuple

Range = tuple[float, float]  # something counts not at all at the first, and in full at the second


class Weight(NamedTuple):
    """In each view, counted in examples."""

    words: float
    embedding: float


class Scales(NamedTuple):
    words: float  # the word view's weight beside the embedding's
    sharpness: float  # the inverse of the softmax's temperature


@dataclass(frozen=True)
class QueryTuning:
    name_share: float = 1 / 3  # of a class's snippets, for the query that is its name
    words_per_query: int = 8  # where any word may match
    name_words_where_all_match: int = 2
    # Zipf frequencies. Below the range are typos and private names; above it, everyday words.
    rarest: float = 1.5
    commonest: float = 5.5
    commonest_in_a_name: float = 6.3


@dataclass(frozen=True)
class CompactTuning:
    snippets: int = 2400  # in all, unless the usual number for each class gives more
    common_words: int = 40_000  # known through their vectors, even if no training text has them
    stem_weight: float = 0.9  # of a stem's own weight, beside what its vector gives it
    ridge: float = 1.2
    sharpness: float = 1.6  # makes up for how far ridge regression shrinks the scores


@dataclass(frozen=True)
class PartsTuning:
    """Each part's share of the scores."""

    name: float = 0.35  # of a look-up
    evidence: float = 1
    target: float = 0.25
    target_in_sentence: float = 0.5
    sentence: float = 0.35


@dataclass(frozen=True)
class Tuning:
    parts: PartsTuning = PartsTuning()
    queries: QueryTuning = QueryTuning()
    compact: CompactTuning = CompactTuning()

    # What a prototype is made of. Snippets and own texts weigh that much together, in each class.
    name: Weight = Weight(5, 4)
    snippets: Weight = Weight(15, 3)
    own_texts: Weight = Weight(10, 8)
    half_weight_at: float = 5  # snippets or own texts in a class
    web_share: float = 0.8  # the most of the final model that has seen snippets

    # The embeddings.
    shrinkage: float = 4  # a class's mean is half believed at this many examples
    within_class_share: float = 0.8  # of their variance
    example_scatter: float = 0.3  # what one example adds to the within-class scatter
    own_text_scatter: float = 0.05

    # The classes' names.
    english_name_forms: tuple[str, ...] = ("{}", "This text is about {}.")  # they are averaged
    name_reach: float = 0.2  # how far apart classes lie, as a share of how far their names do
    name_fit: Range = (0.65, 0.85)  # how often an example is nearer its own name than another

    # The own texts.
    own_rounds: int = 3
    own_correlation: Range = (0.15, 0.5)  # between the two views' scores
    own_half_trusted_at: float = 2  # examples a class, with no second view to check them by

    # The guard, and stopping.
    class_agreement: Range = (0.1, 1.0)
    source_agreement: Range = (0.45, 0.95)  # the mean over the classes
    echo: float = 0.3  # the affinity to another class that gives a class's snippets away
    echo_sample: int = 16  # snippets of each class that are read a second time for it
    settled_share: float = 0.02  # of the pool, changing from one iteration to the next

    # The correction by logistic regression.
    correction_strength: float = 3  # the inverse of the pull back towards the prototypes
    correction_softening: float = 0.375  # of the sharpness, so a narrow win is a partial miss

    # Confidence.
    crowded_encoder: Scales = Scales(0.7, 16)
    other_encoder: Scales = Scales(2, 9)
    words_sharpness: float = 25  # without an encoder
    topic_begins: float = 0.45  # of the way from everyday texts to the user's
