"""A project's classes. All else refers to them by id, so a rename or a merge changes one record."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from webst_core.label_sets import NO_LABEL, joined
from webst_core.model.task import Task
from webst_core.queries.plan import ClassEdits
from webst_core.records import Record
from webst_core.store.data.database import reading, writing
from webst_core.tables.labels import label_key

Ids = str  # of classes, as a JSON list


class Class(Record):
    id: int
    name: str
    description: str = ""
    # Its number on the keyboard. It has none while it is out of use, as when only a test file or
    # a former label column has named it.
    key: int | None = None
    is_declared: bool = False  # a person has added or described it, so it needs no example
    is_everything_else: bool = False
    is_deleted: bool = False
    merged_into: int | None = None
    edits: ClassEdits = ClassEdits()  # to its queries

    @property
    def is_live(self) -> bool:
        return not self.is_deleted and self.merged_into is None


def all_classes(folder: Path) -> list[Class]:
    with reading(folder) as database:
        found = database.execute("SELECT record FROM classes ORDER BY id").fetchall()
    return [Class.model_validate_json(record) for (record,) in found]


def save(folder: Path, classes: Iterable[Class]) -> None:
    with writing(folder) as database:
        records = [(each.id, each.model_dump_json()) for each in classes]
        database.executemany("REPLACE INTO classes VALUES (?, ?)", records)


def match(folder: Path, names: Iterable[str]) -> dict[str, int]:
    """Each name's live class. One that has none gets a new one."""
    with writing(folder):
        known, new, matches = all_classes(folder), list[Class](), {}
        ids = {label_key(each.name): each.id for each in known if each.is_live}
        for name in names:
            if label_key(name) not in ids:
                new.append(Class(id=len(known) + len(new) + 1, name=name))
                ids[label_key(name)] = new[-1].id
            matches[name] = ids[label_key(name)]
        save(folder, new)
    return matches


def as_ids(ids: Iterable[int]) -> Ids:
    return json.dumps(list(dict.fromkeys(ids)))


class Naming:
    """What stored ids are called today."""

    def __init__(self, classes: Sequence[Class], task: Task) -> None:
        self._classes, self.task = {each.id: each for each in classes}, task
        self.in_use = sorted((each for each in classes if each.key), key=self.name)
        self._by_key = {label_key(self.name(each)): each for each in self.in_use}
        marked = (self.name(each) for each in self.in_use if each.is_everything_else)
        self.everything_else = next(marked, None)
        self._found: dict[Ids | None, list[Class]] = {}
        self._labels: dict[tuple[Ids | None, bool], str] = {}

    def name(self, each: Class) -> str:
        return self.task.class_name(each.name)

    def named(self, name: str) -> Class | None:
        """The class in use that this is a spelling of."""
        return self._by_key.get(label_key(name))

    def live(self, class_id: int) -> Class | None:
        """The one that it has been merged into, if any. `None` once that is deleted."""
        for _ in self._classes:  # no chain of merges is longer
            found = self._classes.get(class_id)
            if found is None or found.is_deleted:
                return None
            if found.merged_into is None:
                return found
            class_id = found.merged_into
        return None

    def classes_in(self, ids: Ids | None) -> list[Class]:
        if ids not in self._found:
            live = list({c.id: c for c in map(self.live, json.loads(ids or "[]")) if c}.values())
            self._found[ids] = live if self.task.several else live[:1]
        return self._found[ids]

    def label(self, ids: Ids | None, is_judged: bool = False) -> str:
        """Empty if there is none. Once its classes are deleted, a judged row should get none."""
        if (ids, is_judged) not in self._labels:
            names = list(map(self.name, self.classes_in(ids)))
            is_gone = ids is None or not (names or is_judged or ids == as_ids([]))
            self._labels[ids, is_judged] = "" if is_gone else joined(names)
        return self._labels[ids, is_judged]

    def is_right(self, label: str, answer: str | None) -> bool:
        """`None` is "unsure". That, or the class for everything else, suits a text of no class."""
        fits_a_class = any(map(self.named, self.task.classes_in(label)))
        if fits_a_class or self.task.several:
            return label == (answer or NO_LABEL)
        return answer == self.everything_else
