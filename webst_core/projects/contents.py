"""What is in a classified file, and the random rows that are checked to correct that."""

import heapq
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from webst_core.evaluation.breakdown import Breakdown, break_down, splitting_columns
from webst_core.evaluation.shares import Checked, Tally, corrected_shares
from webst_core.model.decision import AnswerForm
from webst_core.projects.classified import predicted_rows, version_of
from webst_core.projects.following import new_topics_in, trend_in
from webst_core.projects.labelled import FEWEST_CHECKS
from webst_core.projects.project import Project
from webst_core.projects.remembering import Version, heavy, remembered_table
from webst_core.projects.workbench import CHECKED, Workbench
from webst_core.reporting.contents import QUOTED_CHARACTERS, Contents
from webst_core.store.data import files, rows
from webst_core.store.data.files import File
from webst_core.wording import shortened

ADVISED_CHECKS = 40
_MOST_CHECKS, _TYPICAL = 500, 3


class _Survey(NamedTuple):
    classes: list[str]
    tally: Tally
    typical: dict[str, list[str]]
    columns: list[str]
    sample: list[int]


class FileContents:
    """Of a file whose every text has a prediction."""

    def __init__(self, project: Project, file: File) -> None:
        self._project, self._file, threshold = project, file, project.state.threshold
        self._given = (project.folder, version_of(project, file), file.id, threshold)
        self._survey = survey = _survey(*self._given)
        self.form = AnswerForm(survey.classes, threshold, task=project.naming.task)
        self.columns = survey.columns
        self._sample = Workbench(project).rows(survey.sample)
        self.checks = sum(row.by == CHECKED for row in self._sample)

    def checked(self) -> list[Checked]:
        """Up to the first row that has no label, since one that is skipped would bias the rest.

        A row that had a label already needs no check.
        """
        found = []
        for row in self._sample:
            if not (row.label and row.prediction):
                break
            found.append(Checked(row.prediction, row.label))
        return found

    def to_check(self) -> list[int]:
        return [row.id for row in self._sample if not row.label]

    def contents(self, split_by: str = "") -> Contents:
        survey, checked, corrected = self._survey, self.checked(), None
        if len(checked) >= min(FEWEST_CHECKS, survey.tally.rows) > 0:
            corrected = corrected_shares(survey.tally, checked, self.form)
        breakdown = _breakdown(*self._given, split_by) if split_by in self.columns else None
        return Contents(
            self._file.name,
            self.form,
            survey.tally,
            survey.typical,
            corrected,
            breakdown,
            trend_in(self._project, self._file),
            new_topics_in(self._project, self._file),
        )


@heavy
def _survey(folder: Path, version: Version, file_id: int, threshold: float) -> _Survey:
    form, found = predicted_rows(folder, version, file_id, threshold)
    candidates: dict[str, dict[str, float]] = defaultdict(dict)
    for row, prediction in found:
        for label in form.classes_in(form.answer(prediction)):
            candidates[label][row.text] = prediction.confidence
    typical = {
        label: [
            shortened(t, QUOTED_CHARACTERS)
            for t in heapq.nlargest(_TYPICAL, sure, sure.__getitem__)
        ]
        for label, sure in candidates.items()
    }
    file, ids, columns = files.find(folder, file_id), rows.with_a_text(folder, file_id), []
    if file and file.table:
        columns = splitting_columns(remembered_table(folder, file.table), file.columns.texts)
    # The same for every model, so that checks outlast a retraining.
    sample = random.Random(file.table or "" if file else "").sample(
        ids, min(len(ids), _MOST_CHECKS)
    )
    tally = Tally.of((prediction for _, prediction in found), form)
    return _Survey(list(form.classes), tally, typical, columns, sample)


@heavy
def _breakdown(
    folder: Path, version: Version, file_id: int, threshold: float, column: str
) -> Breakdown:
    form, found = predicted_rows(folder, version, file_id, threshold)
    file = files.find(folder, file_id)
    assert file and file.table
    cells = remembered_table(folder, file.table).column(column)
    answers = [form.counted_as(prediction) for _, prediction in found]
    return break_down(column, [cells[row.position] for row, _ in found], answers)
