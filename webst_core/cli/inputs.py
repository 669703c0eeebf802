"""From a command's arguments to the core's values."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from webst_core.errors import InputError
from webst_core.recipes.settings import Settings
from webst_core.wording import counted, quoted

if TYPE_CHECKING:
    from webst_core.corpus.corpus import Corpus, Document
    from webst_core.model.model import Model
    from webst_core.sources.source import Sources
    from webst_core.tables.columns import Chosen, Columns
    from webst_core.tables.formats.layout import Header
    from webst_core.tables.table import Table

HOW_TO_SEARCH = (
    "No source was named, so nothing was searched. For snippets, add --source wikipedia, which "
    "sends the queries that `webst queries FILE` shows, or --source PATH for texts on this machine."
)
HOW_TO_LOOK_UP = (
    "These texts look like names, which no encoder knows. With --look-up and a --source, each "
    "is searched for, and classified from what comes back."
)
NO_LOOK_UP = (
    "This model looks its texts up, but no source was named, so it went by the names alone. "
    "Add --source, as in training."
)
_WITHOUT_LABELS = (
    "Name the classes with --describe, label a few texts of each, or say which column holds the "
    "labels. `webst groups FILE` suggests classes."
)
_LISTED_NAMES = 30


def sources_of(names: list[str] | None, language: str) -> Sources | None:
    from webst_core.sources.registry import open_sources, parse_sources

    return open_sources(parse_sources(names or ()), language)


class Reading(NamedTuple):
    """What the user said of how to read the examples. The rest is guessed."""

    header_rows: int | None
    text_columns: list[str] | None
    label_columns: list[str] | None
    language: str | None
    target_column: str | None = None
    multi_label: bool | None = None

    def applied_to(self, settings: Settings) -> Settings:
        return settings.changed(target_first=True) if self.target_column else settings


class Texts(NamedTuple):
    corpus: Corpus  # the examples, with their descriptions and own texts
    test: tuple[Document, ...]
    columns: dict[str, object]  # those of the examples, for a command's JSON


def named_columns(texts: list[str] | None, labels: list[str] | None) -> Columns:
    from webst_core.tables.columns import Columns

    if labels and len(set(labels)) > 1:
        raise InputError(
            f"--label-column was given {quoted(labels)}, but a model learns from one column. "
            "Choose one. For columns of 0 and 1, give --label-column a,b,c."
        )
    return Columns.of(texts, labels[0] if labels else None)


def columns_used(chosen: Chosen) -> dict[str, object]:
    return {"text_columns": chosen.texts, "label_column": chosen.label}


def read_texts(
    file: Path,
    reading: Reading,
    describe: Path | None = None,
    unlabelled: Path | None = None,
    test: Path | None = None,
) -> Texts:
    """The corpus's notes say which columns of each file were used."""
    from webst_core.corpus.descriptions import read_descriptions
    from webst_core.corpus.from_table import corpus_from_table, labelled_corpus
    from webst_core.tables.columns import Columns
    from webst_core.tables.formats.layout import Header
    from webst_core.tables.reading import read_table

    def table_of(path: Path) -> Table:
        same_kind = path.suffix.lower() == file.suffix.lower()
        return read_table(path, Header(reading.header_rows if same_kind else None))

    def resolved(table: Table, columns: Columns) -> Chosen:
        return columns.resolve_beside(reading.target_column, table)

    table = table_of(file)
    given = named_columns(reading.text_columns, reading.label_columns)
    descriptions = read_descriptions(describe) if describe else {}
    chosen = given.resolve_beside(reading.target_column, table, descriptions)
    corpus = corpus_from_table(table, chosen.settled, reading.language, reading.multi_label)
    if not (corpus.documents or descriptions):
        raise InputError(f"{table.name} has texts, but no labels. {_WITHOUT_LABELS}")
    notes = [f"{table.name}: {chosen.phrase}.", *corpus.notes]
    same = given.completed_by(chosen.by_name())
    corpus = corpus.with_extras(descriptions, ())
    if unlabelled:
        table = table_of(unlabelled)
        like = Columns.of(same.texts).present_in(table)
        columns = (
            resolved(table, like).texts if reading.target_column else like.resolve_texts(table)
        )
        corpus = corpus.with_extras({}, table.texts(columns))
        notes.append(f"{table.name}: own texts from {quoted(columns)}.")
    test_documents: tuple[Document, ...] = ()
    if test:
        table = table_of(test)
        found = resolved(table, same.present_in(table))
        held = labelled_corpus(table, found.settled, corpus.language, corpus.multi_label)
        notes += [f"{table.name}: {found.phrase}.", *(f"Test file: {n}" for n in held.notes)]
        test_documents = held.documents
    return Texts(corpus.changed(notes=notes), test_documents, columns_used(chosen))


def read_labelled_for(model: Model, file: Path, given: Columns, header: Header) -> Corpus:
    """As the model's examples were read. The notes say which columns and rows were used."""
    from webst_core.corpus.from_table import labelled_corpus
    from webst_core.pipeline.classifying import labelled_columns_for
    from webst_core.tables.reading import read_table

    table = read_table(file, header)
    chosen, multi_label = labelled_columns_for(model, table, given), model.answer_form.task.several
    corpus = labelled_corpus(table, chosen.settled, model.description.language, multi_label)
    notes = [f"{table.name}: {chosen.phrase}.", *table.notes]
    if corpus.unlabelled:
        notes.append(f"{counted(len(corpus.unlabelled), 'row')} without a label went unscored.")
    return corpus.changed(notes=notes)


def held_back_notes(names: list[str]) -> list[str]:
    if not names:
        return []
    listed = ", ".join(names[:_LISTED_NAMES])
    if len(names) > _LISTED_NAMES:
        listed += f" and {len(names) - _LISTED_NAMES:,} more"
    return [
        f"Held back, since they look like people's names: {listed}. --release NAME lets one go."
    ]
