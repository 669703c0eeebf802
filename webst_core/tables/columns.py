"""Which columns hold the text and the label: those that were named, or else the likeliest."""

from collections.abc import Collection, Sequence
from itertools import compress
from typing import NamedTuple

from webst_core.errors import InputError
from webst_core.records import Record
from webst_core.tables.guessing.roles import Labels, label_columns, text_column
from webst_core.tables.guessing.vocabulary import is_unnamed
from webst_core.tables.labels import is_ticked
from webst_core.tables.table import Table, unique_name
from webst_core.wording import quoted


class Columns(Record):
    """`None` asks for a guess. An empty `label` says that there is no such column."""

    text: str | None = None
    label: str | None = None
    more_text: tuple[str, ...] = ()  # columns that follow `text` in each text

    @classmethod
    def of(cls, texts: Sequence[str] | None, label: str | None = None) -> Columns:
        return cls(text=texts[0], label=label, more_text=texts[1:]) if texts else cls(label=label)

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.text, *self.more_text) if self.text else ()

    def resolve_beside(
        self, target: str | None, table: Table, described: Collection[str] = ()
    ) -> Chosen:
        """The column of targets, if one is named, leads the texts and has no part in the guess."""
        if not target:
            return self.resolve(table, described)
        target = table.find(target)
        rest = Columns.of([name for name in self.texts if name != target], self.label)
        chosen = rest.resolve(table.without_column(target), described)
        return chosen._replace(texts=(target, *chosen.texts))

    def resolve_texts(self, table: Table, ask: bool = True) -> tuple[str, ...]:
        """Without `ask`, the likeliest column is taken even if another is close."""
        if not table.rows:
            raise InputError(f"{table.name} has a header, but no rows.")
        if self.texts:
            return _found(table, self.texts)
        return (text_column(table, self._named_labels(table), ask),)

    def resolve(self, table: Table, described: Collection[str] = ()) -> Chosen:
        """`described` are classes that the user has named, which a column of labels should hold."""
        texts = self.resolve_texts(table)
        if self.label is None:
            return Chosen(texts, label_columns(table, texts, described))
        labels = self._named_labels(table)
        if set(labels) & set(texts):
            raise InputError("The text and the label must come from different columns.")
        return Chosen(texts, labels)

    def completed_by(self, other: Columns) -> Columns:
        return Columns.of(self.texts or other.texts, self.label or other.label)

    def present_in(self, table: Table) -> Columns:
        """The same choice for another file, which may name its columns differently."""
        texts = self.texts if all(table.named([n.strip().lower()]) for n in self.texts) else ()
        has_label = self.label and (
            self.label in table.columns or set(self.label.split(",")) <= set(table.columns)
        )
        return Columns.of(texts, self.label if has_label else None)

    def _named_labels(self, table: Table) -> Labels:
        labels = _found(table, [self.label]) if self.label else ()
        for name in labels:
            if len(labels) > 1 and None in map(is_ticked, table.column(name)):
                raise InputError(
                    f"Labels come from one column, or from columns of 0 and 1 with one for each "
                    f"class. “{name}” holds other values, so choose one of {quoted(labels)}."
                )
        return labels


class Chosen(NamedTuple):
    texts: tuple[str, ...]
    labels: Labels  # none, if the table has no labels

    @property
    def label(self) -> str | None:
        return ",".join(self.labels) or None

    @property
    def phrase(self) -> str:
        labels = f"labels from {quoted(self.labels, 8)}" if self.labels else "no column of labels"
        return f"texts from {quoted(self.texts, 8)}, and {labels}"

    @property
    def settled(self) -> Columns:
        """With nothing left to guess."""
        return Columns.of(self.texts, self.label or "")

    def by_name(self) -> Columns:
        """For a second file. A place in a file without a header says nothing about that one."""
        if any(map(is_unnamed, self.texts)):
            return Columns()
        return Columns.of(self.texts, self.label)

    def with_one_label_column(self, table: Table) -> tuple[Table, Columns]:
        """Columns of ticks, one for each class, get a further column that names the class."""
        if len(self.labels) <= 1:
            return table, self.settled
        name = unique_name("class", table.columns)
        ticks = list(zip(*map(table.column, self.labels), strict=True))
        ticked = [list(compress(self.labels, map(is_ticked, cells))) for cells in ticks]
        some_have_several = any(len(each) > 1 for each in ticked)
        rows = []
        for row, cells, labels in zip(table.rows, ticks, ticked, strict=True):
            is_a_list = some_have_several and len(labels) != 1 and any(map(str.strip, cells))
            rows.append([*row, labels if is_a_list else "".join(labels)])
        widened = table.model_copy(update={"columns": [*table.columns, name], "rows": rows})
        return widened, Columns.of(self.texts, name)


def texts_of(table: Table, wanted: Sequence[str] = (), ask: bool = True) -> list[str]:
    """From the wanted columns if this table has them, and otherwise from the likeliest."""
    return table.texts(Columns.of(wanted).present_in(table).resolve_texts(table, ask))


def _found(table: Table, names: Sequence[str]) -> tuple[str, ...]:
    """A name that is no column's may be several, with commas between."""
    parts = []
    for name in names:
        is_a_column = table.named([name.strip().lower()])
        parts += [name] if is_a_column else name.split(",")
    return tuple(dict.fromkeys(map(table.find, parts)))
