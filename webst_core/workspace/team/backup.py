"""All projects and people in one file. Both directions are safe while the server runs."""

import shutil
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal

from webst_core.corpus.formats.content import parsing
from webst_core.errors import AccessError
from webst_core.records import Id, Record, fingerprint, replacing
from webst_core.workspace import archive
from webst_core.workspace.database import connect, transaction
from webst_core.workspace.projects import Projects
from webst_core.workspace.team import sharing
from webst_core.workspace.team.access import SYSTEM

_INDEX = "backup.json"


class _Entry(Record):
    id: Id
    owner: str
    members: dict[str, sharing.Share]


class _Index(Record):
    format: Literal["webst-backup"] = "webst-backup"
    people: dict[str, bool]  # whether each has been removed
    projects: tuple[_Entry, ...]


def back_up(path: Path) -> int:
    """Each project as it was at one moment. Returns how many."""
    projects, entries = Projects(SYSTEM), []
    with replacing(path, private=True) as file, zipfile.ZipFile(file, "w") as backup:
        for project in projects.all():
            with suppress(AccessError), TemporaryFile(dir=path.parent) as one:  # deleted meanwhile
                archive.export_project(project, one)
                members = sharing.members(project)
                entries.append(_Entry(id=project.id, owner=project.owner, members=members))
                one.seek(0)
                with backup.open(f"{project.id}.zip", "w", force_zip64=True) as member:
                    shutil.copyfileobj(one, member)
        people = dict(connect(projects.root).execute("SELECT id, removed FROM people").fetchall())
        backup.writestr(_INDEX, _Index(people=people, projects=entries).model_dump_json())
    return len(entries)


def restore(path: Path) -> dict[str, int]:
    """Nothing is overwritten: a project that has changed since comes back as a copy beside it."""
    projects, counts = Projects(SYSTEM), Counter(restored=0, copied=0, unchanged=0)
    with parsing(path.name, "a Webst backup"):
        backup = zipfile.ZipFile(path)
        index = _Index.model_validate_json(backup.read(_INDEX))
        if backup.testzip() or not all(backup.getinfo(f"{e.id}.zip") for e in index.projects):
            raise ValueError("damaged")
    with transaction(projects.root) as database:
        query = "INSERT OR IGNORE INTO people (id, removed) VALUES (?, ?)"
        database.executemany(query, index.people.items())
    with backup:
        for entry in index.projects:
            with (
                backup.open(f"{entry.id}.zip") as file,
                archive.unpacked(projects, file, path.name) as (manifest, folder),
            ):
                counts[_restore_one(projects, entry, manifest, folder)] += 1
    return dict(counts)


def _restore_one(
    projects: Projects, entry: _Entry, manifest: archive.Manifest, folder: Path
) -> str:
    if live := projects.get(entry.id):
        copy_id = fingerprint(entry.id, manifest)[:16]
        if archive.manifest_of(live) == manifest or projects.get(copy_id):
            return "unchanged"
        # For today's owner alone, so that no one who has since been removed gets back in.
        entry = _Entry(id=copy_id, owner=live.owner, members={})
        manifest = manifest.changed(
            state=manifest.state.changed(name=f"{manifest.state.name} (restored)")
        )
    with transaction(projects.root) as database:
        archive.adopt(projects, manifest, folder, entry.id, entry.owner)
        rows = [(entry.id, *member) for member in entry.members.items()]
        database.executemany("INSERT INTO members VALUES (?, ?, ?)", rows)
    return "copied" if live else "restored"
