"""Making rows, labels and classes of a table. For a large one, this runs in another process."""

import json
import random
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.from_table import ReadRows, read_rows
from webst_core.corpus.splits import can_hold_out, draw_held_out
from webst_core.errors import AmbiguousError, InputError, LimitError
from webst_core.model.task import task_of
from webst_core.records import Record
from webst_core.store import tables
from webst_core.store.data import classes, files, labels, rows
from webst_core.store.data.classes import Naming, as_ids
from webst_core.store.data.database import writing
from webst_core.store.data.files import File, Role
from webst_core.store.data.rows import Row
from webst_core.tables.columns import Columns
from webst_core.tables.labels import label_key, labels_in
from webst_core.tables.limits import MAX_CLASSES, check_kept_table
from webst_core.tables.table import Table

TYPED = "Typed examples"
_GONE = "Another editor has removed that file."
_NOT_READ = "Its labels were not read, since this server cannot learn from so large a file."


class Reading(Record):
    """What a project's choices say about any file of it."""

    multi_label: bool | None = None  # `None` has it detected
    seed: int = 0
    target: str | None = None  # the column


def add_table(
    folder: Path, table_id: str, role: Role, given: Columns, reading: Reading
) -> tuple[File, bool]:
    """With whether it was read as having several labels a text."""
    table = tables.read_table(folder, table_id)
    columns, notes = _columns_of(folder, table, role, given, reading.target), list[str]()
    size = tables.table_path(folder, table_id).stat().st_size
    file = File(name=table.name, role=role, table=table_id, added=time.time(), size=size)
    file = file.changed(rows=len(table.rows), columns=columns)
    if role == "added" and columns.label:
        try:
            _check_size([*files.all_files(folder), file], file)
        except LimitError:
            file, notes = file.changed(columns=columns.changed(label="")), [_NOT_READ]
    read = read_rows(table, file.columns, reading.multi_label)
    with writing(folder):
        file = add_rows(folder, file.changed(notes=(*read.notes, *notes)), read)
        settle(folder, file, reading.changed(multi_label=read.multi_label))
    return file, read.multi_label


def add_typed(folder: Path, label: str, texts: Sequence[str], reading: Reading) -> File:
    typed = Table(name=TYPED, columns=["text", "label"], rows=[[text, label] for text in texts])
    columns = Columns(text="text", label="label")
    read = read_rows(typed, columns, bool(reading.multi_label))
    with writing(folder):
        file = next(
            (each for each in files.all_files(folder) if each.name == TYPED and not each.table),
            None,
        )
        file = file or File(name=TYPED, role="examples", columns=columns, added=time.time())
        size = file.size + sum(map(len, texts))
        file = file.changed(rows=file.rows + len(texts), size=size, matches={})
        file = add_rows(folder, file, read)
        settle(folder, file, reading)
    return file


def add_rows(folder: Path, file: File, read: ReadRows) -> File:
    file = files.save(folder, file)
    return _label(folder, file, files.append_rows(folder, file.id, read.texts), read)


def read_again(folder: Path, seen: File, columns: Columns, reading: Reading) -> None:
    """Its names keep their classes, unless they now come from another column."""
    assert seen.table
    read = read_rows(tables.read_table(folder, seen.table), columns, bool(reading.multi_label))
    with writing(folder, "files"):
        file, ids = stored_file(folder, seen), files.row_ids(folder, seen.id)
        if columns.texts != file.columns.texts:
            files.rewrite_texts(folder, ids, read.texts)
        if columns.label != file.columns.label:
            file = file.changed(matches={})
            files.hold_out(folder, ids, None)
        file = _label(folder, file.changed(columns=columns, notes=read.notes), ids, read)
        settle(folder, file, reading)


def stored_file(folder: Path, seen: File) -> File:
    if (file := files.find(folder, seen.id)) is None:
        raise InputError(_GONE)
    return file


def _label(folder: Path, file: File, ids: Sequence[int], read: ReadRows) -> File:
    """A name is matched to a class when it is first met in a file, and never again."""
    keys = {name: label_key(name) for name in {n for names in read.labels for n in names or ()}}
    new = classes.match(folder, sorted(name for name in keys if keys[name] not in file.matches))
    matches = file.matches | {keys[name]: class_id for name, class_id in new.items()}
    given = (
        None if names is None else as_ids(matches[keys[name]] for name in names)
        for names in read.labels
    )
    labels.set_from_file(folder, ids, given)
    return files.save(folder, file.changed(matches=matches))


