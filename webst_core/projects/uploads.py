"""Reading what a member hands over. On a shared server, that is done in another process."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from webst_core.environment import environment
from webst_core.errors import AccessError
from webst_core.jobs.isolation import apart, isolating
from webst_core.projects.listing import Projects
from webst_core.projects.project import Project
from webst_core.store import tables
from webst_core.store.access import NOT_FOUND, SYSTEM, User, require_welcome
from webst_core.store.storage import incoming_folder
from webst_core.tables.formats.layout import GUESSED, Header
from webst_core.tables.limits import check_kept_table
from webst_core.tables.reading import parse_folder, parse_pasted, parse_table
from webst_core.tables.table import Table

Form = Literal["file", "folder", "pasted"]


class Upload(NamedTuple):
    """The names come from the browser. They label the texts, and are never used as paths."""

    form: Form
    files: Sequence[tuple[str, bytes]]
    header: Header = GUESSED

    def parse(self) -> Table:
        if self.form == "folder":
            return parse_folder("The folder", self.files, self.header)
        ((name, content),) = self.files
        if self.form == "pasted":
            return parse_pasted(content.decode(), self.header)
        return parse_table(name, content, self.header)


class _Parked(NamedTuple):
    """An upload whose files lie in a folder, under their numbers."""

    folder: Path
    form: Form
    names: list[str]
    header: Header

    def parse(self) -> Table:
        files = [(n, (self.folder / str(at)).read_bytes()) for at, n in enumerate(self.names)]
        return Upload(self.form, files, self.header).parse()


def read_upload(user: User, upload: Upload) -> Table:
    """For examples, a test file or own texts, all of which the server has to hold."""
    if not isolating():
        return upload.parse()
    with _parked(user, upload) as parked:
        return tables.read_table(parked.folder, apart(user.id, _read, parked))


def store_upload(project: Project, upload: Upload) -> str:
    """For a file to classify, which the server never holds. Returns its id."""
    project.access.require("editor")
    if not isolating():
        return project.store_table(upload.parse())
    with _parked(project.access.user, upload) as parked:
        return apart(project.access.user.id, _store, parked, project.id)


@contextmanager
def _parked(user: User, upload: Upload) -> Iterator[_Parked]:
    require_welcome(root := environment().data_folder(), user)
    with incoming_folder(root) as folder:
        for number, (_, content) in enumerate(upload.files):
            (folder / str(number)).write_bytes(content)
        yield _Parked(folder, upload.form, [name for name, _ in upload.files], upload.header)


def _read(parked: _Parked) -> str:
    table = parked.parse()
    check_kept_table(*table.size, table.name)
    return tables.write_table(parked.folder, table)


def _store(parked: _Parked, project_id: str) -> str:
    project = Projects(SYSTEM).get(project_id)
    if project is None:
        raise AccessError(NOT_FOUND)
    return project.store_table(parked.parse())
