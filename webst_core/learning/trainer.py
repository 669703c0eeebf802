"""What the loop asks of a recipe's learner, and what that learner may see."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from webst_core.corpus.corpus import Corpus, Document
from webst_core.events import Emit
from webst_core.model.model import Description, Model
from webst_core.model.task import decide
from webst_core.records import Code, Record
from webst_core.sources.pool import Pool, Snippet
from webst_core.text.arrays import Booleans, Floats, Integers
from webst_core.text.batch import Batch
from webst_core.text.reader import Reader

Taken = Mapping[int, int]  # a snippet's position in the pool, to the class that it joined

NO_PREDICTION = -1


class Stop(Code):
    """Why an arm took no more snippets."""

    RAN_ALL_ITERATIONS = "ran_all_iterations", "It ran all of its iterations."
    NOTHING_TO_TAKE = "nothing_to_take", "No further snippet qualified."
    SETTLED = "settled", "The choice of snippets had settled."
    DISTRUSTED = "distrusted", "The snippets looked off-topic or misleading, so none was used."
    TOO_LITTLE_ARRIVED = (
        "too_little_arrived",
        "The fetch was partial, and what had arrived was too little to trust.",
    )
    LOOKED_UP = "looked_up", "A look-up takes all of its hits at once."
    NO_SNIPPETS = "no_snippets", "There were no snippets to learn from."
    TAKES_NONE = "takes_none", "It takes no snippets."


class Taught(NamedTuple):
    """The own texts that a language model has labelled."""

    labels: Mapping[int, str] = {}  # by their places among the own texts
    weight: float = 0  # how many examples one counts as


@dataclass(frozen=True)
class TrainingData:
    """No test document is among it."""

    examples: Corpus
    given_examples: Batch  # as they are written, with any evidence
    given_own_texts: Batch
    reader: Reader
    pool: Pool
    snippets: Sequence[Snippet]  # those of the pool that may be taken
    snippet_texts: Batch
    web_labels: Integers  # the number of the class that each was searched for
    emit: Emit
    taught: Taught = Taught()  # noqa: RUF009

    @property
    def example_texts(self) -> Batch:
        return self.given_examples.read_by(self.reader)

    @property
    def own_texts(self) -> Batch:
        return self.given_own_texts.read_by(self.reader)

    def examples_alone(self) -> TrainingData:
        return replace(
            self,
            examples=self.examples.changed(unlabelled=()),
            given_own_texts=Batch([]),
            taught=Taught(),
            snippets=(),
            snippet_texts=Batch([]),
            web_labels=np.zeros(0, np.intp),
        )

    def one_row_a_label(self) -> TrainingData:
        examples = self.examples
        rows = [
            at for at, label in enumerate(examples.labels) for _ in examples.task.classes_in(label)
        ]
        texts = self.example_texts.rows(rows)
        return replace(self, examples=examples.one_row_a_label(), given_examples=texts)

    def describe(self, recipe: str, learner: str) -> Description:
        return Description(
            recipe=recipe,
            learner=learner,
            language=self.examples.language,
            classes=tuple(self.examples.classes),
            reader=self.reader,
        )


class Judgement(NamedTuple):
    """Of each snippet."""

    predicted: Integers
    confidence: Floats


class ClassTrust(Record):
    """A guard's view of one class's snippets. Both figures run from 0 to 1."""

    agreement: float
    weight: float


class Trainer(ABC):
    """A learner needs only `fit`. The other methods are the published method's, until replaced."""

    def __init__(self, data: TrainingData, iterations: int, per_iteration: int | None) -> None:
        self.data, self.iterations, self.per_iteration = data, iterations, per_iteration
        self.warnings: list[str] = []
        self.teacher: Model | None = None  # a larger model that labels texts for this one

    @abstractmethod
    def fit(self, taken: Taken) -> Model:
        """Learn from the examples and these snippets."""

    def judge(self, model: Model) -> Judgement:
        chances = model.probabilities(self.data.snippet_texts)
        known = model.has_evidence(self.data.snippet_texts)
        asked, rows = self.data.web_labels, np.arange(len(chances))
        agrees = model.description.task.chosen(chances)[rows, asked]  # with any of its labels
        predicted = np.where(agrees, asked, decide(chances))
        return Judgement(np.where(known, predicted, NO_PREDICTION), chances[rows, predicted])

    def tie_order(self) -> Integers:
        """Each snippet's rank among equally confident ones. The pool is sorted by content."""
        return np.arange(len(self.data.snippets))

    def offered(self, iteration: int) -> Booleans:
        """The snippets that this iteration may choose from."""
        return np.ones(len(self.data.snippets), bool)

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken | Stop:
        """The next training snippets, given each class's candidates, most confident first."""
        count = self.per_iteration or min(self.data.examples.class_sizes.values())
        chosen = dict(taken)
        for label, candidates in enumerate(ranked):
            fresh = (row for row in candidates.tolist() if row not in taken)
            chosen |= dict.fromkeys(islice(fresh, count), label)
        return Stop.NOTHING_TO_TAKE if chosen == taken else chosen

    def class_trust(self) -> dict[str, ClassTrust]:
        """Empty without a guard."""
        return {}

    def left_out_chances(self) -> dict[Document, Floats]:
        """Each example's probabilities under a fit without it. Empty if that is costly."""
        return {}

    def right_when_left_out(self) -> Booleans:
        """Whether each example is got right by a fit without it. Empty if that is costly."""
        return np.zeros(0, bool)

    def unguarded(self) -> Trainer:
        return self


def one_hot(labels: Integers, classes: int) -> Floats:
    """`NO_PREDICTION` gives a row of zeros."""
    return np.equal.outer(labels, np.arange(classes)).astype(float)
