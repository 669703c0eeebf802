"""Everything that a user has chosen in a project."""

from typing import Literal, NamedTuple

from pydantic import Field

from webst_core.errors import AccessError
from webst_core.evaluation.design import Design
from webst_core.queries.plan import ClassEdits
from webst_core.recipes.settings import Settings
from webst_core.records import Id, Record
from webst_core.sources.registry import WIKIPEDIA, SourceNames
from webst_core.store import project_rows
from webst_core.store.access import NOT_FOUND, Access
from webst_core.tables.columns import Columns

Role = Literal["examples", "test", "unlabelled"]
FROM_A_GROUP = "a suggested group"


class StoredTable(Record):
    id: Id  # a fingerprint of the content, and the file's name in the project's folder
    columns: Columns = Columns()


class Answer(NamedTuple):
    """A label given by hand. An empty one is a pass."""

    text: str  # as it read then, which still finds it in a table that was uploaded anew
    label: str
    row: str = ""  # a fingerprint of all the row's cells; format 2 has none
    by: str = ""  # a member, or `FROM_A_GROUP`
    replaces: str = ""  # the file's label, which it corrects or confirms
    is_a_set: bool = False  # as `label_sets` writes one
    is_confirmed: bool = False  # marked as right, although the model doubts it


class Check(NamedTuple):
    """The right label of a random row of a classified table. It trains nothing."""

    table: str
    row: int
    label: str


class Data(Record):
    examples: StoredTable | None = None
    test: StoredTable | None = None
    unlabelled: StoredTable | None = None
    descriptions: tuple[tuple[str, str], ...] = ()
    answers: tuple[Answer, ...] = ()
    hold_out: bool = True  # applies without a test table
    language: str | None = None
    multi_label: bool | None = False  # a new project has `None`, which asks for it to be detected
    renamed: tuple[tuple[str, str], ...] = ()  # the files' classes. An empty name deletes one.

    @property
    def without_answers(self) -> "Data":
        return self.changed(answers=()) if self.answers else self

    def table(self, role: Role) -> StoredTable | None:
        return {"examples": self.examples, "test": self.test, "unlabelled": self.unlabelled}[role]

    @property
    def table_ids(self) -> set[str]:
        return {each.id for each in (self.examples, self.test, self.unlabelled) if each}


class ProjectState(Record):
    name: str
    data: Data = Data()
    sources: SourceNames = (WIKIPEDIA,)
    added_sources: tuple[str, ...] = ()  # addresses and paths, kept even while not searched
    settings: Settings = Settings()
    edits: dict[str, ClassEdits] = {}  # noqa: RUF012
    struck: tuple[str, ...] = ()  # words that no query may hold
    released: tuple[str, ...] = ()  # names that generated queries may hold
    excluded: tuple[str, ...] = ()
    threshold: float = Field(0, ge=0, le=1)
    draft: Design | None = None  # of the next experiment
    names: dict[str, str] = {}  # of runs and experiments  # noqa: RUF012
    deleted_runs: int = 0
    restored: tuple[str, str] | None = (
        None  # the run in use, for as long as the other is the newest
    )
    checks: tuple[Check, ...] = ()
    example: str | None = None  # the name of the bundled example that it began as


def stored_state(access: Access) -> ProjectState:
    access.require()
    row = project_rows.find(access.root, access.project)
    if row is None:
        raise AccessError(NOT_FOUND)
    return ProjectState.model_validate_json(row.state)
