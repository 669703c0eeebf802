"""Classifying a whole table as a job. A page needs only its first rows, however large it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from webst_core.arms import Arm
from webst_core.corpus.corpus import tidy_text
from webst_core.errors import InputError
from webst_core.jobs.folder import FILES, Classification, JobFolder, Predictions
from webst_core.jobs.isolation import apart
from webst_core.jobs.searching import searching_for
from webst_core.model.decision import Prediction
from webst_core.model.quick_report import QuickReport
from webst_core.pipeline.classifying import text_columns_for, why_not_quick, with_predictions
from webst_core.pipeline.waiting import Times, classifying_times
from webst_core.projects.final_labels import Given, given_labels, with_final_labels
from webst_core.projects.project import Project
from webst_core.projects.remembering import heavy, remembered_table
from webst_core.queries.names import check_count
from webst_core.queries.plan import Plan
from webst_core.sources.gate import outgoing_of
from webst_core.store.job import Job
from webst_core.store.state import Role
from webst_core.store.storage import incoming_folder
from webst_core.tables.table import Stream, Table
from webst_core.tables.writing import write_table
from webst_core.text.cells import cell_text

_KEPT_FOR_EACH_EDITOR = 5
_SHOWN_ROWS, _SHOWN_CHARACTERS = 500, 20_000


class Summary(NamedTuple):
    top: Table  # with the predictions
    rows: int
    unsure: int
    predictions: Sequence[Prediction]  # of the rows at the top
    added: int  # columns
    quick: QuickReport | None


@dataclass(frozen=True)
class Classified:
    """A table that has been, or is being, classified."""

    project: Project
    job: Job

    @property
    def wanted(self) -> Classification:
        return self.project.jobs.folder(self.job).load(Classification)

    def summary(self, threshold: float) -> Summary:
        return _summary(self.project.folder, self.wanted.table, self.job.id, threshold)

    def times(self) -> Times | None:
        """Only where the quick way is worth offering."""
        wanted, folder = self.wanted, self.project.folder
        model = JobFolder(self.project.access, wanted.run).model(wanted.arm)
        if why_not_quick(model):
            return None
        sample = _first_rows(folder, wanted.table).texts(wanted.text_columns)
        return classifying_times(model, sample, _row_count(folder, wanted.table))

    def start_again(self, quick: bool) -> None:
        wanted = self.wanted
        self.project.jobs.cancel(self.job)
        run = JobFolder(self.project.access, wanted.run)
        start_classifying(self.project, run, wanted.arm, wanted.table, wanted.text_columns, quick)

    def checks(self) -> dict[int, str]:
        """By their rows."""
        table_id = self.wanted.table
        return {
            each.row: each.label for each in self.project.state.checks if each.table == table_id
        }

    def file(self, threshold: float, name: str) -> bytes:
        """In the form that the name's ending asks for."""
        access, given = self.project.access, given_labels(self.project)
        with incoming_folder(access.root) as aside:
            out, checks = aside / "classified", self.checks()
            apart(
                access.user.id,
                _write,
                access.folder,
                self.job.id,
                threshold,
                given,
                checks,
                name,
                out,
            )
            return out.read_bytes()


def _stream(folder: Path, table_id: str, predictions: Predictions, threshold: float) -> Stream:
    rows = remembered_table(folder, table_id).stream()
    return with_predictions(rows, predictions.rows, predictions.form(threshold))


def read_classified(folder: Path, job: str) -> tuple[Table, list[str], Predictions]:
    """The table, each row's text, and the predictions."""
    wanted = read_classification(folder, job)
    table = remembered_table(folder, wanted.table)
    return table, table.texts(wanted.text_columns), _predictions(folder, job)


def read_classification(folder: Path, job: str) -> Classification:
    return Classification.read(folder / "jobs" / job / FILES[Classification])


def _predictions(folder: Path, job: str) -> Predictions:
    return Predictions.read(folder / "jobs" / job / FILES[Predictions])


