"""A project as one zip, for another installation or a backup."""

import re
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal

import tenacity
from pydantic_core import from_json

from webst_core.errors import InputError, StorageError
from webst_core.jobs.isolation import apart
from webst_core.jobs.jobs import Jobs
from webst_core.migrations.projects import upgrade_files, upgraded_state
from webst_core.migrations.workspace import VERSION
from webst_core.projects.converting import convert_if_needed, converted, drop_classifications
from webst_core.projects.damage import Inspection, inspect_project
from webst_core.projects.listing import Projects
from webst_core.projects.project import Project
from webst_core.records import Record, minding_the_disk
from webst_core.store.access import SYSTEM, Access, require_welcome
from webst_core.store.data.database import reading
from webst_core.store.data.dump import Head, lines_of, load, read_head
from webst_core.store.job import Job
from webst_core.store.state import ProjectState, stored_state
from webst_core.store.storage import incoming_folder, require_quota
from webst_core.tables.formats.content import parsing

MAX_UNPACKED_BYTES = 4 * 1024**3
_MANIFEST, _ROWS, _KIND = "project.json", "rows.txt", "a Webst project"
_LACKS = "INCOMPLETE.txt"
_LOST_STATE = ProjectState(name="A damaged project")
_LOST_HEAD = Head()
_MEMBER = re.compile(
    r"(tables|trials)/[0-9a-f]{24}\.(json|book)|jobs/[0-9a-f]{16}/[a-z_]+\.(json|jsonl|webst)"
)


class Manifest(Record):
    format: Literal["webst-project"] = "webst-project"
    version: int = VERSION
    state: ProjectState
    head: Head = Head()
    jobs: tuple[Job, ...]  # oldest first


def manifest_of(access: Access) -> Manifest:
    """Its jobs name no person or process. One that is under way is noted as cancelled."""
    with suppress(ValueError):
        convert_if_needed(access)
    jobs = []
    for job in reversed(Jobs(access).all()):
        if job.active:
            job = job.changed(status="cancelled", finished=job.started)
        jobs.append(job.changed(project="", user="", pid=0, pid_started=0))
    manifest = Manifest(state=_LOST_STATE, head=_LOST_HEAD, jobs=jobs)
    with suppress(ValueError):
        manifest = manifest.changed(state=stored_state(access))
    with suppress(ValueError, StorageError):
        manifest = manifest.changed(head=read_head(access.folder))
    return manifest


def sound_part(manifest: Manifest, folder: Path) -> tuple[Manifest, Inspection]:
    found = inspect_project(folder, manifest.head.files, manifest.jobs)
    if manifest.state is _LOST_STATE:
        found.damaged.append("its settings")
    if manifest.head is _LOST_HEAD:
        found.damaged.append("its texts and labels")
    head = manifest.head.changed(files=found.files)
    return manifest.changed(head=head, jobs=found.jobs), found


@tenacity.retry(  # an editor may delete a run or a table meanwhile
    retry=tenacity.retry_if_exception_type(FileNotFoundError),
    stop=tenacity.stop_after_attempt(5),
    reraise=True,
)
def export_project(access: Access, file: IO[bytes]) -> list[str]:
    """Returns what was damaged, and so was left out."""
    stored = manifest_of(access)
    manifest, found = sound_part(stored, access.folder)
    if found.damaged and manifest_of(access) != stored:
        raise FileNotFoundError(found.damaged[0])
    file.seek(0)
    file.truncate()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        with archive.open(_ROWS, "w", force_zip64=True) as member:
            if stored.head is not _LOST_HEAD:
                manifest = manifest.changed(head=_dump(access, stored, found, member))
        archive.writestr(_MANIFEST, manifest.model_dump_json())
        if found.damaged:
            archive.writestr(_LACKS, "\n".join(["Damaged, and so left out:", *found.damaged]))
        for name in found.sound:
            archive.writestr(name, (access.folder / name).read_bytes())
    return found.damaged


def _dump(access: Access, stored: Manifest, found: Inspection, member: IO[bytes]) -> Head:
    """Returns the head of that same moment. Labels may have been given since the inspection."""
    with reading(access.folder):
        head = read_head(access.folder)
        if head.files != stored.head.files:
            raise FileNotFoundError(_ROWS)
        member.writelines(lines_of(access.folder))
    return head.changed(files=found.files)


def import_project(projects: Projects, file: IO[bytes], name: str) -> Project:
    """Whole, or not at all."""
    require_welcome(projects.root, projects.user)
    with incoming_folder(projects.root) as aside:
        with (aside / "archive").open("wb") as copy:
            file.seek(0)
            shutil.copyfileobj(file, copy)
        owner = None if projects.user == SYSTEM else projects.user.id
        manifest = apart(projects.user.id, _unpack_whole, aside, name, projects.root, owner)
        jobs = [job.changed(user="") for job in manifest.jobs]  # an archive can name anyone
        return projects.adopt(aside / "project", manifest.state, jobs)


def _unpack_whole(aside: Path, name: str, root: Path, owner: str | None) -> Manifest:
    with parsing(name, _KIND), zipfile.ZipFile(aside / "archive") as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        if owner is not None:
            require_quota(root, owner, size)
            if size > MAX_UNPACKED_BYTES:
                raise InputError(f"{name} unpacks to more than 4 GB.")
        manifest = unpack(archive, name, aside / "project")
        if sound_part(manifest, aside / "project")[1].damaged:
            raise ValueError("a damaged file")
    return manifest


def unpack(archive: zipfile.ZipFile, name: str, folder: Path) -> Manifest:
    """Into a folder of its own, where all of it can be checked before any of it is used."""
    with parsing(name, _KIND), minding_the_disk():
        stored = from_json(archive.read(_MANIFEST))
        if (version := stored["version"]) > VERSION:
            raise InputError(f"{name} was saved by a newer Webst. Upgrade to open it.")
        manifest = Manifest.model_validate(
            stored | {"version": VERSION, "state": upgraded_state(stored["state"], version)}
        )
        if len({job.id for job in manifest.jobs if not job.active}) < len(manifest.jobs):
            raise ValueError("a job is active, or is listed twice")
        folder.mkdir()
        archive.extractall(folder, [n for n in archive.namelist() if _MEMBER.fullmatch(n)])
        upgrade_files(folder, map(dict, manifest.jobs), version)
        if manifest.state.earlier is not None:
            state, jobs = converted(folder, manifest.state, list(manifest.jobs))
            drop_classifications(folder, manifest.jobs)
            return Manifest(state=state, head=read_head(folder), jobs=jobs)
        with archive.open(_ROWS) as lines:
            load(folder, manifest.head, iter(lines))
    return manifest
