"""The labels that a person gives: to any row, or to a random one as a check."""

from collections.abc import Mapping, Sequence

from webst_core.errors import InputError
from webst_core.projects.stored_project import StoredProject
from webst_core.store.data import classes, labels, rows
from webst_core.store.data.classes import Ids, Naming, as_ids
from webst_core.store.data.labels import Edit, Kind, Label, Source
from webst_core.store.data.rows import Row

Given = Mapping[int, Sequence[int] | None]  # a row's classes. `None` takes a person's label off.


class Labels:
    """The latest label wins, so two editors never clash."""

    def __init__(self, project: StoredProject) -> None:
        self._project, self._folder = project, project.folder

    def give(self, given: Given, source: Source = "person") -> None:
        by = self._project.access.user.id
        with self._project.changing():
            naming = Naming(classes.all_classes(self._folder), self._project.naming.task)
            new = {}
            for row in rows.of_ids(self._folder, given):
                new[row.id] = Label(
                    _checked(given[row.id], naming), _source(row, source, naming), by
                )
            self._append(new, "checks" if source == "check" else "labels")

    def release_checks(self) -> None:
        """They then train, like any other label."""
        with self._project.changing():
            checks = [row for row in rows.labelled_by_hand(self._folder) if row.source == "check"]
            self._append({row.id: Label(row.classes, "person", row.by) for row in checks}, "labels")

    def _append(self, new: Mapping[int, Label], kind: Kind) -> None:
        if new:
            edit = labels.note_edit(self._folder, self._project.access.user.id, kind)
            labels.append(self._folder, new.items(), edit)

    def last_edit(self, kind: Kind = "labels") -> Edit | None:
        access = self._project.access
        access.require()
        return next(iter(labels.edits_of(self._folder, access.user.id, kind, 1)), None)

    def undo(self, kind: Kind = "labels") -> list[int]:
        """This person's latest edit, but for what others have labelled since. Returns its rows."""
        with self._project.changing():
            if (edit := self.last_edit(kind)) is None:
                return []
            labels.forget_edit(self._folder, edit)
            return labels.take_back(self._folder, edit)


def _source(row: Row, wanted: Source, naming: Naming) -> Source:
    """A row that has been checked stays so. One that has another label cannot become a check."""
    if row.source == "check":
        return "check"
    return "person" if wanted == "check" and naming.label(row.classes) else wanted


def _checked(ids: Sequence[int] | None, naming: Naming) -> Ids | None:
    if ids is None:
        return None
    if not all(live and live.key for live in map(naming.live, ids)):
        raise InputError("That class has been deleted meanwhile, so the label was not saved.")
    return as_ids(ids)
