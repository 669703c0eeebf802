"""A project of format 5 or earlier, into files, rows, classes and a log of labels.

Those formats kept labels beside the tables, by their texts, and knew a class only by its name.
The old data stays in the project's state until all is done, so a conversion that is cut short is
done again.
"""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from webst_core.arms import Arm
from webst_core.corpus.from_table import ReadRows, read_rows
from webst_core.errors import InputError
from webst_core.jobs.folder import FILES, Request
from webst_core.jobs.isolation import apart
from webst_core.jobs.recording import record_run
from webst_core.label_sets import NO_LABEL, parted
from webst_core.migrations.projects import DAMAGE
from webst_core.model.decision import Prediction
from webst_core.model.quick_report import QuickReport
from webst_core.model.task import task_of
from webst_core.projects import importing, labelled
from webst_core.projects.remembering import Version
from webst_core.queries.plan import ClassEdits
from webst_core.recipes.auto.options import EVERYTHING_ELSE
from webst_core.recipes.common_options import SEED
from webst_core.records import Id, Record, fingerprint
from webst_core.store import job_rows, project_rows, tables
from webst_core.store.access import Access
from webst_core.store.data import classes, database, files, labels, predictions, rows
from webst_core.store.data.classes import Class, Ids, Naming, as_ids
from webst_core.store.data.files import File, Role
from webst_core.store.data.labels import Label
from webst_core.store.database import transaction
from webst_core.store.job import Job
from webst_core.store.state import ProjectState, stored_state
from webst_core.tables.columns import Columns
from webst_core.tables.labels import label_key
from webst_core.tables.table import Table

_IDLE = "Labels whose rows had gone"


class _Table(Record):
    id: Id
    columns: Columns = Columns()


class _Answer(NamedTuple):
    text: str
    label: str
    row: str = ""  # a fingerprint of its cells
    by: str = ""
    replaces: str = ""  # the file's label. It was idle once that had changed.
    is_a_set: bool = False
    is_confirmed: bool = False


class _Data(Record):
    examples: _Table | None = None
    test: _Table | None = None
    unlabelled: _Table | None = None
    descriptions: tuple[tuple[str, str], ...] = ()
    answers: tuple[_Answer, ...] = ()
    hold_out: bool = True
    language: str | None = None
    multi_label: bool | None = False
    renamed: tuple[tuple[str, str], ...] = ()  # an empty name deleted a class


class _Earlier(Record):
    data: _Data
    edits: dict[str, ClassEdits] = {}  # noqa: RUF012
    checks: tuple[tuple[str, int, str], ...] = ()  # a table, a row's position and a label
    restored: tuple[str, str] | None = None  # the run in use, while the other was the newest


class _Classification(Record):
    run: Id
    arm: Arm
    table: Id
    text_columns: tuple[str, ...]
    quick: bool = False


class _Predictions(Record):
    classes: tuple[str, ...]
    rows: tuple[Prediction, ...]
    shows_evidence: bool = False
    multi_label: bool = False
    quick: QuickReport | None = None


def convert_if_needed(access: Access) -> bool:
    """Whoever first opens it does that, even a viewer. Returns whether it was needed."""
    if stored_state(access).earlier is None:
        return False
    root, project = access.root, access.project
    with FileLock(root / "converting.lock"):
        if (state := stored_state(access)).earlier is None:
            return True
        jobs = job_rows.of_project(root, project)[::-1]
        state, kept = apart(access.user.id, converted, access.folder, state, jobs)
        with transaction(root):
            for job in kept:
                job_rows.update(root, job, chosen=job.chosen)
            job_rows.delete_of_kind(root, project, "classify")
            project_rows.write_state(root, project, state.model_dump_json())
    drop_classifications(access.folder, jobs)
    return True


def drop_classifications(folder: Path, jobs: Sequence[Job]) -> None:
    for job in jobs:
        if job.kind == "classify":
            shutil.rmtree(folder / "jobs" / job.id, ignore_errors=True)


