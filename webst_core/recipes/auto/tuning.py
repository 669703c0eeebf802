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
    # The highest bound for fitting a class, in steps from the median everyday text to the 90th
    # percentile.
    scope_reach: float = 0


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
class QuickTuning:
    first_rows: int = 400  # that the full model reads before the compact one is taught
    block: int = 2000  # rows, at most
    lessons: int = 3000  # rows that it learns from, at most
    growth: float = 1.8  # of the lessons, from one fit to the next
    sample: float = 0.025  # of each block
    least_checks: int = 200
    remembered_checks: int = 1000
    loss: float = 0.004  # of accuracy, at most, by the full model's own probabilities
    unseen_loss: float = 0.6  # added to the checks', since a few of them may be lucky
    drift: float = 0.02  # a loss on a block's sample, past which the full model reads that block
    missed_unsure: float = 0.3  # the loss of giving a class where the full model gives none


@dataclass(frozen=True)
class PartsTuning:
    """Each part's share of the scores."""

    name: float = 0.35  # of a look-up
    evidence: float = 1
    target: float = 0.32
    target_in_sentence: float = 0.65
    sentence: float = 0.45


@dataclass(frozen=True)
class AxesTuning:
    """Of the discriminant in the names' directions. Lengths are in units of the texts' spread."""

    few: float = 2  # directions. With more, it counts for less.
    sharpness: float = 0.15
    takes_over: float = 0.59  # of the prototypes' sharpness, where the directions are few
    names_alone: float = 1.5  # the weight of a text's plain likeness to each name
    name: float = 2  # examples that a name counts as
    own_text: float = 0.05  # and that an own text does
    usual_reach: float = 0.2  # how far a class lies towards its name
    reach_doubt: float = 0.2
    usual_variance: float = 0.012  # within a class, in one direction
    sphere: float = 3  # examples a class, at which the covariance is half believed


@dataclass(frozen=True)
class RidgeTuning:
    words: float = 0.7  # beside the embedding
    penalty: float = 0.4
    sharpness: float = 1.5


@dataclass(frozen=True)
class CalibrationTuning:
    folds: int = 5
    # How far each is expected to lie from its usual value: the weights by their logarithms.
    all_weights: float = 0.3
    each_weight: float = 0.4
    bias: float = 0.5
    modesty: float = 0.3  # how far below the usual weights to start, with no example at all
    labels_taken_on_trust: float = 9  # so that with no label, the mean confidence is at most 8 in 9


@dataclass(frozen=True)
class ProportionTuning:
    """The amounts at which an estimate is half believed."""

    labels_of_other_classes: float = 14  # than the largest
    own_texts: float = 30
    class_size_for_own_texts: float = 4
    everything_else: float = 25  # examples. A few say little about so mixed a class.


@dataclass(frozen=True)
class ScopeTuning:
    """Of telling that a text fits no class."""

    name: float = 0.3  # examples that a name counts as, in a class that has under two
    usual_deviation: float = 0.1  # of a fitting text's cosine with its class
    # The log odds that a text fits, from classes that share one subject to ones that each have
    # their own.
    subject_gap: Range = (0.25, 0.5)
    log_odds: Range = (8, 0.3)
    least_deviations: float = 2.4  # from a class's usual cosine down to its bound
    catch_all: float = 0.72  # a class that everyday texts are this likely to be in takes any text


@dataclass(frozen=True)
class EntailmentTuning:
    hypothesis: str = "This example is {}."
    weight: float = 0.2
    others: float = 0.65  # what is left of the other classifiers' weight beside it
    examples: int = 200  # the most that it is weighed on


@dataclass(frozen=True)
class MultiLabelTuning:
    # Of the examples, the name's embedding, its words, the class's log odds, and a constant.
    weights: tuple[float, ...] = (12.0, 11.0, 7.0, 1.0, -1.2)
    doubts: tuple[float, ...] = (2.5, 4, 3, 0.3, 1)  # their standard deviations
    labels_a_text: float = 1.5
    rate_doubt: float = 6  # examples that this counts as
    own_centre: int = 8  # examples that the own texts' mean counts as
    snippets: float = 0.4  # beside the name
    least: float = 0.4  # probability for a label. F1 is best somewhat under a half.


@dataclass(frozen=True)
class Tuning:
    parts: PartsTuning = PartsTuning()
    queries: QueryTuning = QueryTuning()
    compact: CompactTuning = CompactTuning()
    quick: QuickTuning = QuickTuning()
    axes: AxesTuning = AxesTuning()
    ridge: RidgeTuning = RidgeTuning()
    scope: ScopeTuning = ScopeTuning()
    multi_label: MultiLabelTuning = MultiLabelTuning()
    entailment: EntailmentTuning = EntailmentTuning()
    calibration: CalibrationTuning = CalibrationTuning()
    proportions: ProportionTuning = ProportionTuning()

    # What a prototype is made of. Snippets and own texts weigh that much together, in each class.
    name: Weight = Weight(8, 4)
    snippets: Weight = Weight(15, 3)
    own_texts: Weight = Weight(10, 24)
    half_weight_at: float = 5  # snippets or own texts in a class
    web_share: float = 0.8  # the most of the final model that has seen snippets

    # The embeddings.
    shrinkage: float = 4  # a class's mean is half believed at this many examples
    within_class_share: float = 0.8  # of their variance
    example_scatter: float = 0.5  # what one example adds to the within-class scatter
    own_text_scatter: float = 0.05

    # The classes' names.
    english_name_forms: tuple[str, ...] = ("{}", "This text is about {}.")  # they are averaged
    name_reach: float = 0.2  # how far apart classes lie, as a share of how far their names do
    name_fit: Range = (0.65, 0.85)  # how often an example is nearer its own name than another
    name_credit: float = 3  # examples that are taken to fit

    # The own texts.
    own_rounds: int = 3
    own_hardening: float = 5  # of their probabilities, on the way to labels
    own_centre: float = 8  # examples, at which the centre is half the own texts' mean
    own_correlation: Range = (0.05, 0.2)  # between the two views' scores
    own_half_trusted_at: float = 2  # examples a class, with no second view to check them by

    # The guard, and stopping.
    class_agreement: Range = (0.1, 1.0)
    source_agreement: Range = (0.45, 0.95)  # the mean over the classes
    echo: float = 0.3  # the affinity to another class that gives a class's snippets away
    echo_sample: int = 16  # snippets of each class that are read a second time for it
    settled_share: float = 0.02  # of the pool, changing from one iteration to the next

    # The correction by logistic regression.
    correction_strength: float = 3  # the inverse of the pull back towards the prototypes
    correction_softening: float = 0.375  # of the logits, so a narrow win is a partial miss

    # The usual weights, before calibration.
    crowded_encoder: Scales = Scales(0.7, 17, 2.1)
    other_encoder: Scales = Scales(2, 9.5, 0.5)
    words_sharpness: float = 25  # without an encoder
