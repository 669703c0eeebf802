"""One project, and its parts. Each part reads and changes the same stored state."""

from typing import Any

from webst_core.projects.classes import Classes
from webst_core.projects.files import Files
from webst_core.projects.labels import Labels
from webst_core.projects.queries import Queries
from webst_core.projects.runs import Runs
from webst_core.projects.stored_project import StoredProject
from webst_core.projects.texts import Texts
from webst_core.recipes.auto.options import EVERYTHING_ELSE
from webst_core.store import project_rows
from webst_core.store.access import Access
from webst_core.store.project_rows import ProjectRow


class Project(StoredProject):
    def __init__(self, access: Access, row: ProjectRow) -> None:
        super().__init__(access, row)
        self.texts = Texts(self)
        self.files = Files(self)
        self.labels = Labels(self)
        self.classes = Classes(self)
        self.queries = Queries(self, self.texts, self.classes)
        self.runs = Runs(self, self.texts, self.queries)

    def reopened(self) -> Project:
        """As it is now. A page offers a download long before that is asked for."""
        self.access.require()
        row = project_rows.find(self.access.root, self.id)
        assert row is not None
        return Project(self.access, row)

    def update_settings(self, **changes: Any) -> None:
        if EVERYTHING_ELSE.name in changes:  # a fact about a class, whatever that is called later
            self.classes.mark_everything_else(changes.pop(EVERYTHING_ELSE.name))
        super().update_settings(**changes)

    def rename(self, key: str, name: str) -> None:
        """Name a run or an experiment."""
        self.update(names=self.state.names | {key: " ".join(name.split())})