def converted(folder: Path, state: ProjectState, jobs: list[Job]) -> tuple[ProjectState, list[Job]]:
    """`jobs` are oldest first. Those that classified a table live on as its rows' predictions."""
    earlier = _Earlier.model_validate(state.earlier)
    kept = _with_the_model_in_use([job for job in jobs if job.kind != "classify"], earlier)
    database.create(folder)
    with database.writing(folder):
        conversion = _Conversion(folder, earlier, state)
        conversion.convert(jobs, kept)
        # The same for each copy of this project, so that a restore knows it again.
        stamp = fingerprint(state.earlier)
        database.set_versions(folder, {"files": stamp, "labels": stamp, "predictions": stamp})
    data = state.data.changed(multi_label=conversion.multi_label or state.data.multi_label)
    version, stands_for = Version(files=stamp, labels=stamp, data=data), None
    with suppress(InputError):
        # Checks that now test, or correct an example, put its runs out of date.
        if not (labelled.tests_on_checks(folder, version) or conversion.checks_correct):
            stands_for = labelled.digest(folder, version), _as_fingerprinted(earlier.data)
    settings = state.settings.changed(everything_else=None)
    return state.changed(earlier=None, converted=stands_for, data=data, settings=settings), kept


def _as_fingerprinted(data: _Data) -> dict[str, Any]:
    given = data.model_dump(mode="json", exclude_defaults=True)
    if data.answers:
        given["answers"] = [[each.text, each.label] for each in data.answers]
    return given


def _with_the_model_in_use(jobs: list[Job], earlier: _Earlier) -> list[Job]:
    runs = [job for job in jobs if (job.kind, job.status) == ("train", "done")]
    chosen = {job.id: job.started for job in runs}
    if runs and earlier.restored and earlier.restored[1] == runs[-1].id:
        chosen[earlier.restored[0]] = runs[-1].started + 1
    return [job.changed(chosen=chosen.get(job.id)) for job in jobs]


