"""From a command's arguments to the core's values."""

from typing import TYPE_CHECKING, Any

from webst_core.settings import Settings

if TYPE_CHECKING:
    from webst_core.corpus.corpus import Corpus, Document
    from webst_core.sources.source import Sources

Arguments = dict[str, Any]

HOW_TO_SEARCH = (
    "No source was named, so nothing was searched. For snippets, add --source wikipedia, which "
    "sends the queries that `webst queries FILE` shows, or --source PATH for texts on this machine."
)
_LISTED_NAMES = 30


def settings_of(arguments: Arguments) -> Settings:
    return Settings.checked(**{k: v for k, v in arguments.items() if k in Settings.model_fields})


def sources_of(names: list[str] | None, language: str) -> "Sources | None":
    from webst_core.sources.registry import combine, open_sources

    return open_sources(combine(names or ()), language)


def read_texts(arguments: Arguments) -> tuple["Corpus", tuple["Document", ...]]:
    """The examples with their descriptions and own texts, and the test documents."""
    from webst_core.corpus.columns import Columns, texts_of
    from webst_core.corpus.corpus import corpus_from_table, read_corpus
    from webst_core.corpus.descriptions import read_descriptions
    from webst_core.corpus.reading import read_table

    describe, unlabelled, test = map(arguments.get, ("describe", "unlabelled", "test"))
    columns = Columns.of(arguments["text_column"], arguments["label_column"])
    corpus = read_corpus(arguments["file"], columns, arguments["language"])
    corpus = corpus.with_extras(
        read_descriptions(describe) if describe else {},
        texts_of(read_table(unlabelled), corpus.text_columns) if unlabelled else (),
    )
    if not test:
        return corpus, ()
    table = read_table(test)
    same = Columns.of(corpus.text_columns, columns.label) if columns.texts else columns
    held = corpus_from_table(table, same.present_in(table), corpus.language)
    notes = (*corpus.notes, *(f"Test file: {note}" for note in held.notes))
    return corpus.changed(notes=notes), held.documents


def held_back_notes(names: list[str]) -> list[str]:
    if not names:
        return []
    listed = ", ".join(names[:_LISTED_NAMES])
    if len(names) > _LISTED_NAMES:
        listed += f" and {len(names) - _LISTED_NAMES:,} more"
    return [
        f"Held back, since they look like people's names: {listed}. --release NAME lets one go."
    ]
