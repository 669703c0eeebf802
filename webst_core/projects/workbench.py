"""Every row of a project, with its label, who gave that, and what the model makes of it."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from webst_core.jobs.folder import JobFolder
from webst_core.label_sets import NO_LABEL
from webst_core.model.decision import AnswerForm, Prediction
from webst_core.model.task import task_of
from webst_core.projects.project import Project
from webst_core.projects.remembering import elsewhere, remembered_table
from webst_core.store.data import classes, database, rows, searching
from webst_core.store.data.classes import Naming
from webst_core.store.data.files import File
from webst_core.store.data.rows import Predicted
from webst_core.store.data.searching import Search, Testing
from webst_core.store.storage import incoming_folder
from webst_core.tables.formats.content import unpacked_name
from webst_core.tables.table import Stream, Table, unique_name
from webst_core.tables.writing import write_table

IN_THE_FILE, BY_THE_MODEL, CHECKED = "the file", "the model", "a checked row"


class Taught(NamedTuple):
    label: str
    classes: list[int]
    by: str


class Shown(NamedTuple):
    id: int
    text: str
    label: str  # empty if it has none
    classes: list[int]
    by: str  # who gave it
    by_hand: bool
    is_test: bool
    prediction: Prediction | None
    guess: list[int]  # the prediction's classes
    taught: Taught | None = None  # only where it has no label

    @property
    def with_taught(self) -> Shown:
        """For display. Nothing counts a teacher's label as a person's."""
        return self._replace(**self.taught._asdict(), taught=None) if self.taught else self


def shown(found: Predicted, naming: Naming, testing: Testing) -> Shown:
    row, prediction, guess = found[:3]
    label = naming.label(row.classes, testing.is_judged(row.file, row.source))
    by = {"file": IN_THE_FILE, "check": CHECKED}.get(row.source) or row.by or "you"
    taught = None
    if not label and (taught_label := naming.label(found.taught)):
        ids = [each.id for each in naming.classes_in(found.taught)]
        taught = Taught(taught_label, ids, f"{found.teacher} (model-labelled)")
    return Shown(
        row.id,
        row.text,
        label,
        [each.id for each in naming.classes_in(row.classes)],
        by if label else "",
        row.source != "file",
        bool(label) and testing.is_test(row.file, row.source, row.is_held_out),
        prediction,
        [each.id for each in naming.classes_in(guess)],
        taught,
    )


class Workbench:
    def __init__(self, project: Project) -> None:
        self._project, self._folder = project, project.folder
        run = project.runs.in_use()
        self._run = JobFolder(project.access, run.id) if run else None

    @property
    def suggested(self) -> list[str]:
        return [each.text for each in self._run.advice().suggestions] if self._run else []

    @property
    def has_taught(self) -> bool:
        teaching = self._run.result().teaching if self._run else None
        return bool(teaching and teaching.labelled)

    @property
    def version(self) -> object:
        """It changes when a search might find other rows, but not for a label."""
        self._project.access.require()
        versions = database.versions(self._folder)
        return versions["files"], versions["predictions"], self._project.state.threshold

    def find(self, wanted: Search) -> list[int]:
        project = self._project
        given = (project.naming, project.texts.testing(), wanted, project.state.threshold)
        return searching.search(self._folder, *given, self.suggested)

    def rows(self, ids: Sequence[int]) -> list[Shown]:
        naming, testing = self._project.naming, self._project.texts.testing()
        found = rows.predicted_for(self._folder, naming, ids)
        return [shown(each, naming, testing) for each in found]

    def download(self, file: File, name: str) -> bytes:
        """The user's own table, with Webst's columns, in the form that `name` ends in."""
        project = self._project.reopened()
        data, threshold = project.state.data, project.state.threshold
        with incoming_folder(project.access.root) as aside:
            given = (self._folder, file, bool(data.multi_label), project.texts.testing(), threshold)
            elsewhere(project.access.user.id, file.size, _write, *given, name, aside / "table")
            return (aside / "table").read_bytes()


def download_name(file: File, ending: str) -> str:
    return f"{PurePath(unpacked_name(file.name)).stem}-classified.{ending}"


def _write(
    folder: Path,
    file: File,
    multi_label: bool,
    testing: Testing,
    threshold: float,
    name: str,
    out: Path,
) -> None:
    with database.reading(folder):
        naming = Naming(classes.all_classes(folder), task_of(multi_label))
        found = list(rows.predicted_in(folder, naming, file.id))
    has_evidence = any(each.prediction and each.prediction.found for each in found)
    was_asked = any(each.prediction and each.prediction.answered_by for each in found)
    names = list(map(naming.name, naming.in_use))
    form = AnswerForm(names, threshold, has_evidence, naming.task, was_asked)
    table = _own_table(folder, file, found)

    def cells() -> Iterator[list[Any]]:
        for own, each in zip(table.rows, found, strict=True):
            row = shown(each, naming, testing).with_taught
            said = form.cells(row.prediction) if row.prediction else [""] * len(form.columns)
            final = (said[0], row.prediction.answered_by or BY_THE_MODEL if row.prediction else "")
            if row.label:
                final = ("" if row.label == NO_LABEL else row.label, row.by)
            yield [*own, *said, *final]

    added = [unique_name(each, table.columns) for each in (*form.columns, "final", "final_from")]
    stream: Stream = table.stream()
    with out.open("wb") as target:
        whole = stream._replace(columns=table.columns + added, rows=cells(), added=len(added))
        write_table(whole, name, target)


def _own_table(folder: Path, file: File, found: Sequence[Predicted]) -> Table:
    if file.table is None:
        return Table(name=file.name, columns=["text"], rows=[[each.row.text] for each in found])
    table = remembered_table(folder, file.table)
    removed = set(range(len(table.rows))) - {each.row.position for each in found}
    return table.without_rows(removed) if removed else table
