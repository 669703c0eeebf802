"""What is in a classified table, and the random rows that are checked to correct that."""

import heapq
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from webst_core.corpus.corpus import renamed_label
from webst_core.evaluation.breakdown import Breakdown, break_down, splitting_columns
from webst_core.evaluation.shares import Checked, Tally, corrected_shares
from webst_core.model.decision import AnswerForm, Prediction
from webst_core.model.task import unsure_among
from webst_core.projects.classified import Classified, read_classification, read_classified
from webst_core.projects.remembering import heavy
from webst_core.reporting.contents import Contents
from webst_core.store.state import Check
from webst_core.wording import shortened

FEWEST_CHECKS, ADVISED_CHECKS = 10, 40
_MOST_CHECKS, _TYPICAL, _READ_CHARACTERS, _QUOTED_CHARACTERS = 500, 3, 20_000, 240


class Sampled(NamedTuple):
    row: int
    text: str
    prediction: Prediction


class _Survey(NamedTuple):
    name: str
    form: AnswerForm
    tally: Tally
    typical: dict[str, list[str]]
    columns: list[str]
    sample: list[Sampled]


class FileContents:
    def __init__(self, classified: Classified) -> None:
        self._classified, project = classified, classified.project
        self._job = (
            project.folder,
            classified.wanted.table,
            classified.job.id,
            project.state.threshold,
        )
        self._survey = _survey(*self._job)
        self.form, self.columns = self._survey.form, self._survey.columns

    def checked(self) -> list[tuple[Sampled, str]]:
        """Up to the first row that has no label, since one that is skipped would bias the rest."""
        labels, found = self._classified.checks(), []
        for sampled in self._survey.sample:
            if sampled.row not in labels:
                break
            found.append((sampled, self._as_the_model_calls_it(labels[sampled.row])))
        return found

    def next_to_check(self) -> Sampled | None:
        return next(iter(self._survey.sample[len(self.checked()) :]), None)

    def check(self, row: int, label: str) -> None:
        """An empty label takes the check back."""
        project, table_id = self._classified.project, self._classified.wanted.table
        now = set(project.labels.classes())
        names = {old: new for old, new in project.state.data.renamed if new and old not in now}
        label = label and renamed_label(label, names, self.form.task)
        others = [each for each in project.state.checks if each[:2] != (table_id, row)]
        project.update(checks=[*others, *([Check(table_id, row, label)] if label else [])])

    def contents(self, split_by: str = "") -> Contents:
        survey, checked = (
            self._survey,
            [Checked(row.prediction, said) for row, said in self.checked()],
        )
        corrected = None
        if len(checked) >= min(FEWEST_CHECKS, survey.tally.rows) > 0:
            corrected = corrected_shares(survey.tally, checked, survey.form)
        breakdown = _breakdown(*self._job, split_by) if split_by in self.columns else None
        return Contents(
            survey.name, survey.form, survey.tally, survey.typical, corrected, breakdown
        )

    def _as_the_model_calls_it(self, label: str) -> str:
        """Its class may have been renamed since this model was trained."""
        renamed, classes = self._classified.project.state.data.renamed, self.form.classes
        names = {new: old for old, new in renamed if old in classes and new not in ("", *classes)}
        return renamed_label(label, names, self.form.task)


@heavy
def _survey(folder: Path, table_id: str, job: str, threshold: float) -> _Survey:
    """Rows without a text have no part in it."""
    table, texts, predictions = read_classified(folder, job)
    form, rows = predictions.form(threshold), [at for at, text in enumerate(texts) if text.strip()]
    candidates: dict[str, dict[str, float]] = defaultdict(dict)
    for at in rows:
        for label in form.classes_in(form.answer(predictions.rows[at])):
            candidates[label][texts[at]] = predictions.rows[at].confidence
    typical = {
        label: [
            shortened(t, _QUOTED_CHARACTERS)
            for t in heapq.nlargest(_TYPICAL, sure, sure.__getitem__)
        ]
        for label, sure in candidates.items()
    }
    # The same for every model, so that checks outlast a retraining.
    drawn = random.Random(table_id).sample(rows, min(len(rows), _MOST_CHECKS))
    read = read_classification(folder, job).text_columns
    return _Survey(
        table.name,
        form,
        Tally.of((predictions.rows[at] for at in rows), form),
        typical,
        splitting_columns(table, read),
        [Sampled(at, texts[at][:_READ_CHARACTERS], predictions.rows[at]) for at in drawn],
    )


@heavy
def _breakdown(folder: Path, table_id: str, job: str, threshold: float, column: str) -> Breakdown:
    table, texts, predictions = read_classified(folder, job)
    form, cells, answers = predictions.form(threshold), [], []
    for cell, text, prediction in zip(table.column(column), texts, predictions.rows, strict=True):
        if text.strip():
            answer = form.answer(prediction)
            cells.append(cell)
            answers.append(form.classes_in(answer) if answer else [unsure_among(form.classes)])
    return break_down(column, cells, answers)
