"""A project's examples, own texts and test documents."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal

from webst_core.corpus.columns import Columns
from webst_core.corpus.corpus import Corpus, Document, tidy_text
from webst_core.corpus.joining import joined
from webst_core.corpus.labels import label_key, tidy_label
from webst_core.corpus.splits import Split
from webst_core.corpus.statistics import ClassStatistics
from webst_core.corpus.table import Table
from webst_core.errors import ConflictError, InputError
from webst_core.records import fingerprint
from webst_core.workspace import derived
from webst_core.workspace.state import Answer, Data, StoredTable
from webst_core.workspace.stored import StoredProject

Role = Literal["examples", "test", "unlabelled"]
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
        columns = columns or Columns()
        if role != "examples":
            columns = self._like_the_examples(table, columns)
        if role == "unlabelled":
            columns = Columns.of(columns.resolve_texts(table))
        else:
            table, columns = columns.resolve(table).with_one_label_column(table)
        self.update_data(**{role: StoredTable(id=self.store_table(table), columns=columns)})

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
        if columns.label in columns.texts:
            raise InputError("The text and the label must come from different columns.")
        stored = getattr(self.state.data, role).changed(columns=columns)
        self.update_data(**{role: stored}, answers=self._with_rows(self.state.data.answers))

    def add_typed(self, label: str, lines: str) -> None:
        texts = [line.strip() for line in lines.splitlines() if line.strip()]
        if not (label.strip() and texts):
            raise InputError("Name a class, and type at least one example of it.")
        self.add_table(_TYPED.changed(rows=[[text, label] for text in texts]))

    def add_table(self, table: Table, columns: Columns | None = None) -> None:
        self.refresh()  # adding takes nothing away from what others have added
        existing = self.table("examples")
        if existing is None:
            self.set_table("examples", table, columns)
            return
        chosen = self._like_the_examples(table, columns or Columns()).resolve(table)
        ours = self.columns("examples")
        self.set_table("examples", *joined(existing, ours, *chosen.with_one_label_column(table)))

    def remove_examples(self, table_id: str, positions: Collection[int]) -> None:
        """By their places in that table, so that doing it again removes no other rows."""
        table, stored = self.stored_table(table_id), self.state.data.examples
        rest = table.without_rows(positions)
        if not rest.rows:
            self.remove_table("examples", table_id)
        elif stored and stored.id == table_id:
            self.set_table("examples", rest, stored.columns)
        elif not stored or stored.id != fingerprint(rest):
            raise ConflictError(
                "The examples have changed since you ticked those. Tick them again."
            )

    def remove_table(self, role: Role, table_id: str) -> None:
        """Only if it is still that table."""
        self.refresh()
        stored: StoredTable | None = getattr(self.state.data, role)
        if stored and stored.id != table_id:
            raise ConflictError("That table has changed since you looked, so it was not removed.")
        self.update_data(**{role: None}, **{"language": None} if role == "examples" else {})

    def answer(self, answers: Iterable[Document]) -> None:
        """Label own texts. An empty label means "do not ask again"."""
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
        self.update_data(answers=self._with_rows([*updated, *new]))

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
        table, columns = self.table("examples"), self.columns("examples")
        if text in self.answers():
            return self.answer([Document(text, label)])
        assert table is not None and columns.label is not None
        at, texts = table.columns.index(columns.label), table.texts(columns.texts)
        rows = [
            [*row[:at], label, *row[at + 1 :]] if tidy_text(own) == text else row
            for row, own in zip(table.rows, texts, strict=True)
        ]
        return self.set_table("examples", table.changed(rows=rows), columns)

    def corpus(self) -> Corpus:
        return derived.corpus(self.folder, self._data)

    def test_documents(self) -> tuple[Document, ...]:
        return derived.test_documents(self.folder, self._data)

    def statistics(self) -> dict[str, ClassStatistics]:
        return derived.statistics(self.folder, self._data)

    def reads_english(self) -> bool:
        settings = derived.splitting(self.state.settings)
        return derived.all_english(self.folder, self.state.data, settings)

    def split(self) -> Split:
        return derived.split(self.folder, self.state.data, derived.splitting(self.state.settings))