def _columns_of(
    folder: Path, table: Table, role: Role, given: Columns, target: str | None
) -> Columns:
    """What is left open follows the first file of examples, or else is guessed."""
    first = next((f for f in files.all_files(folder) if f.role == "examples" and f.table), None)
    like = first.columns.present_in(table) if first else Columns()
    label = like.label if given.label is None else given.label
    wanted = Columns.of(given.texts or like.texts, label)
    if role != "added" or label is not None:
        return wanted.resolve_beside(target, table).settled
    # A file to classify raises no question about labels. A column must name known classes.
    columns = wanted.changed(label="").resolve_beside(target, table).settled
    known = {label_key(each.name) for each in classes.all_classes(folder) if each.key}
    with suppress(AmbiguousError):
        guess = columns.changed(label=None).resolve(table, known)
        named = [
            each for name in guess.labels for row in labels_in(table.column(name)) for each in row
        ]
        if known & set(map(label_key, {*named, *guess.labels})):
            return guess.settled
    return columns


def settle(folder: Path, changed: File, reading: Reading) -> None:
    """After any change to a file."""
    _check_size(files.all_files(folder), changed)
    settle_classes(folder)
    draw_the_held_out(folder, reading)


def _check_size(every_file: Sequence[File], changed: File) -> None:
    def is_learned(file: File) -> bool:
        return file.role != "added" or bool(file.columns.label)

    is_test = changed.role == "test"
    alike = [each for each in every_file if is_learned(each) and (each.role == "test") == is_test]
    name = f"Together with the other files, {changed.name}" if alike[1:] else changed.name
    if is_learned(changed):
        check_kept_table(sum(each.rows for each in alike), sum(each.size for each in alike), name)


def declare(folder: Path, descriptions: Mapping[str, str]) -> dict[str, int]:
    """Returns their ids. An empty description leaves a class the one that it has."""
    ids = classes.match(folder, descriptions)
    known = {each.id: each for each in classes.all_classes(folder)}
    for name, words in descriptions.items():
        one = known[ids[name]]
        known[one.id] = one.changed(is_declared=True, description=words or one.description)
    classes.save(folder, (known[class_id] for class_id in ids.values()))
    return ids


def settle_classes(folder: Path) -> None:
    """Those that a person has declared, or that label a text to learn from, each have a key."""
    known = classes.all_classes(folder)
    naming = Naming(known, task_of(multi_label=True))
    learned = [each for each in files.all_files(folder) if each.role != "test"]
    given = {ids for each in rows.label_counts(folder, learned) for ids in each[:2] if ids}
    used = {live.id for ids in given for live in map(naming.live, json.loads(ids)) if live}
    used |= {each.id for each in known if each.is_live and each.is_declared}
    if len(used) > MAX_CLASSES:
        raise InputError(f"There can be at most {MAX_CLASSES:,} classes.")
    taken = {each.key for each in known if each.id in used}
    free = (key for key in count(1) if key not in taken)
    for each in sorted(known, key=lambda each: each.name):
        if (each.id in used) != bool(each.key):
            classes.save(folder, [each.changed(key=next(free) if each.id in used else None)])


def draw_the_held_out(folder: Path, reading: Reading) -> None:
    """Once for each row, so that the test set stays the same whatever becomes of the classes."""
    task = task_of(bool(reading.multi_label))
    naming = Naming(classes.all_classes(folder), task)
    examples = [each for each in files.all_files(folder) if each.role == "examples"]
    found = sorted(
        (Document(row.text, label), row.id, row)
        for row in rows.of_files(folder, examples, labelled_only=True)
        if (label := naming.label(row.filed))
    )
    documents = [document for document, *_ in found]
    if not can_hold_out(Corpus(documents=documents, language="en", multi_label=task.several)):
        return
    strata: dict[str, list[Row]] = defaultdict(list)
    for document, _, row in found:
        strata[task.stratum(document.label)].append(row)
    chance, held, kept = random.Random(reading.seed), list[Row](), list[Row]()
    for _, stratum in sorted(strata.items()):
        sides = [row.is_held_out for row in stratum]
        undrawn = [row for row in stratum if row.is_held_out is None]
        drawn, rest = draw_held_out(undrawn, chance, sides.count(True), sides.count(False))
        held, kept = held + drawn, kept + rest
    # A text is on one side only. A new copy joins it there.
    sides_of = {row.text: False for row in kept}
    sides_of |= {
        row.text: bool(row.is_held_out) for *_, row in found if row.is_held_out is not None
    }
    for side in (True, False):
        ids = (row.id for row in (*held, *kept) if sides_of.get(row.text, True) == side)
        files.hold_out(folder, ids, side)
