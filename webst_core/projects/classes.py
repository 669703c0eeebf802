"""Adding, describing, renaming, merging and deleting a project's classes.

A name stands for the class that had it when this editor last looked, whatever it is called by now.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NoReturn

from webst_core.advice.groups import TYPICAL, Group
from webst_core.corpus.corpus import tidy_text
from webst_core.errors import ConflictError, InputError
from webst_core.label_sets import NO_LABEL
from webst_core.projects.clashes import versions_of
from webst_core.projects.importing import declare, settle_classes
from webst_core.projects.merging import Clash, merge
from webst_core.projects.stored_project import StoredProject
from webst_core.store.data import classes, labels, rows
from webst_core.store.data.classes import Class, as_ids
from webst_core.store.data.database import Part
from webst_core.store.data.labels import Change, Edit, Kind, Label
from webst_core.tables.labels import label_key, tidy_label

FROM_A_GROUP = "a suggested group"


class Classes:
    def __init__(self, project: StoredProject) -> None:
        self._project, self._folder = project, project.folder

    def names(self) -> list[str]:
        naming = self._project.naming
        return list(map(naming.name, naming.in_use))

    def get(self, name: str) -> Class:
        if (found := self._project.naming.named(name)) is None:
            raise InputError(f"There is no class “{name}”.")
        return found

    def existing(self, name: str) -> str | None:
        """The class that this is a spelling of."""
        found = self._project.naming.named(self._tidy(name))
        return self._project.naming.name(found) if found else None

    # Edits

    def add(self, lines: str) -> None:
        """A class on each line: its name, and perhaps a colon and its description."""
        typed = [line.partition(":") for line in lines.splitlines() if line.strip()]
        if not typed or not all(tidy_label(name) for name, *_ in typed):
            raise InputError("Type a name for each class, one on each line.")
        with self._editing():
            declare(self._folder, {self._tidy(name): tidy_text(words) for name, _, words in typed})

    def adopt(self, groups: Sequence[Group], names: Sequence[str]) -> None:
        """Groups with one name merge, and one with none is dropped. Typical texts get labelled."""
        named = [(self._tidy(name), group) for name, group in zip(names, groups, strict=True)]
        if not (named := [(name, group) for name, group in named if name]):
            raise InputError("Name the groups that should become classes.")
        with self._editing() as given:
            ids = declare(self._folder, {name: "" for name, _ in named})
            for name, group in named:
                label = Label(as_ids([ids[name]]), "person", FROM_A_GROUP)
                typical = rows.holding(self._folder, group.texts[:TYPICAL])
                given |= {row.id: label for row in typical if row.classes is None}

    def describe(self, name: str, words: str) -> None:
        seen = self.get(name)
        self.change(seen, seen.changed(description=tidy_text(words), is_declared=True))

    def mark_everything_else(self, name: str | None) -> None:
        marked = name and self.get(name).id
        with self._editing():
            for each in self._stored().values():
                if each.is_live and each.is_everything_else != (each.id == marked):
                    self._save(each.changed(is_everything_else=each.id == marked))

    def rename(self, label: str, name: str) -> None:
        """If another class has that name, the two are merged."""
        if not (name := self._tidy(name)):
            raise InputError("A class needs a name. To remove one, delete it below.")
        seen, other = self.get(label), self._project.naming.named(name)
        if other is None or other.id == seen.id:
            self.change(seen, seen.changed(name=name))
            return
        with self._editing():
            source, target = self._still_live(seen), self._still_live(other)
            self._save(source.changed(merged_into=target.id))
            description = target.description or source.description
            is_declared = target.is_declared or source.is_declared
            self._save(target.changed(description=description, is_declared=is_declared))

    def delete(self, name: str) -> None:
        """Its texts stay, without that label."""
        seen = self.get(name)
        with self._editing():
            self._save(self._still_live(seen).changed(is_deleted=True))

    def change(self, seen: Class, mine: Class, kind: Kind = "classes") -> None:
        """Others' changes are kept. If one is to the same thing, this raises `ConflictError`."""
        with self._editing(kind):
            stored = self._still_live(seen)

            def clashing(clash: Clash) -> NoReturn:
                ours = merge(seen, mine, stored, lambda each: each.mine)
                insist = partial(self.change, stored, ours, kind)
                raise ConflictError(versions=[versions_of(clash, stored.name)], insist=insist)

            merged = merge(seen, mine, stored, clashing)
            if self._namesake(merged):
                raise ConflictError(f"Another editor has just made a class “{merged.name}”.")
            self._save(merged)

    # Undoing

    def last_edit(self) -> Edit | None:
        access = self._project.access
        access.require()
        return next(iter(labels.edits_of(self._folder, access.user.id, "classes", 1)), None)

    def undo(self, edit: Edit) -> None:
        """Whatever others have changed since stays. Doing it again does nothing."""
        with self._project.changing(*_outdated_by(edit.kind)):
            if not labels.forget_edit(self._folder, edit):
                return
            labels.take_back(self._folder, edit)
            for before, after in edit.changes:
                now = self._stored()[before.id]
                restored = merge(after, before, now, lambda clash: clash.theirs)
                namesake = self._namesake(restored)
                if namesake and now.is_live:
                    restored = restored.changed(name=now.name)
                elif namesake:
                    restored = restored.changed(merged_into=namesake.id)
                self._save(restored)
            settle_classes(self._folder)

    @contextmanager
    def _editing(self, kind: Kind = "classes") -> Iterator[dict[int, Label]]:
        """As one edit, with any labels that are put in what it yields."""
        with self._project.changing(*_outdated_by(kind)):
            before, given = self._stored(), dict[int, Label]()
            yield given
            changes = [
                Change(before.get(key, Class(id=key, name=after.name)), after)
                for key, after in self._stored().items()
                if after != before.get(key)
            ]
            if changes or given:
                edit = labels.note_edit(self._folder, self._project.access.user.id, kind, changes)
                if given:
                    labels.append(self._folder, given.items(), edit)
            if kind == "classes":
                settle_classes(self._folder)

    def _stored(self) -> dict[int, Class]:
        return {each.id: each for each in classes.all_classes(self._folder)}

    def _still_live(self, seen: Class) -> Class:
        if not (stored := self._stored()[seen.id]).is_live:
            raise ConflictError(f"“{seen.name}” has been merged or deleted meanwhile.")
        return stored

    def _namesakes(self, one: Class) -> list[Class]:
        others = (each for each in self._stored().values() if each.is_live and each.id != one.id)
        return [each for each in others if label_key(each.name) == label_key(one.name)]

    def _namesake(self, one: Class) -> Class | None:
        """Another class in use that has its name."""
        return next((each for each in self._namesakes(one) if each.key and one.is_live), None)

    def _save(self, one: Class) -> None:
        """A class of the same name that is out of use, such as a test file's, joins it."""
        unused = [each for each in self._namesakes(one) if one.is_live and not each.key]
        classes.save(self._folder, [one, *(each.changed(merged_into=one.id) for each in unused)])

    def _tidy(self, name: str) -> str:
        if (label := tidy_label(name)) == NO_LABEL:
            raise InputError(f"“{NO_LABEL}” means that no class applies. Choose another name.")
        return self._project.naming.task.class_name(label)


def _outdated_by(kind: Kind) -> list[Part]:
    return ["files"] if kind == "classes" else []
