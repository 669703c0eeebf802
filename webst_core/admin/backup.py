"""All projects and people in one file. Both directions are safe while the server runs."""

import shutil
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal

from webst_core.admin import sharing
from webst_core.admin.operating import Operations
from webst_core.errors import AccessError, InputError
from webst_core.projects import archive
from webst_core.projects.listing import Projects
from webst_core.records import Id, Record, fingerprint, replacing
from webst_core.store import job_rows, member_rows, project_rows
from webst_core.store.access import SYSTEM, Access
from webst_core.store.data import files
from webst_core.store.database import transaction
from webst_core.store.member_rows import Share
from webst_core.store.people import known_people
from webst_core.store.storage import incoming_folder
from webst_core.tables.formats.content import parsing

Damage = dict[str, list[str]]  # a project's id, to what it has lost

_INDEX = "backup.json"


class _Entry(Record):
    id: Id
    owner: str
    members: dict[str, Share]
    damaged: tuple[str, ...] = ()
    started_by: dict[str, str] = {}  # of each job, by its id  # noqa: RUF012


class _Index(Record):
    format: Literal["webst-backup"] = "webst-backup"
    people: dict[str, bool]  # whether each has been removed
    projects: tuple[_Entry, ...]


def back_up(path: Path) -> tuple[int, Damage]:
    """Each project as it was at one moment, as far as it is sound. Returns how many."""
    root, entries = Projects(SYSTEM).root, []
    if not (project_rows.all_ids(root) or known_people(root)):
        raise InputError(f"There is nothing to back up in {root}. Check WEBST_HOME.")
    with replacing(path, private=True) as file, zipfile.ZipFile(file, "w") as backup:
        for key, _, owner in project_rows.headings(root):
            with suppress(AccessError), TemporaryFile(dir=path.parent) as one:  # deleted meanwhile
                access = Access(root, key, SYSTEM)
                damaged = archive.export_project(access, one)
                entries.append(
                    _Entry(
                        id=key,
                        owner=owner,
                        members=sharing.members(access),
                        damaged=damaged,
                        started_by={job.id: job.user for job in job_rows.of_project(root, key)},
                    )
                )
                one.seek(0)
                with backup.open(f"{key}.zip", "w", force_zip64=True) as member:
                    shutil.copyfileobj(one, member)
        people = known_people(root)
        backup.writestr(_INDEX, _Index(people=people, projects=entries).model_dump_json())
    return len(entries), {entry.id: list(entry.damaged) for entry in entries if entry.damaged}


def restore(path: Path) -> tuple[dict[str, int], Damage]:
    """Nothing is overwritten: a project that has changed since comes back as a copy beside it."""
    projects, counts, damage = Projects(SYSTEM), Counter(restored=0, copied=0, unchanged=0), {}
    with parsing(path.name, "a Webst backup"):
        backup = zipfile.ZipFile(path)
        index = _Index.model_validate_json(backup.read(_INDEX))
    Operations(SYSTEM).restore_people(index.people)
    with backup:
        for entry in index.projects:
            with incoming_folder(projects.root) as aside:
                try:
                    manifest, lost = _unpack_one(backup, entry, aside / "project")
                except InputError as error:
                    damage[entry.id] = [f"all of it ({str(error).removesuffix('.')})"]
                    continue
                counts[_restore_one(projects, entry, manifest, aside / "project")] += 1
            if lost:
                damage[entry.id] = lost
    return dict(counts), damage


def _unpack_one(
    backup: zipfile.ZipFile, entry: _Entry, folder: Path
) -> tuple[archive.Manifest, list[str]]:
    name = f"{entry.id}.zip"
    with parsing(name, "a project"), backup.open(name) as file, zipfile.ZipFile(file) as one:
        manifest, found = archive.sound_part(archive.unpack(one, name, folder), folder)
    for damaged in found.damaged:  # an older Webst saved files without checking them
        (folder / damaged).unlink(missing_ok=True)
    for each in manifest.head.files:
        files.save(folder, each)
    return manifest, [*entry.damaged, *found.damaged]


def _restore_one(
    projects: Projects, entry: _Entry, manifest: archive.Manifest, folder: Path
) -> str:
    if live := project_rows.find(projects.root, entry.id):
        copy_id = fingerprint(entry.id, manifest)[:16]
        if projects.get(copy_id) or _is_as_saved(Access(projects.root, entry.id, SYSTEM), manifest):
            return "unchanged"
        # For today's owner alone, so that no one who has since been removed gets back in.
        entry = entry.changed(id=copy_id, owner=live.owner, members={})
        manifest = manifest.changed(
            state=manifest.state.changed(name=f"{manifest.state.name} (restored)")
        )
    elif last := member_rows.last_of(projects.root, entry.id):
        entry = entry.changed(owner=last[0], members=last[1])
    jobs = [job.changed(user=entry.started_by.get(job.id, "")) for job in manifest.jobs]
    with transaction(projects.root):
        projects.adopt(folder, manifest.state, jobs, entry.id, entry.owner)
        member_rows.add(projects.root, entry.id, entry.members)
    return "copied" if live else "restored"


def _is_as_saved(access: Access, saved: archive.Manifest) -> bool:
    now = archive.manifest_of(access)
    return now == saved and not archive.sound_part(now, access.folder)[1].damaged
