"""One project, and its parts. Each part reads and changes the same stored state."""

from webst_core.projects.classes import Classes
from webst_core.projects.labels import Labels
from webst_core.projects.queries import Queries
from webst_core.projects.runs import Runs
from webst_core.projects.stored_project import StoredProject
from webst_core.projects.tables import Tables
from webst_core.projects.texts import Texts
from webst_core.store.access import Access
from webst_core.store.project_rows import ProjectRow


class Project(StoredProject):
    def __init__(self, access: Access, row: ProjectRow) -> None:
        super().__init__(access, row)
        self.texts = Texts(self)
        self.tables = Tables(self, self.texts)
        self.labels = Labels(self, self.texts)
        self.classes = Classes(self, self.texts, self.labels)
        self.queries = Queries(self, self.texts)
        self.runs = Runs(self, self.texts, self.queries)

    def rename(self, key: str, name: str) -> None:
        """Name a run or an experiment."""
        self.update(names=self.state.names | {key: " ".join(name.split())})
