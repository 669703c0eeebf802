"""Adding a project's files, choosing how each is read and used, and removing them."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from webst_core.errors import ConflictError, InputError
from webst_core.projects import importing
from webst_core.projects.clashes import versions_of
from webst_core.projects.importing import Reading
from webst_core.projects.merging import Clash, merge
from webst_core.projects.remembering import elsewhere, heavy, remembered_table
from webst_core.projects.stored_project import StoredProject
from webst_core.recipes.common_options import SEED, TARGET_FIRST
from webst_core.store import tables
from webst_core.store.data import files, rows
from webst_core.store.data.files import File, Role
from webst_core.store.storage import require_room
from webst_core.tables.columns import Columns
from webst_core.tables.table import Table
from webst_core.text.cells import cell_text

_SHOWN_ROWS, _SHOWN_CHARACTERS = 500, 500


class Files:
    def __init__(self, project: StoredProject) -> None:
        self._project, self._folder = project, project.folder

    def all(self, role: Role | None = None) -> list[File]:
        """The oldest first."""
        return [each for each in self._project.head.files if role in (None, each.role)]

    def get(self, file_id: int) -> File | None:
        return next((each for each in self.all() if each.id == file_id), None)

    def preview(self, file: File) -> tuple[Table, list[int]]:
        """Its first rows as text, and their ids."""
        self._project.access.require()
        first, naming = rows.first_of(self._folder, file.id, _SHOWN_ROWS), self._project.naming
        if file.table is None:
            cells = [[row.text[:_SHOWN_CHARACTERS], naming.label(row.filed)] for row in first]
            top = Table(name=file.name, columns=["text", "label"], rows=cells)
        else:
            top = _rows_at(self._folder, file.table, tuple(row.position for row in first))
        return top, [row.id for row in first]

    # Adding

    def add_table(self, role: Role, table: Table, columns: Columns | None = None) -> File:
        return self.add(role, self._project.store_table(table), columns)

    def add(self, role: Role, table_id: str, columns: Columns | None = None) -> File:
        """What `columns` leaves open follows the examples, or else is guessed."""
        project = self._project
        project.access.require("editor")
        project.refresh()
        if same := next((each for each in self.all() if each.table == table_id), None):
            return self._add_again(same, role)
        reading = self._reading()
        if role != "examples":
            reading = reading.changed(multi_label=bool(reading.multi_label))
        size = tables.table_path(self._folder, table_id).stat().st_size
        require_room(project.access, size)
        given = (self._folder, table_id, role, columns or Columns(), reading)
        file, several = elsewhere(project.access.user.id, size, importing.add_table, *given)
        project.note_change()
        if several and not reading.multi_label:
            self.set_multi_label(True)
        return self.get(file.id) or file

    def _add_again(self, same: File, role: Role) -> File:
        if role != "added" and same.role == "added":
            self.set_role(same, role)
        elif role != "added":
            raise InputError(f"{same.name} is in the project already.")
        return self.get(same.id) or same

    def add_typed(self, label: str, lines: str) -> File:
        texts = [line.strip() for line in lines.splitlines() if line.strip()]
        if not (label.strip() and texts):
            raise InputError("Name a class, and type at least one example of it.")
        return self.add_examples(label, texts)

    def add_examples(self, label: str, texts: Sequence[str]) -> File:
        require_room(self._project.access, sum(map(len, texts)))
        with self._project.changing("files"):
            return importing.add_typed(self._folder, label, texts, self._reading())

    def _reading(self) -> Reading:
        state = self._project.state
        return Reading(
            multi_label=state.data.multi_label,
            seed=state.settings[SEED],
            target=self.target_column(),
        )

    # Changing

    def set_role(self, seen: File, role: Role) -> None:
        with self._project.changing("files"):
            file = importing.stored_file(self._folder, seen).changed(role=role)
            importing.settle(self._folder, files.save(self._folder, file), self._reading())

    def set_multi_label(self, multi_label: bool) -> None:
        self._project.update_data(multi_label=multi_label)
        self._project.refresh()
        for file in self.all():
            if file.table and file.columns.label:
                self._read_again(file, file.columns)

    def choose_texts(self, seen: File, names: Sequence[str]) -> None:
        """Choosing the label's column alone swaps the two."""
        old = seen.columns
        if not names:
            raise InputError("Keep at least one text column. Add another first, to replace it.")
        if self.target_column() and (names[0] != old.text or len(names) == 1):
            self._project.update_settings(target_first=False)
        self._choose(seen, Columns.of(names, old.text if [old.label] == names else old.label))

    def choose_label(self, seen: File, name: str) -> None:
        """An empty name says that the file has no labels."""
        others = [text for text in seen.columns.texts if text != name]
        self._choose(seen, Columns.of(others or [seen.columns.label or name], name))

    def target_column(self) -> str | None:
        texts = next((each.columns.texts for each in self.all("examples") if each.table), ())
        return texts[0] if self._project.state.settings[TARGET_FIRST] and len(texts) > 1 else None

    def choose_target(self, name: str | None) -> None:
        """It becomes the first text column of every file. A file that lacks it is refused."""
        old, chosen = self.target_column(), []
        for file in (each for each in self.all() if each.table):
            rest = [text for text in file.columns.texts if text not in (old, name)]
            if not rest or (name and name == file.columns.label):
                raise InputError("The target needs a column beside the text and the label.")
            chosen.append((file, [self.preview(file)[0].find(name), *rest] if name else rest))
        for file, names in chosen:
            self._choose(file, Columns.of(names, file.columns.label))
        self._project.update_settings(target_first=name is not None)

    def _choose(self, seen: File, columns: Columns) -> None:
        self._project.access.require("editor")
        stored = importing.stored_file(self._folder, seen)

        def clashing(clash: Clash) -> NoReturn:
            insist: Callable[[], None] = partial(self._choose, stored, columns)
            raise ConflictError(versions=[versions_of(clash)], insist=insist)

        before, mine, theirs = (
            {"text_columns": each.texts, "label_column": each.label}
            for each in (seen.columns, columns, stored.columns)
        )
        chosen = merge(before, mine, theirs, clashing)
        self._read_again(stored, Columns.of(chosen["text_columns"], chosen["label_column"]))

    def _read_again(self, file: File, columns: Columns) -> None:
        given = (self._folder, file, columns, self._reading())
        elsewhere(self._project.access.user.id, file.size, importing.read_again, *given)
        self._project.note_change()

    # Removing

    def remove_rows(self, seen: File, ids: Collection[int]) -> None:
        """Doing it again does nothing."""
        with self._project.changing("files"):
            if file := files.find(self._folder, seen.id):
                file = file.changed(rows=file.rows - files.remove_rows(self._folder, file.id, ids))
                files.save(self._folder, file)
                importing.settle_classes(self._folder)
        if file and not file.rows:
            self.remove(file)

    def remove(self, file: File) -> None:
        """With its rows' labels. Doing it again does nothing."""
        with self._project.changing("files"):
            files.delete(self._folder, file.id)
            importing.settle_classes(self._folder)
        if self._project.state.converted:  # which may quote its texts
            self._project.update(converted=None)
        if not self.all("examples") and self._project.state.data.language:
            self._project.update_data(language=None)
        self._project.drop_unused_tables()


@heavy
def _rows_at(folder: Path, table_id: str, positions: tuple[int, ...]) -> Table:
    table = remembered_table(folder, table_id)
    cells = [[cell_text(cell)[:_SHOWN_CHARACTERS] for cell in table.rows[at]] for at in positions]
    return Table(name=table.name, columns=table.columns, rows=cells)
