"""A project's examples, own texts and test documents."""

from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Literal, NoReturn

from filelock import FileLock

from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.editing import joined, relabelled, rows_to_remove
from webst_core.corpus.splits import Split
from webst_core.corpus.statistics import ClassStatistics
from webst_core.errors import ConflictError, InputError, Versions
from webst_core.tables.columns import Columns
from webst_core.tables.labels import label_key, tidy_label
from webst_core.tables.limits import check_kept_table
from webst_core.tables.table import Table
from webst_core.workspace import derived
from webst_core.workspace.clashes import versions_of
from webst_core.workspace.merging import Clash, merge
from webst_core.workspace.state import Answer, Data, ProjectState, StoredTable
from webst_core.workspace.stored import StoredProject

Role = Literal["examples", "test", "unlabelled"]
_REPLACED = "Another editor has removed or replaced that table. The page now shows theirs."
_TYPED = Table(name="Your examples", columns=["text", "label"], rows=[])


class ProjectTexts(StoredProject):
    @property
    def _data(self) -> Data:
        data = self.state.data
        return data.changed(answers=()) if data.answers else data

    def table(self, role: Role) -> Table | None:
        stored: StoredTable | None = getattr(self.state.data, role)
        return None if stored is None else self.stored_table(stored.id)

    def columns(self, role: Role) -> Columns:
        stored: StoredTable = getattr(self.state.data, role)
        return stored.columns

    def has_unlabelled(self, role: Role) -> bool:
        data = self._data.changed(unlabelled=None)
        if role == "unlabelled" or not self.columns(role).label:
            return True
        return bool(derived.corpus(self.folder, data).unlabelled)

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
        stored = StoredTable(id=self.store_table(table), columns=columns)
        self.save(self.state.changed(data=self.state.data.changed(**{role: stored})), insist=again)

    @contextmanager
    def _latest_tables(self) -> Iterator[None]:
        """An edit of a table is made to its latest version, by one editor at a time."""
        self.access.require("editor")
        with FileLock(self.folder / "tables.lock"):
            self.refresh()
            yield

    def _like_the_examples(self, table: Table, given: Columns) -> Columns:
        if self.state.data.examples is None:
            return given
        return given.completed_by(self.columns("examples").present_in(table))

    def describe(self, descriptions: Mapping[str, str]) -> None:
        """Replace all the descriptions."""
        described = self.corpus().changed(descriptions={}).with_extras(descriptions, ())
        self.update_data(descriptions=sorted(described.descriptions.items()))

    def choose_texts(self, role: Role, names: Sequence[str]) -> None:
        """Choosing the label's column alone swaps the two."""
        old = self.columns(role)
        if not names:
            raise InputError("Keep at least one text column. Add another first, to replace it.")
        self._choose(role, Columns.of(names, old.text if [old.label] == names else old.label))

    def choose_label(self, role: Role, name: str) -> None:
        old = self.columns(role)
        others = [text for text in old.texts if text != name]
        self._choose(role, Columns.of(others or [old.label or name], name))

    def _choose(self, role: Role, columns: Columns) -> None:
        def clashing(clash: Clash) -> NoReturn:
            versions = [versions_of(clash, self.folder)]
            raise ConflictError(versions=versions, insist=partial(self._choose, role, columns))

        seen = self.columns(role)
        with self._latest_tables():
            table = self.table(role)
            if table is None or not {*columns.texts, columns.label} <= {*table.columns, None}:
                raise ConflictError(_REPLACED)
            before, mine, theirs = (
                {"text_columns": each.texts, "label_column": each.label}
                for each in (seen, columns, self.columns(role))
            )
            chosen = merge(before, mine, theirs, clashing)
            merged = Columns.of(chosen["text_columns"], chosen.get("label_column"))
            if merged.label in merged.texts:
                raise InputError("The text and the label must come from different columns.")
            stored = getattr(self.state.data, role).changed(columns=merged)
            self.update_data(**{role: stored}, answers=self._with_rows(self.state.data.answers))

    def add_typed(self, label: str, lines: str) -> None:
        texts = [line.strip() for line in lines.splitlines() if line.strip()]
        if not (label.strip() and texts):
            raise InputError("Name a class, and type at least one example of it.")
        self.add_table(_TYPED.changed(rows=[[text, label] for text in texts]))

    def add_table(self, table: Table, columns: Columns | None = None) -> None:
        with self._latest_tables():
            existing = self.table("examples")
            if existing is None:
                self.set_table("examples", table, columns)
                return
            chosen = self._like_the_examples(table, columns or Columns()).resolve(table)
            ours = self.columns("examples")
            whole, columns = joined(existing, ours, *chosen.with_one_label_column(table))
            check_kept_table(*whole.size, f"Together with the examples, {table.name}")
            self._put("examples", whole, columns)

    def remove_examples(self, table_id: str, positions: Collection[int]) -> None:
        """The rows at these places in that table. Doing it again removes no other rows."""
        seen = self.stored_table(table_id)
        with self._latest_tables():
            if (table := self.table("examples")) is None:
                return
            columns = self.columns("examples")
            if not {*columns.texts} <= {*seen.columns}:
                raise ConflictError(_REPLACED)
            places, changed = rows_to_remove(seen, positions, table, columns)
            rest = table.without_rows(places)
            if rest.rows:
                self._put("examples", rest, columns)
            else:
                self.update_data(examples=None, language=None)
        if changed:
            assert self.state.data.examples is not None
            still_there = [at - bisect(places, at) for at in changed]
            raise ConflictError(
                versions=[
                    Versions(f"The example “{text}”", "(removed)", label)
                    for text, label in changed.values()
                ],
                insist=partial(self.remove_examples, self.state.data.examples.id, still_there),
            )

    def remove_table(self, role: Role, table_id: str) -> None:
        """Only if it is still that table."""
        with self._latest_tables():
            stored: StoredTable | None = getattr(self.state.data, role)
            if stored and stored.id != table_id:
                raise ConflictError(
                    versions=[versions_of(Clash((role,), None, stored), self.folder)],
                    insist=partial(self.remove_table, role, stored.id),
                )
            self.update_data(**{role: None}, **{"language": None} if role == "examples" else {})

    def answer(self, answers: Iterable[Document], guesses: Iterable[Document] = ()) -> None:
        """Label own texts. An empty label means "do not ask again".

        A guess that is left as it is gives way to another editor's correction.
        """
        spelling = {label_key(label): label for label in self.split().examples.classes}
        given = {
            text: spelling.setdefault(label_key(label), tidy_label(label))
            for text, label in answers
        }
        texts, earlier = derived.row_texts(self.folder, self._data), self.answers()
        updated = [
            each._replace(label=given.get(texts.get(each.row, each.text), each.label))
            for each in self.state.data.answers
        ]
        new = [Answer(text, label) for text, label in given.items() if text not in earlier]
        guessed = self._with_rows([Answer(*each) for each in guesses if each.text not in earlier])

        def as_shown(state: ProjectState) -> ProjectState:
            rows = {each.row for each in state.data.answers}
            shown = [*state.data.answers, *(each for each in guessed if each.row not in rows)]
            return state.changed(data=state.data.changed(answers=shown))

        data = self.state.data.changed(answers=self._with_rows([*updated, *new]))
        self.save(self.state.changed(data=data), as_shown)

    def answers(self) -> dict[str, str]:
        """Each own text that has been labelled, or passed over."""
        self.access.require()
        return dict(derived.answers(self.folder, self.state.data))

    def idle_answers(self) -> int:
        """Labels that are kept, but whose rows are not among today's own texts."""
        stored = self.state.data.answers
        texts, used = derived.row_texts(self.folder, self._data) if stored else {}, self.answers()
        return sum(texts.get(each.row, each.text) not in used for each in stored if each.label)

    def _with_rows(self, answers: Sequence[Answer]) -> list[Answer]:
        """A label belongs to the first row that holds its text."""
        texts = derived.row_texts(self.folder, self._data) if answers else {}
        first_row = {text: row for row, text in reversed(texts.items())}
        return [
            each if each.row in texts else each._replace(row=first_row.get(each.text, each.row))
            for each in answers
        ]

    def relabel(self, text: str, label: str) -> None:
        """Correct an example, or an earlier answer."""
        if text in self.answers():
            self.answer([Document(text, label)])
            return
        seen = self._labels_of(text)
        with self._latest_tables():
            table, theirs = self.table("examples"), self._labels_of(text)
            if table is None or not theirs:
                raise ConflictError("Another editor has removed that example.")
            if theirs not in (seen, {label}):
                raise ConflictError(
                    versions=[Versions(f"The label of “{text}”", label, ", ".join(sorted(theirs)))],
                    insist=partial(self.relabel, text, label),
                )
            columns = self.columns("examples")
            self._put("examples", relabelled(table, columns, text, label), columns)

    def _labels_of(self, text: str) -> set[str]:
        documents = self.corpus().documents if self.state.data.examples else ()
        return {each.label for each in documents if each.text == text}

    def corpus(self) -> Corpus:
        return derived.corpus(self.folder, self._data)

    def test_documents(self) -> tuple[Document, ...]:
        return derived.test_documents(self.folder, self._data)

    def statistics(self) -> dict[str, ClassStatistics]:
        return derived.statistics(self.folder, self._data)

    def read_otherwise(self) -> dict[str, str]:
        return derived.read_otherwise(self.folder, self._data)

    def reads_english(self) -> bool:
        settings = derived.splitting(self.state.settings)
        return derived.all_english(self.folder, self.state.data, settings)

    def split(self) -> Split:
        return derived.split(self.folder, self.state.data, derived.splitting(self.state.settings))