class _Conversion:
    def __init__(self, folder: Path, earlier: _Earlier, state: ProjectState) -> None:
        self._folder, self._earlier, self._settings = folder, earlier, state.settings
        self.multi_label, self._renamed = earlier.data.multi_label, dict(earlier.data.renamed)
        self.checks_correct = False
        self._by_table: dict[str, File] = {}
        self._texts: dict[str, str] = {}  # by the fingerprints of their rows' cells

    def convert(self, jobs: Sequence[Job], kept: Sequence[Job]) -> None:
        data, folder = self._earlier.data, self._folder
        if data.examples:
            self._add(data.examples, "examples")
        if data.unlabelled:
            own = data.unlabelled.columns.changed(label="")
            self._add(data.unlabelled.changed(columns=own), "examples")
        if data.test:
            self._add(data.test, "test")
        learned = files.all_files(folder)
        self._describe_classes()
        for job in kept:
            self._name_classes_of(job)
        in_use = max(kept, key=lambda job: job.chosen or 0, default=None)
        if in_use and in_use.chosen:
            with suppress(*DAMAGE):
                record_run(folder, in_use.id)
        for job in jobs:
            if job.kind == "classify":
                with suppress(*DAMAGE):
                    self._add_classified(job)
        self._add_checks()
        self._add_answers(learned)
        importing.settle_classes(folder)
        reading = importing.Reading(multi_label=self.multi_label, seed=self._settings[SEED])
        importing.draw_the_held_out(folder, reading)

    def _add(self, stored: _Table, role: Role) -> File:
        """A table that is damaged stays a file without rows, which a backup then reports."""
        file = File(name="A damaged file", role=role, table=stored.id, columns=stored.columns)
        try:
            table = tables.read_table(self._folder, stored.id)
        except DAMAGE:
            return files.save(self._folder, file)
        read = ReadRows([""] * len(table.rows), [None] * len(table.rows), False, table.notes)
        with suppress(InputError):  # its columns can still be chosen anew
            file = file.changed(columns=stored.columns.resolve(table).settled)
            read = read_rows(table, file.columns, self.multi_label)
        self.multi_label = read.multi_label if self.multi_label is None else self.multi_label
        if role == "examples" and self._earlier.data.answers:
            self._texts |= zip(map(fingerprint, table.rows), read.texts, strict=True)
        named = {name for names in read.labels for name in names or ()} & self._renamed.keys()
        file = file.changed(
            name=table.name,
            rows=len(table.rows),
            size=len(table.model_dump_json()),
            notes=read.notes,
            matches={label_key(name): self._formerly(name) for name in sorted(named)},
        )
        file = self._by_table[stored.id] = importing.add_rows(self._folder, file, read)
        return file

    def _called(self, name: str) -> int:
        return classes.match(self._folder, [name])[name]

    def _formerly(self, name: str) -> int:
        """The class that this name was renamed to, merged into or deleted as."""
        if today := self._renamed.get(name, name):
            return self._called(today)
        known = classes.all_classes(self._folder)
        deleted = next((each for each in known if each.is_deleted and each.name == name), None)
        deleted = deleted or Class(id=len(known) + 1, name=name, is_deleted=True)
        classes.save(self._folder, [deleted])
        return deleted.id

    def _ids(self, label: str, is_a_set: bool | None) -> Ids:
        names = parted(label) if is_a_set or label == NO_LABEL else [label]
        return as_ids(map(self._called, names))

    def _describe_classes(self) -> None:
        changes: dict[int, dict[str, Any]] = defaultdict(dict)
        for name, description in self._earlier.data.descriptions:
            changes[self._called(name)] |= {"description": description, "is_declared": True}
        for name, edits in self._earlier.edits.items():
            changes[self._called(name)]["edits"] = edits
        if marked := self._settings[EVERYTHING_ELSE]:
            changes[self._called(marked)]["is_everything_else"] = True
        known = classes.all_classes(self._folder)
        classes.save(self._folder, (each.changed(**changes[each.id]) for each in known))

    def _class_ids(self, names: Sequence[str]) -> dict[str, int]:
        """A model's name is today's class of that name, if there is one."""
        today = {each.name: each.id for each in classes.all_classes(self._folder) if each.is_live}
        return {name: today.get(name) or self._formerly(name) for name in names}

    def _name_classes_of(self, job: Job) -> None:
        with suppress(*DAMAGE):
            request = Request.read(path := self._folder / "jobs" / job.id / FILES[Request])
            request.changed(class_ids=self._class_ids(request.final_examples.classes)).write(path)

    def _add_classified(self, job: Job) -> None:
        """The labels of such a table never counted, so its column of them is left unchosen."""
        own = self._folder / "jobs" / job.id
        wanted = _Classification.read(own / "classification.json")
        stored = _Table(id=wanted.table, columns=Columns.of(wanted.text_columns, ""))
        file = self._by_table.get(wanted.table) or self._add(stored, "added")
        if job.status != "done" or file.columns.texts != wanted.text_columns:
            return
        said = _Predictions.read(own / "predictions.json")
        given = (wanted.run, wanted.arm, task_of(said.multi_label), self._class_ids(said.classes))
        pairs = zip(files.row_ids(self._folder, file.id), said.rows, strict=True)
        predictor = predictions.Predictor(*given)
        predictions.save(self._folder, predictor, [(row, "answer", each) for row, each in pairs])
        files.save(self._folder, file.changed(quick=said.quick))

    def _add_checks(self) -> None:
        """One of a row that its file labels is a correction, since that row trains or tests."""
        ids = {table: files.row_ids(self._folder, f.id) for table, f in self._by_table.items()}
        for table, position, label in self._earlier.checks:
            for row in rows.of_ids(self._folder, ids.get(table, [])[position : position + 1]):
                given = Label(
                    self._ids(label, self.multi_label), "person" if row.filed else "check"
                )
                labels.append(self._folder, [(row.id, given)])
                self.checks_correct |= row.filed not in (None, given.classes)

    def _add_answers(self, learned: Sequence[File]) -> None:
        naming = Naming(classes.all_classes(self._folder), task_of(bool(self.multi_label)))
        holders, idle = defaultdict(list), []
        for row in rows.of_files(self._folder, learned):
            holders[row.text].append(row)
        for answer in (each for each in self._earlier.data.answers if each.label):
            found = holders[self._texts.get(answer.row, answer.text)]
            in_files = {naming.label(row.filed) for row in found}
            if answer.replaces not in ((in_files - {""}) or in_files):
                idle.append([answer.text, answer.label])
                continue
            ids = self._ids(answer.label, answer.is_a_set)
            given = Label(ids, "confirmed" if answer.is_confirmed else "person", answer.by)
            labels.append(self._folder, ((row.id, given) for row in found))
        if idle:
            table = Table(name=_IDLE, columns=["text", "earlier label"], rows=idle)
            key = tables.write_table(self._folder, table)
            self._add(_Table(id=key, columns=Columns(text="text", label="")), "added")
