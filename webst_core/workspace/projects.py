"""Creating, listing and deleting projects."""

import secrets
import shutil
import sqlite3
import time

from webst_core.corpus.example import Example
from webst_core.corpus.reading import read_table
from webst_core.environment import Environment
from webst_core.sources.registry import EXAMPLE_PREFIX
from webst_core.workspace.database import transaction
from webst_core.workspace.project import Project
from webst_core.workspace.state import ProjectState


class Projects:
    def __init__(self) -> None:
        self._root = Environment().data_folder()

    def all(self) -> list[Project]:
        """Most recently changed first."""
        with transaction(self._root) as database:
            return list(
                map(self._open, database.execute("SELECT * FROM projects ORDER BY updated DESC"))
            )

    def get(self, project_id: str) -> Project | None:
        with transaction(self._root) as database:
            row = database.execute("SELECT * FROM projects WHERE id = ?", (project_id,)).fetchone()
        return None if row is None else self._open(row)

    def create(self, name: str) -> Project:
        state = ProjectState(name=" ".join(name.split()) or "Untitled project")
        project = Project(self._root, secrets.token_hex(8), state, time.time())
        with transaction(self._root) as database:
            values = (project.id, state.model_dump_json(), project.updated)
            database.execute("INSERT INTO projects VALUES (?, ?, ?)", values)
        return project

    def create_example(self, language: str) -> Project:
        example = Example.named(language)
        project = self.create(example.title)
        project.set_table("examples", read_table(example.examples))
        project.set_table("test", read_table(example.test))
        project.update(source=EXAMPLE_PREFIX + language, example=language)
        return project

    def delete(self, project: Project) -> None:
        project.jobs.cancel()
        with transaction(self._root) as database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute("DELETE FROM projects WHERE id = ?", (project.id,))
        shutil.rmtree(project.folder, ignore_errors=True)

    def _open(self, row: sqlite3.Row) -> Project:
        state = ProjectState.model_validate_json(row["state"])
        return Project(self._root, row["id"], state, row["updated"])
