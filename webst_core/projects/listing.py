"""One user's projects: creating, listing and deleting them."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath

from webst_core.corpus.descriptions import read_descriptions
from webst_core.corpus.example import Example, has_collection
from webst_core.environment import environment
from webst_core.errors import AccessError, StorageError
from webst_core.projects import importing
from webst_core.projects.converting import convert_if_needed
from webst_core.projects.gallery import GALLERY
from webst_core.projects.project import Project
from webst_core.projects.remembering import elsewhere
from webst_core.sources.registry import EXAMPLE_PREFIX, offered
from webst_core.store import job_rows, member_rows, project_rows, tables
from webst_core.store.access import LOCAL, SYSTEM, Access, User, require_welcome
from webst_core.store.data import database
from webst_core.store.data.files import Role
from webst_core.store.database import give_up_reserve, transaction
from webst_core.store.job import Job
from webst_core.store.state import Data, ProjectState
from webst_core.store.storage import finish_deleting, incoming_folder, require_quota
from webst_core.tables.columns import Columns
from webst_core.tables.formats.content import unpacked_name
from webst_core.tables.reading import read_table
from webst_core.tables.table import Table

_MOST_EACH, _DEMO_MOST_EACH, _DEMO_MOST = 1000, 5, 500


def _new_state(name: str) -> ProjectState:
    return ProjectState(
        name=" ".join(name.split()) or "Untitled project",
        sources=offered()[:1],
        data=Data(multi_label=None),
    )


class Projects:
    def __init__(self, user: User = LOCAL) -> None:
        self.root, self.user = environment().data_folder(), user

    def all(self) -> list[Project]:
        """Most recently changed first."""
        if self.user == SYSTEM:
            keys = project_rows.all_ids(self.root)
        else:
            keys = project_rows.open_to(self.root, self.user.id)
        projects = []
        for key in keys:
            with suppress(StorageError):  # one that is damaged must not hide the others
                projects.append(self.get(key))
        return list(filter(None, projects))

    def get(self, project_id: str) -> Project | None:
        """`None` alike for one that is not there and one that this user may not see."""
        access = Access(self.root, project_id, self.user)
        row = project_rows.find(self.root, project_id)
        try:
            if not (row and access.standing()):
                return None
            if convert_if_needed(access):
                return self.get(project_id)
            return Project(access, row)
        except ValueError as error:
            raise StorageError(f"Project {project_id} is damaged. Restore a backup.") from error

    def create(self, name: str) -> Project:
        with self._preparing() as folder:
            return self.adopt(folder, _new_state(name))

    @contextmanager
    def _preparing(self) -> Iterator[Path]:
        """A project is made aside, so that it appears whole and keeps no other writer waiting."""
        require_welcome(self.root, self.user)
        self._require_a_free_place()
        with incoming_folder(self.root) as aside:
            database.create(aside / "project")
            yield aside / "project"

    def adopt(
        self,
        folder: Path,
        state: ProjectState,
        jobs: Sequence[Job] = (),
        project_id: str | None = None,
        owner: str | None = None,
    ) -> Project:
        """The folder becomes the project's own."""
        require_welcome(self.root, self.user)
        owner = (owner or LOCAL.id) if self.user == SYSTEM else self.user.id
        access = Access(self.root, project_id or secrets.token_hex(8), self.user)
        with transaction(self.root):
            self._require_a_free_place()
            project_rows.insert(self.root, access.project, owner, state.model_dump_json())
            for job in jobs:
                job_rows.insert(self.root, job.changed(project=access.project, pid=0))
            shutil.rmtree(access.folder, ignore_errors=True)  # what a cut-short deletion left
            access.folder.parent.mkdir(exist_ok=True)
            folder.rename(access.folder)
        project = self.get(access.project)
        assert project is not None
        return project

    def _require_a_free_place(self) -> None:
        demo = environment().demo
        most = _DEMO_MOST_EACH if demo else _MOST_EACH
        if len(project_rows.owned_by(self.root, self.user.id)) >= most:
            raise StorageError(f"You can keep {most:,} projects. Delete one below first.")
        if demo and len(project_rows.all_ids(self.root)) >= _DEMO_MOST:
            raise StorageError("The demo is full. Try again later.")

    def create_from(self, table: Table, columns: Columns | None = None) -> Project:
        """Named after the table."""
        state = _new_state(PurePath(unpacked_name(table.name)).stem[:80])
        with self._preparing() as folder:
            if self._add(folder, "examples", table, columns or Columns()):
                state = state.changed(data=state.data.changed(multi_label=True))
            return self.adopt(folder, state)

    def create_example(self, name: str) -> Project:
        example = Example.named(name)
        sources = [EXAMPLE_PREFIX + name] if has_collection(name) else []
        state = _new_state(example.title).changed(sources=sources, example=name)
        if name in GALLERY:
            state = state.changed(settings=GALLERY[name].settings)
        with self._preparing() as folder:
            described = read_descriptions(example.classes) if example.classes.exists() else {}
            table = read_table(example.examples)
            is_unlabelled = described and "label" not in table.columns
            self._add(folder, "examples", table, Columns(label="") if is_unlabelled else Columns())
            if example.test.exists():
                self._add(folder, "test", read_table(example.test), Columns())
            importing.declare(folder, described)
            importing.settle_classes(folder)
            return self.adopt(folder, state)

    def _add(self, folder: Path, role: Role, table: Table, columns: Columns) -> bool:
        """Returns whether it has several labels a text."""
        sizes: list[int] = []
        table_id = tables.write_table(folder, table, sizes.append)
        require_quota(self.root, self.user.id, 2 * sizes[0])  # its texts are stored again as rows
        given = (folder, table_id, role, columns, importing.Reading())
        return elsewhere(self.user.id, sizes[0], importing.add_table, *given)[1]

    def delete(self, project: Project) -> None:
        """With its files and its cache. Deleting it again does nothing."""
        if project_rows.find(self.root, project.id) is None:
            return
        Access(self.root, project.id, self.user).require("owner")
        with suppress(AccessError):
            project.jobs.cancel()
        give_up_reserve(self.root)  # a full disk must not prevent this
        with transaction(self.root):
            owner = project_rows.owner_of(self.root, project.id)
            if owner and environment().oidc_issuer:
                member_rows.note_last(self.root, project.id, owner)
            project_rows.delete(self.root, project.id)
        finish_deleting(self.root)
