"""Changing a project's tables, and which of their columns are read."""

from bisect import bisect
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NoReturn, get_args

from filelock import FileLock

from webst_core.corpus.editing import appended, rows_to_remove
from webst_core.errors import ConflictError, InputError, Versions
from webst_core.projects import derived
from webst_core.projects.clashes import versions_of
from webst_core.projects.merging import Clash, merge
from webst_core.projects.stored_project import StoredProject
from webst_core.projects.texts import Texts
from webst_core.recipes.common_options import TARGET_FIRST
from webst_core.store.state import Role, StoredTable
from webst_core.tables.columns import Columns
from webst_core.tables.limits import check_kept_table
from webst_core.tables.table import Table

_REPLACED = "Another editor has removed or replaced that table. The page now shows theirs."
_TYPED = Table(name="Your examples", columns=["text", "label"], rows=[])


class Tables:
    def __init__(self, project: StoredProject, texts: Texts) -> None:
        self._project, self._texts = project, texts

    def set_table(self, role: Role, table: Table, columns: Columns | None = None) -> None:
        """What `columns` leaves open follows the examples, or else is guessed."""
        again, columns = partial(self.set_table, role, table, columns), columns or Columns()
        if role != "examples":
            columns = self._like_the_examples(table, columns)
        if role == "unlabelled":
            columns = Columns.of(columns.resolve_texts(table))
        else:
            table, columns = columns.resolve(table).with_one_label_column(table)
        self._put(role, table, columns, again)

    def _put(
        self, role: Role, table: Table, columns: Columns, again: Callable[[], None] | None = None
    ) -> None:
        stored = StoredTable(id=self._project.store_table(table), columns=columns)
        state = self._project.state
        self._project.save(state.changed(data=state.data.changed(**{role: stored})), insist=again)

    @contextmanager
    def _latest_tables(self) -> Iterator[None]:
        """An edit of a table is made to its latest version, by one editor at a time."""
        self._project.access.require("editor")
        with FileLock(self._project.folder / "tables.lock"):
            self._project.refresh()
            yield

    def _like_the_examples(self, table: Table, given: Columns) -> Columns:
        if self._project.state.data.examples is None:
            return given
        if target := self.target_column():
            table.find(target)  # or its texts would be read without their targets
        return given.completed_by(self._texts.columns("examples").present_in(table))

    def choose_texts(self, role: Role, names: Sequence[str]) -> None:
        """Choosing the label's column alone swaps the two."""
        old = self._texts.columns(role)
        if not names:
            raise InputError("Keep at least one text column. Add another first, to replace it.")
        label = old.text if [old.label] == names else old.label
        loses_its_target = role == "examples" and (names[0] != old.text or len(names) == 1)
        if loses_its_target and self.target_column():
            self._project.update_settings(target_first=False)
        self._choose(role, Columns.of(names, label))

    def target_column(self) -> str | None:
        texts = self._texts.columns("examples").texts
        return texts[0] if self._project.state.settings[TARGET_FIRST] and len(texts) > 1 else None

    def choose_target(self, name: str | None) -> None:
        """It becomes the first text column of every table. A table that lacks it is refused."""
        old, chosen = self.target_column(), {}
        for role in get_args(Role):
            if table := self._texts.table(role):
                columns = self._texts.columns(role)
                rest = [text for text in columns.texts if text not in (old, name)]
                if not rest or (name and name == columns.label):
                    raise InputError("The target needs a column beside the text and the label.")
                chosen[role] = [table.find(name), *rest] if name else rest
        for role, names in chosen.items():
            self.choose_texts(role, names)
        self._project.update_settings(target_first=name is not None)

    def choose_label(self, role: Role, name: str) -> None:
        """An empty name says that the table has no labels."""
        old = self._texts.columns(role)
        others = [text for text in old.texts if text != name]
        self._choose(role, Columns.of(others or [old.label or name], name))

    def _choose(self, role: Role, columns: Columns) -> None:
        def clashing(clash: Clash) -> NoReturn:
            versions = [versions_of(clash, self._project.folder)]
            raise ConflictError(versions=versions, insist=partial(self._choose, role, columns))

        seen = self._texts.columns(role)
        with self._latest_tables():
            table = self._texts.table(role)
            if table is None or not {*columns.texts, columns.label} <= {*table.columns, None, ""}:
                raise ConflictError(_REPLACED)
            before, mine, theirs = (
                {"text_columns": each.texts, "label_column": each.label}
                for each in (seen, columns, self._texts.columns(role))
            )
            chosen = merge(before, mine, theirs, clashing)
            merged = Columns.of(chosen["text_columns"], chosen.get("label_column"))
            if merged.label in merged.texts:
                raise InputError("The text and the label must come from different columns.")
            data = self._project.state.data
            answers = derived.with_rows(self._project.folder, data, data.answers)
            stored = getattr(data, role).changed(columns=merged)
            self._project.update_data(**{role: stored}, answers=answers)

    def add_typed(self, label: str, lines: str) -> None:
        texts = [line.strip() for line in lines.splitlines() if line.strip()]
        if not (label.strip() and texts):
            raise InputError("Name a class, and type at least one example of it.")
        self.add_table(_TYPED.changed(rows=[[text, label] for text in texts]))

    def add_table(self, table: Table, columns: Columns | None = None) -> None:
        with self._latest_tables():
            existing = self._texts.table("examples")
            if existing is None:
                self.set_table("examples", table, columns)
                return
            chosen = self._like_the_examples(table, columns or Columns()).resolve(table)
            ours = self._texts.columns("examples")
            whole, columns = appended(existing, ours, *chosen.with_one_label_column(table))
            check_kept_table(*whole.size, f"Together with the examples, {table.name}")
            self._put("examples", whole, columns)

    def remove_examples(self, table_id: str, positions: Collection[int]) -> None:
        """The rows at these places in that table. Doing it again removes no other rows."""
        seen = self._project.stored_table(table_id)
        with self._latest_tables():
            if (table := self._texts.table("examples")) is None:
                return
            columns = self._texts.columns("examples")
            if not {*columns.texts} <= {*seen.columns}:
                raise ConflictError(_REPLACED)
            places, changed = rows_to_remove(seen, positions, table, columns)
            rest = table.without_rows(places)
            if rest.rows:
                self._put("examples", rest, columns)
            else:
                self._project.update_data(examples=None, language=None)
        if changed:
            assert self._project.state.data.examples is not None
            still_there = [at - bisect(places, at) for at in changed]
            raise ConflictError(
                versions=[
                    Versions(f"The example “{text}”", "(removed)", label)
                    for text, label in changed.values()
                ],
                insist=partial(
                    self.remove_examples, self._project.state.data.examples.id, still_there
                ),
            )

    def remove_table(self, role: Role, table_id: str) -> None:
        """Only if it is still that table."""
        with self._latest_tables():
            stored = self._project.state.data.table(role)
            if stored and stored.id != table_id:
                raise ConflictError(
                    versions=[versions_of(Clash((role,), None, stored), self._project.folder)],
                    insist=partial(self.remove_table, role, stored.id),
                )
            if role == "examples":
                self._project.update_data(examples=None, language=None)
            else:
                self._project.update_data(**{role: None})
