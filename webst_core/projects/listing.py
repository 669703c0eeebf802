"""One user's projects: creating, listing and deleting them."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePath

from webst_core.corpus.descriptions import read_descriptions
from webst_core.corpus.example import Example, has_collection
from webst_core.environment import environment
from webst_core.errors import AccessError, StorageError
from webst_core.projects.gallery import GALLERY
from webst_core.projects.project import Project
from webst_core.sources.registry import EXAMPLE_PREFIX, offered
from webst_core.store import project_rows
from webst_core.store.access import LOCAL, SYSTEM, Access, User, require_welcome
from webst_core.store.database import give_up_reserve, transaction
from webst_core.store.state import Data, ProjectState
from webst_core.store.storage import finish_deleting
from webst_core.tables.columns import Columns
from webst_core.tables.formats.content import unpacked_name
from webst_core.tables.reading import read_table
from webst_core.tables.table import Table

_MOST_EACH, _DEMO_MOST_EACH, _DEMO_MOST = 1000, 5, 500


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
            return Project(access, row) if row and access.standing() else None
        except ValueError as error:
            raise StorageError(f"Project {project_id} is damaged. Restore a backup.") from error

    def create(self, name: str) -> Project:
        state = ProjectState(
            name=" ".join(name.split()) or "Untitled project",
            sources=offered()[:1],
            data=Data(multi_label=None),
        )
        return self.insert(secrets.token_hex(8), state)

    def insert(self, project_id: str, state: ProjectState, owner: str | None = None) -> Project:
        require_welcome(self.root, self.user)
        if self.user != SYSTEM:
            owner = self.user.id
        with transaction(self.root):
            self._require_a_free_place()
            project_rows.insert(self.root, project_id, owner or LOCAL.id, state.model_dump_json())
        project = self.get(project_id)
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
        # Before the transaction, which makes every other writer wait.
        table, columns = (columns or Columns()).resolve(table).with_one_label_column(table)
        with self._creating(PurePath(unpacked_name(table.name)).stem[:80]) as project:
            project.tables.set_table("examples", table, columns)
        return project

    def create_example(self, name: str) -> Project:
        example = Example.named(name)
        with self._creating(example.title) as project:
            columns = Columns(label="") if example.classes.exists() else None
            project.tables.set_table("examples", read_table(example.examples), columns)
            if example.test.exists():
                project.tables.set_table("test", read_table(example.test))
            if example.classes.exists():
                project.update_data(descriptions=sorted(read_descriptions(example.classes).items()))
            if name in GALLERY:
                project.update(settings=GALLERY[name].settings)
            sources = [EXAMPLE_PREFIX + name] if has_collection(name) else []
            project.update(sources=sources, example=name)
        return project

    @contextmanager
    def _creating(self, name: str) -> Iterator[Project]:
        """The project appears whole, or not at all."""
        with transaction(self.root):
            project = self.create(name)
            try:
                yield project
            except Exception:
                shutil.rmtree(project.folder, ignore_errors=True)
                raise

    def delete(self, project: Project) -> None:
        """With its files and its cache. Deleting it again does nothing."""
        if project_rows.find(self.root, project.id) is None:
            return
        Access(self.root, project.id, self.user).require("owner")
        with suppress(AccessError):
            project.jobs.cancel()
        give_up_reserve(self.root)  # a full disk must not prevent this
        project_rows.delete(self.root, project.id)
        finish_deleting(self.root)
