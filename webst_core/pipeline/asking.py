"""A language model beside a finished classifier: as a second opinion, or as its peer."""

import math
import time
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Self

from webst_core.corpus.splits import Split
from webst_core.errors import InputError, LimitError
from webst_core.evaluation.answer_key import AnswerKey
from webst_core.evaluation.ways import Peer
from webst_core.events import Emit, ignore
from webst_core.model.decision import Prediction
from webst_core.model.model import Model
from webst_core.pipeline.looking_up import as_read_by
from webst_core.pipeline.teaching import brief_for_labelling
from webst_core.queries.brief import Brief
from webst_core.recipes.settings import Settings
from webst_core.sources.chat.endpoint import open_endpoint
from webst_core.sources.chat.labelling import Labeller
from webst_core.sources.chat.usage import Usage
from webst_core.sources.gate import Gate, Outgoing, approved_by_naming
from webst_core.sources.pool import Pool
from webst_core.text.arrays import even_sample
from webst_core.text.batch import Batch
from webst_core.wording import counted

USUAL_SHARE, MOST_ASKED = 0.2, 20_000
_MOST_PEER_TESTS = 2000


class SecondOpinion:
    """Making one sends nothing. `given` and `usage` fill as it is asked."""

    def __init__(self, name: str, brief: Brief, share: float = USUAL_SHARE) -> None:
        if not 0 <= share <= 1:
            raise InputError("The share of rows to ask about is from 0 to 1.")
        self.endpoint, self._brief, self._share = open_endpoint(name), brief, share
        self.given: dict[str, str] = {}  # a label for each text that it answered
        self.usage = Usage()

    @classmethod
    def for_model(cls, name: str, model: Model, share: float = USUAL_SHARE) -> Self:
        """A saved model knows its classes and their descriptions, but holds no example."""
        facts, described = model.description, model.card.descriptions if model.card else {}
        brief = Brief(
            descriptions={label: described.get(label, "") for label in facts.classes},
            language=facts.language,
            multi_label=facts.task.several,
            has_target=facts.has_target,
        )
        return cls(name, brief, share)

    def count_among(self, rows: int) -> int:
        count = math.floor(round(self._share * rows, 6))
        if count > MOST_ASKED:
            raise LimitError(
                f"A language model can be asked about {MOST_ASKED:,} rows at a time, and that "
                f"share is {count:,}. Choose a smaller one."
            )
        return count

    def least_sure(self, texts: Sequence[str], predictions: Sequence[Prediction]) -> list[int]:
        """The places of the rows to ask about."""
        rows = [at for at, text in enumerate(texts) if text.strip()]
        count = self.count_among(len(rows))
        rows.sort(key=lambda at: (not predictions[at].abstention, predictions[at].confidence))
        return list(islice((at for at in rows if self._brief.may_send(texts[at])), count))

    def labeller(self, texts: Sequence[str]) -> Labeller:
        purpose = f"for a second opinion on {counted(len(texts), 'row')}"
        return Labeller(self.endpoint, self._brief, purpose, texts, len(texts))

    def ask(self, texts: Sequence[str], emit: Emit, gate: Gate = approved_by_naming) -> None:
        doing = f"Asking {self.endpoint.model}"
        given, usage = self.labeller(texts).label(texts, doing, emit, gate)
        self.given, self.usage = self.given | given, self.usage + usage

    def revised(self, text: str, prediction: Prediction) -> Prediction:
        """Webst's own answer stands wherever the language model gave none."""
        if text not in self.given:
            return prediction
        return prediction._replace(label=self.given[text], answered_by=self.endpoint.model)

    def revise(
        self, texts: Sequence[str], predictions: Iterable[Prediction], emit: Emit = ignore
    ) -> list[Prediction]:
        revised = list(predictions)
        rows = self.least_sure(texts, revised)
        self.ask([texts[at] for at in rows], emit)
        for at in rows:
            revised[at] = self.revised(texts[at], revised[at])
        return revised


class PeerTest:
    """The language model alone, on a run's test documents. Their labels are never sent."""

    def __init__(
        self, name: str, split: Split, settings: Settings, struck: Collection[str] = ()
    ) -> None:
        self._split, self._brief = split, brief_for_labelling(split.examples, settings, struck)
        sample = even_sample(len(split.test), _MOST_PEER_TESTS)
        self._rows = [at for at in sample if self._brief.may_send(split.test[at].text)]
        if not self._rows:
            raise InputError("Comparing with a language model takes test documents.")
        self._texts = [split.test[at].text for at in self._rows]
        purpose = f"to classify {counted(len(self._texts), 'test text')}, without their labels"
        self._labeller = Labeller(
            open_endpoint(name), self._brief, purpose, self._texts, len(self._texts)
        )

    def outgoing(self) -> list[Outgoing]:
        return self._labeller.outgoing()

    def run(self, model: Model, pool: Pool, emit: Emit, gate: Gate = approved_by_naming) -> Peer:
        """`model` is only timed, on the same texts."""
        examples, name = self._split.examples, self._labeller.endpoint.model
        given, usage = self._labeller.label(self._texts, f"Asking {name}", emit, gate)
        key = AnswerKey(examples.classes, examples.task)
        truth = key.numbers(self._split.test[at].label for at in self._rows)
        model.predict(["A first text"])  # which loads the encoder
        started = time.perf_counter()
        model.predictions(Batch(as_read_by(model, self._texts, pool)))
        return Peer(
            name=name,
            rows=self._rows,
            right=(key.numbers(map(given.get, self._texts)) == truth).tolist(),
            answered=sum(text in given for text in self._texts) / len(self._texts),
            examples=self._labeller.examples_shown,
            usage=usage,
            webst_seconds=time.perf_counter() - started,
        )
