"""Everything that a user has chosen in a project."""

from typing import Any

from pydantic import Field

from webst_core.errors import AccessError
from webst_core.evaluation.design import Design
from webst_core.recipes.settings import Settings
from webst_core.records import Record
from webst_core.sources.registry import WIKIPEDIA, SourceNames
from webst_core.store import project_rows
from webst_core.store.access import NOT_FOUND, Access


class Data(Record):
    """How the project's files are read and used. They, and all about them, are in `store.data`."""

    hold_out: bool = True  # applies without a test file
    language: str | None = None
    multi_label: bool | None = False  # a new project has `None`, which asks for it to be detected


class Finding(Record):
    """The class that is being looked for on the workbench."""

    class_id: int
    file: int
    sample_from: int | None = None  # the label log's last entry when a random sample began


class ProjectState(Record):
    name: str
    data: Data = Data()
    sources: SourceNames = (WIKIPEDIA,)
    added_sources: tuple[str, ...] = ()  # addresses and paths, kept even while not searched
    settings: Settings = Settings()
    struck: tuple[str, ...] = ()  # words that no query may hold
    released: tuple[str, ...] = ()  # names that generated queries may hold
    excluded: tuple[str, ...] = ()
    threshold: float = Field(0, ge=0, le=1)
    draft: Design | None = None  # of the next experiment
    finding: Finding | None = None
    report_title: str = ""
    names: dict[str, str] = {}  # of runs and experiments  # noqa: RUF012
    deleted_runs: int = 0
    example: str | None = None  # the name of the bundled example that it began as
    earlier: dict[str, Any] | None = None  # its data in format 5, until that has been converted
    # A fingerprint of its data when it was converted, and what stood for that data in format 5.
    converted: tuple[str, dict[str, Any]] | None = None


def stored_state(access: Access) -> ProjectState:
    access.require()
    row = project_rows.find(access.root, access.project)
    if row is None:
        raise AccessError(NOT_FOUND)
    return ProjectState.model_validate_json(row.state)
