"""Everything that a user has chosen in a project."""

from webst_core.corpus.corpus import Columns
from webst_core.lab.design import Design
from webst_core.queries.plan import ClassEdits
from webst_core.records import Record
from webst_core.settings import Settings
from webst_core.sources.registry import WIKIPEDIA


class StoredTable(Record):
    id: str  # a fingerprint of the content, and the file's name in the project's folder
    columns: Columns = Columns()


class Data(Record):
    examples: StoredTable | None = None
    test: StoredTable | None = None
    unlabelled: StoredTable | None = None
    descriptions: tuple[tuple[str, str], ...] = ()
    hold_out: bool = True  # applies without a test table
    language: str | None = None


class ProjectState(Record):
    name: str
    data: Data = Data()
    source: str = WIKIPEDIA
    settings: Settings = Settings()
    edits: dict[str, ClassEdits] = {}  # noqa: RUF012
    excluded: tuple[str, ...] = ()
    draft: Design | None = None  # of the next experiment
    names: dict[str, str] = {}  # of runs and experiments  # noqa: RUF012
    example: str | None = None  # the language of the bundled example that it began as