def _top(stream: Stream) -> Table:
    top = next(stream.chunks(_SHOWN_ROWS))
    rows = [[cell_text(cell)[:_SHOWN_CHARACTERS] for cell in row] for row in top.rows]
    return top.changed(rows=rows, workbook=None)


@heavy
def _first_rows(folder: Path, table_id: str) -> Table:
    return _top(remembered_table(folder, table_id).stream())


@heavy
def _row_count(folder: Path, table_id: str) -> int:
    return len(remembered_table(folder, table_id).rows)


@heavy
def _summary(folder: Path, table_id: str, job: str, threshold: float) -> Summary:
    predictions = _predictions(folder, job)
    unsure = sum(not each.is_sure(threshold) for each in predictions.rows)
    stream = _stream(folder, table_id, predictions, threshold)
    shown = predictions.rows[:_SHOWN_ROWS]
    return Summary(
        _top(stream), len(predictions.rows), unsure, shown, stream.added, predictions.quick
    )


def _write(
    folder: Path,
    job: str,
    threshold: float,
    given: dict[str, Given],
    checks: dict[int, str],
    name: str,
    out: Path,
) -> None:
    table, texts, predictions = read_classified(folder, job)
    stream = with_predictions(table.stream(), predictions.rows, predictions.form(threshold))
    with out.open("wb") as file:
        write_table(with_final_labels(stream, texts, given, checks), name, file)


def kept_tables_classified(project: Project, run: JobFolder, arm: Arm) -> tuple[JobFolder, ...]:
    """The finished jobs in which this model classified one of the project's own tables."""
    done = (
        Classified(project, j)
        for j in project.jobs.all()
        if (j.kind, j.status) == ("classify", "done")
    )
    return tuple(
        project.jobs.folder(each.job)
        for each in done
        if (each.wanted.run, each.wanted.arm) == (run.job, arm)
        and each.wanted.table in project.state.data.table_ids
    )


def classified_texts(job: JobFolder) -> dict[str, Prediction]:
    _, texts, predictions = read_classified(job.access.folder, job.job)
    return dict(zip(map(tidy_text, texts), predictions.rows, strict=True))


def latest_classified(project: Project, run: JobFolder, arm: Arm) -> Classified | None:
    """This user's own, or else anyone's."""
    started = (Classified(project, job) for job in project.jobs.all() if job.kind == "classify")
    fitting = [each for each in started if (each.wanted.run, each.wanted.arm) == (run.job, arm)]
    return min(fitting, key=lambda each: each.job.user != project.access.user.id, default=None)


def own_tables(project: Project) -> list[Role]:
    """Those of the project's tables that have rows without a label."""
    roles: tuple[Role, ...] = ("examples", "unlabelled")
    return [r for r in roles if project.state.data.table(r) and project.texts.has_unlabelled(r)]


def classify_own_table(project: Project, run: JobFolder, arm: Arm, role: Role) -> None:
    if (stored := project.state.data.table(role)) is None:
        raise InputError("That table is no longer in the project.")
    start_classifying(project, run, arm, stored.id, project.texts.columns(role).texts)


def start_classifying(
    project: Project,
    run: JobFolder,
    arm: Arm,
    table_id: str,
    columns: Sequence[str] = (),
    quick: bool = False,
) -> None:
    project.access.require("editor")
    texts = text_columns_for(run.model(arm), _first_rows(project.folder, table_id), columns)
    if searching := searching_for(run, arm):
        names = searching.names(remembered_table(project.folder, table_id).texts(texts))
        check_count(names)
        project.approvals.require(outgoing_of(Plan(classes={}, names=names), searching.sources))
    wanted = Classification(run=run.job, arm=arm, table=table_id, text_columns=texts, quick=quick)
    project.jobs.start_classifying(wanted)
    own = [
        j for j in project.jobs.all() if (j.kind, j.user) == ("classify", project.access.user.id)
    ]
    for job in own[_KEPT_FOR_EACH_EDITOR:]:
        project.jobs.delete(job)
