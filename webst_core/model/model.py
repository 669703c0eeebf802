"""A trained classifier: its classes, and the scorers whose sum decides among them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator
from scipy.special import logsumexp

from webst_core.errors import InputError
from webst_core.model.card import Card
from webst_core.model.decision import AnswerForm, Doubt, Prediction
from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.entailment_scorer import EntailmentScorer
from webst_core.model.scorer import Scorer
from webst_core.model.task import ONE_LABEL, SeveralLabels, Task
from webst_core.model.word_scorer import WordScorer
from webst_core.records import Record
from webst_core.text.arrays import Booleans, Floats
from webst_core.text.batch import Batch
from webst_core.text.cells import cell_text, plain_cell
from webst_core.text.language_codes import LanguageCode
from webst_core.text.parts import Text
from webst_core.text.reader import Reader

if TYPE_CHECKING:
    import pandas as pd

_MISFIT_SLOPE, _LOG_ODDS_AT_THE_BOUND = 12, -0.4  # of the class for everything else


class Description(Record):
    """All of a model but its scorers and its card."""

    recipe: str
    learner: str
    language: LanguageCode
    classes: tuple[str, ...]
    reader: Reader | None = None  # formats 1 and 2 read a text as it is, and embed its opening
    has_target: bool = False  # whether a text's first line is the word to classify
    # Which hits it reads beside a name. The baseline of a look-up reads none.
    look_up: Literal["none", "about_the_name", "top"] | None = None
    threshold: float = Field(0, ge=0, le=1)  # the least confidence for an answer
    abstains: bool = False  # from foreign and off-topic texts, even at a threshold of zero
    catch_alls: tuple[str, ...] = ()  # in format 5, classes that suit a text on any subject
    everything_else: str | None = None  # the class that off-topic texts are given
    multi_label: SeveralLabels | None = None

    @model_validator(mode="after")
    def _check_classes(self) -> Self:
        if self.everything_else not in (None, *self.classes):
            raise ValueError("everything_else is no class")
        return self

    @property
    def task(self) -> Task:
        return self.multi_label or ONE_LABEL

    def for_task(self, task: Task) -> Self:
        return self.changed(multi_label=task if task.several else None)

    def reading(self, batch: Batch) -> Batch:
        read = batch.read_by(self.reader)
        return read.with_targets() if self.has_target else read

    @property
    def reads_names(self) -> bool:
        return self.has_target or self.look_up is not None

    @property
    def searches(self) -> bool:
        return self.look_up not in (None, "none")


@dataclass(frozen=True, eq=False)
class Model:
    description: Description
    scorers: Sequence[Scorer]
    card: Card | None = None

    @property
    def classes_(self) -> NDArray[Any]:
        return np.array(self.description.classes, dtype=object)

    def predict(self, texts: Iterable[str | Text]) -> NDArray[Any]:
        """The most probable class of each text. Several are joined by "; "."""
        labels, _ = self.best_answers(self.predict_proba(texts))
        return np.array(list(map(self.description.task.cell, labels)), dtype=object)

    def best_answers(self, chances: Floats) -> tuple[list[str], Floats]:
        return self.description.task.best_answers(chances, self.description.classes)

    def predict_proba(self, texts: Iterable[str | Text]) -> Floats:
        """A row for each text and a column for each of `classes_`."""
        return self.probabilities(as_batch(texts))

    def classify(self, texts: Iterable[object]) -> pd.DataFrame:
        """The columns that `webst predict` adds: a class or "unsure", the confidence, and why."""
        return self.answers_frame(texts, lambda read: self.predictions(Batch(read)))

    def answers_frame(
        self,
        texts: Iterable[object],
        predict: Callable[[Iterable[str | Text]], Iterable[Prediction]],
        shows_answerer: bool = False,
    ) -> pd.DataFrame:
        import pandas as pd  # slow to import, and the command does without

        cells = ("" if cell is pd.NA else cell for cell in _column(texts))
        read = (cell if isinstance(cell, Text) else cell_text(plain_cell(cell)) for cell in cells)
        form = self.answer_form._replace(shows_answerer=shows_answerer)
        return pd.DataFrame(
            list(map(form.cells, predict(read))),
            index=texts.index if isinstance(texts, pd.Series | pd.DataFrame) else None,
            columns=list(form.columns),
        )

    @property
    def answer_form(self) -> AnswerForm:
        facts = self.description
        return AnswerForm(facts.classes, facts.threshold, facts.searches, facts.task)

    def with_threshold(self, threshold: float) -> Model:
        """A copy that also calls less confident texts unsure."""
        return replace(self, description=self.description.changed(threshold=threshold))

    def predictions(self, batch: Batch) -> list[Prediction]:
        labels, confidences = self.best_answers(self.probabilities(batch))
        confidences = np.where(self.has_evidence(batch), confidences.round(4), 0.0)
        off_topic = (self.misfit(batch) > 0) & ~np.isin(labels, self.description.catch_alls)
        off_topic &= self.description.everything_else is None  # which takes such texts
        predictions = list(
            map(Prediction, labels, confidences.tolist(), off_topic.tolist(), strict=True)
        )
        if self.description.abstains:
            for row in np.flatnonzero(off_topic & (confidences > 0)).tolist():
                predictions[row] = predictions[row]._replace(abstention=Doubt.FITS_NO_CLASS)
            for row in self._unreadable(batch):
                predictions[row] = predictions[row]._replace(abstention=Doubt.FOREIGN)
        for row, found in batch.evidence.items():
            predictions[row] = predictions[row]._replace(evidence=found.said, link=found.link)
        return predictions

    def _unreadable(self, batch: Batch) -> list[int]:
        words = self.scorer(WordScorer)
        if words is None or any(scorer.reads_other_languages() for scorer in self.scorers):
            return []
        return self.read(batch).foreign_rows(words.language, words.cut)

    def probabilities(self, batch: Batch) -> Floats:
        return self.description.task.chances(self.scores(batch))

    def scores(self, batch: Batch) -> Floats:
        scores = self._sum(batch, lambda scorer, so_far, texts: scorer.scores_after(so_far, texts))
        if (other := self.description.everything_else) is not None:
            # It overtakes a doubtful class sooner than a clear one.
            log_odds = _MISFIT_SLOPE * self.misfit(batch) + _LOG_ODDS_AT_THE_BOUND
            at = self.description.classes.index(other)
            scores[:, at] = np.maximum(scores[:, at], logsumexp(scores, axis=1) + log_odds)
        return scores

    def leanings(self, batch: Batch) -> Floats:
        return self._sum(batch, lambda scorer, _, texts: scorer.leanings(texts))

    def _sum(self, batch: Batch, score: Callable[[Scorer, Floats, Batch], Floats]) -> Floats:
        total = np.zeros((len(batch), len(self.description.classes)))
        for scorer in self.scorers:
            texts = self.read(batch).part(scorer.reads)
            scores = scorer.share * score(scorer, total, texts)
            if scorer.reads == "evidence":  # a name without any falls back on itself
                scores[[not text for text in texts.texts]] = 0
            total += scores
        return total

    def has_evidence(self, batch: Batch) -> Booleans:
        """A name need be no known word."""
        if self.description.reads_names:
            return np.array(
                [any(map(str.isalnum, name)) for name in batch.part("target").texts], bool
            )
        found = [scorer.has_evidence(self.read(batch)) for scorer in self.scorers]
        return np.asarray(np.any(found, axis=0))

    def misfit(self, batch: Batch) -> Floats:
        found = [each.misfit(self.read(batch).part(each.reads)) for each in self.scorers]
        return np.asarray(np.max(found, axis=0))

    def read(self, batch: Batch) -> Batch:
        return self.description.reading(batch)

    def scorer[S: Scorer](self, kind: type[S]) -> S | None:
        return next((each for each in self.scorers if isinstance(each, kind)), None)

    @property
    def is_thorough(self) -> bool:
        return self.scorer(EntailmentScorer) is not None

    def without_entailment(self) -> Model:
        """For going through many texts, where a rough answer will do."""
        quick = [each for each in self.scorers if not isinstance(each, EntailmentScorer)]
        return replace(self, scorers=quick)

    @property
    def vocabulary(self) -> tuple[str, ...]:
        words = (each.vocabulary for each in self.scorers if isinstance(each, WordScorer))
        return sum(words, ())

    @property
    def encoder(self) -> str | None:
        embedding = self.scorer(EmbeddingScorer)
        return embedding.encoder if embedding else None


def _column(texts: Iterable[Any]) -> Iterable[Any]:
    shape = getattr(texts, "shape", None)
    if shape and len(shape) == 2 and shape[1] == 1:  # a table of one column
        return np.asarray(texts)[:, 0]
    if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
        raise InputError("Pass a list or a single column of texts.")
    return texts


def as_batch(texts: Iterable[str | Text]) -> Batch:
    batch = Batch(_column(texts))
    for position, text in enumerate(batch.texts):
        if not isinstance(text, str):
            raise InputError(f"Item {position} is {text!r}, not a text.")
    return batch
