"""Which columns hold the text and the label, going by their content and their names."""

from collections import Counter
from collections.abc import Collection, Sequence
from statistics import median

import regex

from webst_core.corpus.table import Table, cell_text
from webst_core.errors import InputError
from webst_core.records import Record

TEXT_NAMES = ("text", "texto", "content", "body", "sentence", "message", "document")
LABEL_NAMES = ("label", "class", "category", "etiqueta", "clase", "categoría", "target", "topic")
_LABEL_HINTS = {*LABEL_NAMES, "labels", "tag", "tags", "intent", "sentiment", "kategorie", "tema"}
_BOOKKEEPING = {"id", "index", "split", "fold", "set", "annotator", "lang", "language", "source"}
_BOOKKEEPING |= {"status", "priority", "channel", "date", "year", "note", "notes", "file", "user"}
_SAMPLE_CELLS, _SAMPLE_CHARACTERS, _LONGEST_LABEL = 2000, 2000, 60
_NOT_PROSE = regex.compile(r"\S*[/@_\d]\S*|\P{L}")
_NOT_A_LABEL = regex.compile(r"\d+[-/:.]\d+[-/:.]\d.*|-?\d+[.,]\d*[1-9]\d*|\S+(://|@)\S+")


class Columns(Record):
    """`None` asks for a guess."""

    text: str | None = None
    label: str | None = None
    more_text: tuple[str, ...] = ()  # columns that follow `text` in each text

    @classmethod
    def of(cls, texts: Sequence[str] | None, label: str | None = None) -> "Columns":
        return cls(text=texts[0], label=label, more_text=texts[1:]) if texts else cls(label=label)

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.text, *self.more_text) if self.text else ()

    def resolve_texts(self, table: Table) -> tuple[str, ...]:
        if not self.texts:
            return (_guess_text(table, self.label and table.find(self.label)),)
        parts = (
            part
            for name in self.texts
            for part in ([name] if table.named([name.strip().lower()]) else name.split(","))
        )
        return tuple(dict.fromkeys(map(table.find, parts)))

    def resolve(self, table: Table) -> tuple[tuple[str, ...], str]:
        texts = self.resolve_texts(table)
        label = table.find(self.label) if self.label else _guess_label(table, texts)
        if label is None:
            raise InputError(
                f"{table.name} has one column, but examples need two: a text and its label. "
                "Separate them with a comma or a tab, and quote any text that holds one."
            )
        if label in texts:
            raise InputError("The text and the label must come from different columns.")
        return texts, label

    def present_in(self, table: Table) -> "Columns":
        """The same choice for another file, which may name its columns differently."""
        texts = self.texts if all(table.named([n.strip().lower()]) for n in self.texts) else ()
        return Columns.of(texts, self.label if self.label in table.columns else None)


def texts_of(table: Table, wanted: Sequence[str] = ()) -> list[str]:
    """From the wanted columns if this table has them, and otherwise from the likeliest."""
    return table.texts(Columns.of(wanted).present_in(table).resolve_texts(table))


def _guess_text(table: Table, label: str | None) -> str:
    def letters(column: str) -> int:
        at = table.columns.index(column)
        cells = {row[at] for row in table.rows[:200] if isinstance(row[at], str)}
        return sum(len(_NOT_PROSE.sub("", cell[:_SAMPLE_CHARACTERS])) for cell in cells)

    label = label or table.named(LABEL_NAMES)
    others = [column for column in table.columns if column != label] or table.columns
    if (named := table.named(TEXT_NAMES[:1])) in others or len(others) == 1:
        return named if named and named in others else others[0]
    weights = {name: letters(name) * (3 if name.lower() in TEXT_NAMES else 1) for name in others}
    return max(others, key=weights.__getitem__)


def _guess_label(table: Table, texts: Collection[str]) -> str | None:
    def likeliness(column: str) -> tuple[float, ...]:
        at, name = table.columns.index(column), column.lower()
        filled = [cell for row in table.rows if (cell := cell_text(row[at]).strip())]
        values = Counter(filled[:: len(filled) // _SAMPLE_CELLS + 1])
        words = set(regex.findall(r"\p{L}+", name))
        short = median([*map(len, values)] or [0]) <= _LONGEST_LABEL
        return (
            name == LABEL_NAMES[0],
            len(values) > 1 and short and not all(map(_NOT_A_LABEL.fullmatch, values)),
            -LABEL_NAMES.index(name) if name in LABEL_NAMES else -len(LABEL_NAMES),
            not words & _BOOKKEEPING,
            bool(words & _LABEL_HINTS),
            len(values) < values.total(),
            len(filled) < len(table.rows) / 2,  # someone has begun to label
            len(values) > 1,
            any(map(str.isalpha, "".join(values))),
            -len(values),
            at,  # with one example a class a label is as unique as an id, and ids come first
        )

    others = [column for column in table.columns if column not in texts]
    return max(others, key=likeliness) if others[1:] else next(iter(others), None)
