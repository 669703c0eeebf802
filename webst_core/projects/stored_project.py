"""A project's stored state and tables, as one user may read and change them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any

from webst_core.environment import environment
from webst_core.errors import ConflictError, InputError, StorageError
from webst_core.jobs.jobs import Jobs
from webst_core.model.task import task_of
from webst_core.projects.clashes import versions_of
from webst_core.projects.merging import Clash, merge
from webst_core.projects.remembering import Version
from webst_core.recipes.settings import Settings, recipe_for
from webst_core.store import project_rows, tables
from webst_core.store.access import Access
from webst_core.store.approvals import Approvals
from webst_core.store.data.classes import Naming
from webst_core.store.data.database import Part, writing
from webst_core.store.data.dump import Head, read_head
from webst_core.store.data.files import all_files
from webst_core.store.database import transaction
from webst_core.store.project_rows import ProjectRow
from webst_core.store.state import ProjectState, stored_state
from webst_core.store.storage import require_room
from webst_core.tables.table import Table

Change = Callable[[ProjectState], ProjectState]

_UNUSED_SECONDS = 60  # another editor may be about to use a table that has just been written


class StoredProject:
    def __init__(self, access: Access, row: ProjectRow) -> None:
        self.access, self.id, self.folder = access, access.project, access.folder
        self.owner, self.updated = row.owner, row.updated
        self._state = ProjectState.model_validate_json(row.state)
        self._naming: Naming | None = None
        self.note_others_changes()
        self.jobs, self.approvals = Jobs(access), Approvals(access)

    @property
    def state(self) -> ProjectState:
        """As it was when the project was opened, or last changed through this object."""
        self.access.require()
        return self._state

    @property
    def head(self) -> Head:
        """Its files and classes, as of that same time."""
        self.access.require()
        return self._head

    @property
    def naming(self) -> Naming:
        task = task_of(bool(self.state.data.multi_label))
        if self._naming is None or self._naming.task != task:
            self._naming = Naming(self._head.classes, task)
        return self._naming

    @property
    def settings(self) -> Settings:
        """With today's name of the class for everything else."""
        marked, settings = self.naming.everything_else, self.state.settings
        return settings.changed(everything_else=marked) if marked else settings

    @property
    def version(self) -> Version:
        learned = (f for f in self.head.files if f.role != "added" or f.columns.label)
        return Version(
            files=self._head.versions["files"],
            labels=self._head.versions["labels"],
            data=self._state.data,
            size=sum(each.size for each in learned),
        )

    @cached_property
    def editable(self) -> bool:
        """For drawing a page. Each change checks again."""
        return self.access.allows("editor")

    def note_visit(self) -> None:
        """A demo's project is kept for as long as it is being looked at."""
        if environment().demo:
            self._touch()

    def _touch(self) -> None:
        if self.updated < time.time() - 60:
            self.updated = time.time()
            with suppress(StorageError):
                project_rows.touch(self.access.root, self.id)

    def refresh(self) -> None:
        self._state = stored_state(self.access)
        self.note_others_changes()

    def note_others_changes(self) -> None:
        """To its files, labels and classes."""
        self._head = read_head(self.folder)
        self._naming = None

    @contextmanager
    def changing(self, *parts: Part) -> Iterator[None]:
        """One transaction on its rows, labels and classes."""
        self.access.require("editor")
        with writing(self.folder, *parts):
            yield
        self.note_change()

    def note_change(self) -> None:
        self.note_others_changes()
        self._touch()

    def update(self, **changes: Any) -> None:
        """Others' changes are kept. If one is to the same thing, this raises `ConflictError`."""
        self.save(self._state.changed(**changes))

    def save(self, mine: ProjectState, as_shown: Change = lambda state: state) -> None:
        """Store this editor's version of the state, all but what clashes with another's.

        `as_shown` fills in what the page showed where nothing was stored, such as a guess.
        """
        seen, clashes = as_shown(self._state), list[Clash]()

        def keep_theirs(clash: Clash) -> Any:
            clashes.append(clash)
            return clash.theirs

        self.apply(lambda stored: merge(seen, mine, as_shown(stored), keep_theirs))
        if clashes:
            ours = merge(seen, mine, self._state, lambda clash: clash.mine)
            raise ConflictError(
                versions=list(map(versions_of, clashes)),
                insist=partial(self._overrule, self._state, ours),
            )

    def _overrule(self, theirs: ProjectState, ours: ProjectState) -> None:
        self._state = theirs
        self.save(ours)

    def update_data(self, **changes: Any) -> None:
        self.update(data=self._state.data.changed(**changes))

    def update_settings(self, **changes: Any) -> None:
        settings = self._state.settings.changed(**changes)
        recipe_for(settings)  # which refuses a recipe that is not made for the kind
        self.update(settings=settings)

    def apply(self, change: Change) -> None:
        """To the latest stored state, so nothing is merged and nothing can clash."""
        with transaction(self.access.root):
            self.access.require("editor")
            state = change(stored_state(self.access))
            project_rows.write_state(self.access.root, self.id, state.model_dump_json())
            project_rows.touch(self.access.root, self.id)
        self._state = state

    def store_table(self, table: Table) -> str:
        self.access.require("editor")
        if not table.rows:
            raise InputError(f"{table.name} has a header, but no rows.")
        self.drop_unused_tables()
        return tables.write_table(self.folder, table, partial(require_room, self.access))

    def drop_unused_tables(self) -> None:
        used = {file.table for file in all_files(self.folder)}
        for file in (self.folder / "tables").glob("[!.]*"):
            with suppress(FileNotFoundError):
                if file.stem not in used and file.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    file.unlink()
