"""Predictions as people see them, in files and on the page."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from webst_core.events import Emit, Working, ignore
from webst_core.model.decision import ANSWER_COLUMNS, Prediction
from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.model import Model
from webst_core.tables.columns import Columns
from webst_core.tables.guessing.vocabulary import is_unnamed
from webst_core.tables.table import Stream, Table, unique_name
from webst_core.text.batch import Batch

_CHUNK_WITH_ENCODER, _CHUNK = 200, 5000
_GUESSED_FROM_ROWS = 200
_CHUNK_CHARACTERS = 5_000_000


def classify(
    model: Model, texts: Iterable[str], emit: Emit = ignore, total: int = 0
) -> Iterator[Prediction]:
    if embedding := model.scorer(EmbeddingScorer):
        embedding.open(emit)  # so that a download shows its progress
    done = 0
    for chunk in _chunks(texts, _CHUNK_WITH_ENCODER if model.encoder else _CHUNK):
        emit(Working(message="Classifying", done=done, total=max(total, done + len(chunk))))
        yield from model.predictions(Batch(chunk))
        done += len(chunk)


def _chunks(texts: Iterable[str], most: int) -> Iterator[list[str]]:
    chunk, characters = [], 0
    for text in texts:
        chunk.append(text)
        characters += len(text)
        if len(chunk) == most or characters > _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def text_columns_for(model: Model, table: Table, chosen: Sequence[str] = ()) -> tuple[str, ...]:
    """The chosen ones, or else those that the model learned from, or else a guess."""
    trained = model.card.text_columns if model.card else ()
    if trained and is_unnamed(trained[0]):  # a place in one file says nothing about another
        trained = ()
    columns = Columns.of(chosen) if chosen else Columns.of(trained).present_in(table)
    return columns.resolve_texts(table)


def with_predictions(
    stream: Stream, predictions: Iterable[Prediction], classes: Sequence[str], threshold: float
) -> Stream:
    """Every row and column, followed by the prediction and its confidence."""
    added = [unique_name(name, stream.columns) for name in ANSWER_COLUMNS]
    rows: Iterator[list[Any]] = (
        [*row, *each.answer(classes, threshold)]
        for each, row in zip(predictions, stream.rows, strict=True)
    )
    return stream._replace(columns=stream.columns + added, rows=rows, added=len(added))


def classify_stream(
    model: Model,
    stream: Stream,
    text_columns: Sequence[str] = (),
    emit: Emit = ignore,
) -> tuple[Stream, tuple[str, ...]]:
    """With the columns that it reads. Only a few thousand rows are in memory at a time."""
    top, stream = stream.peeked(_GUESSED_FROM_ROWS)
    columns = text_columns_for(model, top, text_columns) if top.rows else ()
    waiting = deque[list[Any]]()  # rows whose texts have been read, but not yet classified

    def texts() -> Iterator[str]:
        for table in stream.chunks(_CHUNK_WITH_ENCODER):
            waiting.extend(table.rows)
            yield from table.texts(columns)

    def rows() -> Iterator[list[Any]]:
        while waiting:
            yield waiting.popleft()

    predictions = classify(model, texts(), emit, stream.length)
    classes, threshold = model.description.classes, model.description.threshold
    return with_predictions(stream._replace(rows=rows()), predictions, classes, threshold), columns
