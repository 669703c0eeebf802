"""The default recipe's constants, chosen on pool rows. A benchmark may pass others."""

from dataclasses import dataclass

Range = tuple[float, float]  # something counts not at all at the first, and in full at the second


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
class EntailmentTuning:
    weight: float = 0.2
    others: float = 0.65  # what is left of the learner's own logits beside it
    examples: int = 200  # the most that it is weighed on


@dataclass(frozen=True)
class Tuning:
    """docs/learner.md has the formulas in which these stand."""

    queries: QueryTuning = QueryTuning()
    compact: CompactTuning = CompactTuning()
    quick: QuickTuning = QuickTuning()
    entailment: EntailmentTuning = EntailmentTuning()

    # The features, and the fit.
    words: float = 0.375  # their share of the kernel. The embedding has the rest.
    side_part: float = 0.4  # a name beside its evidence, or a sentence beside its target
    shrinkage: float = 0.15  # examples a class that the everyday texts count as, in the centre
    name_words: float = 0.7  # the strength of the prior, in each kind of block
    name_meaning: float = 1.4
    penalty: float = 1

    # Rows that no person has labelled: unlabelled texts and snippets.
    weak_weight: float = 0.1  # examples that one counts as
    weak_rows_a_class: int = 150  # past so many, they share that many rows' weight
    written_weight: float = 0.5  # for a text that a language model wrote for its class
    stray_examples: float = 0.3  # that all the everyday texts count as, for "everything else"
    rounds: int = 4  # of self-training
    sharpening: float = 2  # of the logits, on the way to pseudo-labels
    balance: float = 0.5  # of the guessed classes' weights, where 1 makes them equal

    # The calibration.
    scale: float = 5.5  # the usual inverse temperature, times the root of the number of classes
    scale_deviation: float = 0.65  # of its logarithm
    bias_deviation: float = 0.4
    labels_for_proportions: float = 40  # outside the largest class, at which they count by half

    # Several labels a text.
    several_labels_scale: float = 9
    label_threshold: float = 0.4  # F1 is best somewhat under a half

    # Answering "unsure". A text must be further out than both of these shares of texts.
    refused_share: float = 0.005  # of the user's own
    everyday_share: float = 0.98
    texts_to_refuse: int = 100  # fewer of the user's own do not show what real ones look like

    # The guard, and stopping.
    class_agreement: Range = (0.1, 1.0)
    source_agreement: Range = (0.45, 0.95)  # the mean over the classes
    echo: float = 0.3  # the affinity to another class that gives a class's snippets away
    settled_share: float = 0.02  # of the pool, changing from one iteration to the next
