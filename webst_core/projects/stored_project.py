"""A project's stored state and tables, as one user may read and change them."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

from webst_core.environment import environment
from webst_core.errors import ConflictError, InputError, StorageError
from webst_core.jobs.folder import Classification
from webst_core.jobs.jobs import Jobs
from webst_core.projects.clashes import versions_of
from webst_core.projects.merging import Clash, merge
from webst_core.projects.remembering import remembered_table
from webst_core.recipes.settings import recipe_for
from webst_core.store import project_rows, tables
from webst_core.store.access import Access
from webst_core.store.approvals import Approvals
from webst_core.store.database import transaction
from webst_core.store.project_rows import ProjectRow
from webst_core.store.state import ProjectState, stored_state
from webst_core.store.storage import require_room
from webst_core.tables.table import Table

Change = Callable[[ProjectState], ProjectState]

_UNUSED_SECONDS = 60  # another editor may be about to use a table that has just been written


class Edit(NamedTuple):
    before: ProjectState
    after: ProjectState


class StoredProject:
    def __init__(self, access: Access, row: ProjectRow) -> None:
        self.access, self.id, self.folder = access, access.project, access.folder
        self.owner, self.updated = row.owner, row.updated
        self._state = ProjectState.model_validate_json(row.state)
        self.jobs, self.approvals = Jobs(access), Approvals(access)

    @property
    def state(self) -> ProjectState:
        """As it was when the project was opened, or last changed through this object."""
        self.access.require()
        return self._state

    @cached_property
    def editable(self) -> bool:
        """For drawing a page. Each change checks again."""
        return self.access.allows("editor")

    def note_visit(self) -> None:
        """A demo's project is kept for as long as it is being looked at."""
        if environment().demo and self.updated < time.time() - 60:
            self.updated = time.time()
            with suppress(StorageError):
                project_rows.touch(self.access.root, self.id)

    def refresh(self) -> None:
        self._state = stored_state(self.access)

    def update(self, **changes: Any) -> None:
        """Others' changes are kept. If one is to the same thing, this raises `ConflictError`."""
        self.save(self._state.changed(**changes))

    def save(
        self,
        mine: ProjectState,
        as_shown: Change = lambda state: state,
        insist: Callable[[], object] | None = None,
    ) -> Edit:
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
                versions=[versions_of(clash, self.folder) for clash in clashes],
                insist=insist or partial(self._overrule, self._state, ours),
            )
        return Edit(seen, mine)

    def undo(self, edit: Edit) -> None:
        """Whatever else has changed since stays."""
        self._overrule(edit.after, edit.before)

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
        self._state = state

    def stored_table(self, table_id: str) -> Table:
        self.access.require()
        return remembered_table(self.folder, table_id)

    def store_table(self, table: Table) -> str:
        self.access.require("editor")
        if not table.rows:
            raise InputError(f"{table.name} has a header, but no rows.")
        self.drop_unused_tables()
        return tables.write_table(self.folder, table, partial(require_room, self.access))

    def drop_unused_tables(self) -> None:
        used = stored_state(self.access).data.table_ids
        classified = (job for job in self.jobs.all() if job.kind == "classify")
        used |= {self.jobs.folder(job).load(Classification).table for job in classified}
        for file in (self.folder / "tables").glob("[!.]*"):
            with suppress(FileNotFoundError):
                if file.stem not in used and file.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    file.unlink()
