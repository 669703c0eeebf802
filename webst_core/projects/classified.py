"""Classifying one of a project's files, as a job, and how far that has come."""

from pathlib import Path
from typing import NamedTuple

from webst_core.arms import Arm
from webst_core.jobs.folder import Classification, JobFolder
from webst_core.jobs.searching import searching_for
from webst_core.model.decision import AnswerForm, Prediction
from webst_core.model.task import task_of
from webst_core.pipeline.classifying import why_not_quick
from webst_core.pipeline.waiting import Times, classifying_times
from webst_core.projects.project import Project
from webst_core.projects.remembering import Version, memoised
from webst_core.queries.names import check_count
from webst_core.queries.plan import Plan
from webst_core.sources.gate import outgoing_of
from webst_core.store.data import classes, database, predictions, rows
from webst_core.store.data.classes import Naming
from webst_core.store.data.files import File
from webst_core.store.data.rows import Row
from webst_core.store.job import Job

_TIMED_ROWS = 500


class Progress(NamedTuple):
    """How many of a file's texts have their prediction from where."""

    this_model: int
    other_models: int
    none: int

    @property
    def is_complete(self) -> bool:
        return not (self.other_models or self.none)


def version_of(project: Project, file: File) -> Version:
    """For what follows from its rows and predictions. A job may have just made those."""
    versions = database.versions(project.folder)
    return project.version.of_files.changed(predictions=versions["predictions"], size=file.size)


@memoised
def _makers(folder: Path, version: Version, file_id: int) -> list[tuple[str, str, int]]:
    return predictions.makers(folder, file_id)


def predicted_rows(
    folder: Path, version: Version, file_id: int, threshold: float
) -> tuple[AnswerForm, list[tuple[Row, Prediction]]]:
    """Rows without a text have no part in it."""
    naming = Naming(classes.all_classes(folder), task_of(bool(version.data.multi_label)))
    every_row = rows.predicted_in(folder, naming, file_id)
    found = [(row, said) for row, said, *_ in every_row if said and row.text]
    labels = {said.label for _, said in found if said.label}
    names = {
        *map(naming.name, naming.in_use),
        *(c for e in labels for c in naming.task.classes_in(e)),
    }
    return AnswerForm(sorted(names), threshold, task=naming.task), found


def makers_of(project: Project, file: File) -> set[tuple[str, str]]:
    """The run and the arm behind each of its predictions. Both are empty for a text with none."""
    makers = _makers(project.folder, version_of(project, file), file.id)
    return {(run, arm) for run, arm, _ in makers}


def classifying_progress(project: Project, file: File, run: JobFolder, arm: Arm) -> Progress:
    counts = {
        (maker, its_arm): count
        for maker, its_arm, count in _makers(project.folder, version_of(project, file), file.id)
    }
    ours, none = counts.pop((run.job, arm), 0), counts.pop(("", ""), 0)
    return Progress(ours, sum(counts.values()), none)


def files_to_classify(project: Project) -> list[File]:
    """Those that were added for that, the newest first, and others with texts that lack a label."""
    examples = project.files.all("examples")
    open_ones = [
        f for f in examples if _has_unlabelled(project.folder, project.version.of_files, f.id)
    ]
    return [*project.files.all("added")[::-1], *open_ones]


@memoised
def _has_unlabelled(folder: Path, version: Version, file_id: int) -> bool:
    return rows.has_unfiled(folder, file_id)


def latest_job(project: Project, file: File) -> Job | None:
    started = (job for job in project.jobs.all() if job.kind == "classify")
    return next((job for job in started if wanted_by(project, job).file == file.id), None)


def wanted_by(project: Project, job: Job) -> Classification:
    return project.jobs.folder(job).load(Classification)


def times_for(project: Project, file: File, run: JobFolder, arm: Arm) -> Times | None:
    """Only where the quick way is worth offering."""
    if why_not_quick(model := run.model(arm)):
        return None
    sample = [row.text for row in rows.first_of(project.folder, file.id, _TIMED_ROWS)]
    return classifying_times(model, sample, file.rows)


def start_classifying(
    project: Project, run: JobFolder, arm: Arm, file: File, quick: bool = False
) -> None:
    """Raises `ApprovalError` until the user has agreed to any name that it would look up."""
    project.access.require("editor")
    if searching := searching_for(run, arm):
        names = searching.names(row.text for row in rows.of_files(project.folder, [file]))
        check_count(names)
        project.approvals.require(outgoing_of(Plan(classes={}, names=names), searching.sources))
    earlier = latest_job(project, file)
    project.jobs.start("classify", Classification(run=run.job, arm=arm, file=file.id, quick=quick))
    if earlier:
        project.jobs.delete(earlier)


def start_again(project: Project, job: Job, quick: bool) -> None:
    wanted = wanted_by(project, job)
    project.jobs.cancel(job)
    if file := project.files.get(wanted.file):
        start_classifying(project, JobFolder(project.access, wanted.run), wanted.arm, file, quick)
