"""A project as one zip, for another installation or a backup."""

import re
import secrets
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Literal

import tenacity
from pydantic_core import from_json

from webst_core.corpus.formats.content import parsing
from webst_core.errors import InputError
from webst_core.lab.results import Result
from webst_core.learning.model_file import load_model
from webst_core.records import Record, minding_the_disk
from webst_core.settings import ARMS
from webst_core.workspace import derived
from webst_core.workspace.database import VERSION, transaction
from webst_core.workspace.jobs.folder import FILES, Classification, needed_files, read_events
from webst_core.workspace.jobs.job import Job
from webst_core.workspace.project import Project
from webst_core.workspace.projects import Projects
from webst_core.workspace.state import ProjectState
from webst_core.workspace.team.access import SYSTEM
from webst_core.workspace.team.storage import INCOMING, require_quota

MAX_UNPACKED_BYTES = 4 * 1024**3
_MANIFEST = "project.json"
_MEMBER = re.compile(
    r"(tables|trials)/[0-9a-f]{24}\.(json|book)|jobs/[0-9a-f]{16}/[a-z_]+\.(json|jsonl|webst)"
)


class Manifest(Record):
    format: Literal["webst-project"] = "webst-project"
    version: int = VERSION
    state: ProjectState
    jobs: tuple[Job, ...]  # oldest first


def manifest_of(project: Project) -> Manifest:
    """It names no person or process. A job that is under way is noted as cancelled."""
    project.refresh()
    jobs = [
        job.changed(project="", user="", pid=0, pid_started=0).changed(
            **{"status": "cancelled", "finished": job.started} if job.active else {}
        )
        for job in reversed(project.jobs.all())
    ]
    return Manifest(state=project.state, jobs=jobs)


@tenacity.retry(  # an editor may delete a run or a table meanwhile
    retry=tenacity.retry_if_exception_type(FileNotFoundError),
    stop=tenacity.stop_after_attempt(5),
    reraise=True,
)
def export_project(project: Project, file: IO[bytes]) -> None:
    manifest = manifest_of(project)
    tables = _tables(manifest, project.folder)
    names = {f"tables/{table}.json" for table in tables}
    books = project.folder.glob("tables/*.book")
    names |= {f"tables/{book.name}" for book in books if book.stem in tables}
    for job in manifest.jobs:
        present = (each.name for each in (project.folder / "jobs" / job.id).iterdir())
        names |= {f"jobs/{job.id}/{name}" for name in (*present, *needed_files(job))}
    names |= {f"trials/{each.name}" for each in project.folder.glob("trials/*")}
    file.seek(0)
    file.truncate()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr(_MANIFEST, manifest.model_dump_json())
        for name in sorted(filter(_MEMBER.fullmatch, names)):
            archive.writestr(name, (project.folder / name).read_bytes())


def _tables(manifest: Manifest, folder: Path) -> set[str]:
    return manifest.state.data.table_ids | {
        Classification.read(folder / "jobs" / job.id / FILES[Classification]).table
        for job in manifest.jobs
        if job.kind == "classify"
    }


def import_project(projects: Projects, file: IO[bytes], name: str) -> Project:
    with unpacked(projects, file, name) as (manifest, folder):
        return adopt(projects, manifest, folder, secrets.token_hex(8))


@contextmanager
def unpacked(projects: Projects, file: IO[bytes], name: str) -> Iterator[tuple[Manifest, Path]]:
    """Into a folder of its own, where all of it is checked before any of it is used."""
    with minding_the_disk(), TemporaryDirectory(prefix=INCOMING, dir=projects.root) as aside:
        folder = Path(aside) / "project"
        folder.mkdir()
        with parsing(name, "a Webst project"), minding_the_disk(), zipfile.ZipFile(file) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
            if projects.user != SYSTEM:
                require_quota(projects.root, projects.user.id, size)
                if size > MAX_UNPACKED_BYTES:
                    raise InputError(f"{name} unpacks to more than 4 GB.")
            if from_json(archive.read(_MANIFEST))["version"] > VERSION:
                raise InputError(f"{name} was saved by a newer Webst. Upgrade to open it.")
            manifest = Manifest.model_validate_json(archive.read(_MANIFEST))
            archive.extractall(folder, [n for n in archive.namelist() if _MEMBER.fullmatch(n)])
            _check(manifest, folder)
        yield manifest, folder


def _check(manifest: Manifest, folder: Path) -> None:
    if len({job.id for job in manifest.jobs if not job.active}) < len(manifest.jobs):
        raise ValueError("a job is active, or is listed twice")
    for table_id in _tables(manifest, folder):
        table = derived.read_table(folder, table_id)
        if any(len(row) != len(table.columns) for row in table.rows):
            raise ValueError("a ragged table")
    for job in manifest.jobs:
        own = folder / "jobs" / job.id
        present = {*needed_files(job), *(file.name for file in own.iterdir())}
        for kind, file_name in FILES.items():
            if file_name in present:
                kind.read(own / file_name)
        for arm in ARMS:
            if f"{arm}.webst" in present:
                load_model(own / f"{arm}.webst")
        read_events(own)
    for trial in folder.glob("trials/*"):
        Result.read(trial)


def adopt(
    projects: Projects, manifest: Manifest, folder: Path, project_id: str, owner: str | None = None
) -> Project:
    with transaction(projects.root) as database:
        project = projects.insert(project_id, manifest.state, owner)
        for job in manifest.jobs:
            job.changed(project=project_id, user="", pid=0).insert(database)
        database.execute("DELETE FROM deleting WHERE project = ?", (project_id,))
        shutil.rmtree(project.folder, ignore_errors=True)  # what a cut-short deletion left
        project.folder.parent.mkdir(exist_ok=True)
        folder.rename(project.folder)
    return project
