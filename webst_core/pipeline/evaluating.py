"""Scoring a saved model on newly labelled texts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from webst_core.corpus.corpus import Document
from webst_core.corpus.splits import spelled_like
from webst_core.evaluation.answer_key import AnswerKey
from webst_core.evaluation.label_scores import Marks
from webst_core.evaluation.shares import Checked
from webst_core.evaluation.significance import Difference, accuracy_interval, lead_of
from webst_core.events import Emit, ignore
from webst_core.label_sets import joined
from webst_core.model.card import ClassScore
from webst_core.model.model import Model
from webst_core.pipeline.classifying import Searching, classify
from webst_core.pipeline.looking_up import prepared_for
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.text.arrays import Booleans

Interval = tuple[float, float]  # of 95%


class ClassReport(NamedTuple):
    score: ClassScore
    precision_interval: Interval | None
    recall_interval: Interval | None


class Evaluation(NamedTuple):
    """The answer "unsure" is right for a text of no known class, and wrong for any other."""

    right: Booleans
    macro_f1: float
    micro_f1: float | None  # if a text may have several labels
    unsure: int
    classes: dict[str, ClassReport]
    notes: list[str]

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def interval(self) -> Interval:
        return accuracy_interval(self.accuracy, len(self.right))

    def lead_over(self, other: Evaluation) -> Difference:
        """Both must have scored the same texts."""
        return lead_of(self.right, other.right)


def evaluate_model(
    model: Model,
    documents: Sequence[Document],
    emit: Emit = ignore,
    searching: Searching | None = None,
) -> Evaluation:
    facts, form = model.description, model.answer_form
    documents, notes = spelled_like(facts.classes, documents, form.task, facts.everything_else)
    texts, key = [each.text for each in documents], AnswerKey(facts.classes, form.task)
    answers = list(map(form.answer, classify(model, texts, emit, len(texts), searching)))
    truth, said = key.numbers(each.label for each in documents), key.numbers(answers)
    names = np.array(key.answers, dtype=object)
    marks = Marks.of(names[truth].tolist(), names[said].tolist(), facts.classes, form.task)
    reports = {}
    for (label, each), claimed in zip(
        marks.class_scores().items(), marks.said.sum(axis=0), strict=True
    ):
        if label in facts.classes or each.documents:
            precision = _interval(each.precision, round(claimed))
            reports[label] = ClassReport(each, precision, _interval(each.recall, each.documents))
    micro_f1 = marks.micro_f1 if form.task.several else None
    return Evaluation(said == truth, marks.macro_f1, micro_f1, answers.count(None), reports, notes)


def right_under_new_names(
    model: Model, names: Mapping[str, str], prepared: PreparedSplit
) -> list[bool]:
    """For each test document. `names` are what the model's classes are called now, if anything."""
    form, answers = model.answer_form, list[str | None]()
    for prediction in model.predictions(prepared_for(model, prepared).test):
        renamed = [names[each] for each in form.classes_in(form.answer(prediction)) if names[each]]
        answers.append(joined(renamed) if renamed else None)
    return list((prepared.key.numbers(answers) == prepared.truth).tolist())


def checked_rows(
    model: Model, documents: Sequence[Document], emit: Emit, searching: Searching | None
) -> tuple[list[Checked], list[str]]:
    """With a note on any label that is no class."""
    facts = model.description
    documents, notes = spelled_like(facts.classes, documents, facts.task, facts.everything_else)
    predictions = classify(
        model, (each.text for each in documents), emit, len(documents), searching
    )
    return [Checked(p, each.label) for p, each in zip(predictions, documents, strict=True)], notes


def _interval(share: float | None, out_of: int) -> Interval | None:
    return None if share is None else accuracy_interval(share, out_of)
