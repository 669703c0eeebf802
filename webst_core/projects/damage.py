"""Checking each file of a project, and what is left of the project without the damaged ones."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from webst_core.arms import ARMS, CONTROL
from webst_core.errors import WebstError
from webst_core.evaluation.result import Result
from webst_core.jobs.folder import FILES, FULL, needed_files, read_events
from webst_core.model.file import load_model
from webst_core.store import tables
from webst_core.store.data.files import File
from webst_core.store.job import Job

_DAMAGED_JOB = "Some of its files were damaged or missing."
_JOB_FILES: dict[str, Callable[[Path], object]] = {
    **{name: kind.read for kind, name in FILES.items()},
    **{f"{arm}.webst": load_model for arm in (*ARMS, CONTROL, FULL)},
    "events.jsonl": lambda file: read_events(file.parent),
}


class Inspection(NamedTuple):
    """Files are named from the project's folder. The files and jobs need only the sound ones."""

    files: list[File]
    jobs: list[Job]
    sound: list[str]
    damaged: list[str]


def inspect_project(folder: Path, stored: Sequence[File], jobs: Sequence[Job]) -> Inspection:
    """A file whose table is damaged keeps its texts and labels, and loses its other columns."""
    files = _Files(folder)
    left = [
        f.changed(table=None) if f.table and not files.has_table(f.table) else f for f in stored
    ]
    kept = [job for job in map(files.what_is_left_of, jobs) if job]
    for trial in folder.glob("trials/[!.]*.json"):
        files.check(f"trials/{trial.name}", Result.read)
    return Inspection(
        left,
        kept,
        sound=sorted(name for name, sound in files.checked.items() if sound),
        damaged=sorted(name for name, sound in files.checked.items() if not sound),
    )


class _Files:
    def __init__(self, folder: Path) -> None:
        self._folder, self.checked = folder, dict[str, bool]()

    def check(self, name: str, read: Callable[[Path], object]) -> bool:
        if name not in self.checked:
            try:
                read(self._folder / name)
                self.checked[name] = True
            except OSError, ValueError, WebstError:
                self.checked[name] = False
        return self.checked[name]

    def has_table(self, table_id: str) -> bool:
        return self.check(f"tables/{table_id}.json", partial(self._read_table, table_id))

    def _read_table(self, table_id: str, file: Path) -> None:
        table = tables.read_table(self._folder, table_id)
        if any(len(row) != len(table.columns) for row in table.rows):
            raise ValueError("a ragged table")
        if table.workbook:
            self.checked[f"tables/{table_id}.book"] = True

    def what_is_left_of(self, job: Job) -> Job | None:
        """One that lacks a result has failed. One that lacks its inputs is gone."""
        own = self._folder / "jobs" / job.id
        sound = {
            name
            for name, read in _JOB_FILES.items()
            if name in needed_files(job) or (own / name).exists()
            if self.check(f"jobs/{job.id}/{name}", read)
        }
        if not sound.issuperset(needed_files(job)):
            job = job.changed(status="failed", error=_DAMAGED_JOB)
        return job if sound.issuperset(needed_files(job)) else None
