"""Predictions as people see them, in files and on the page."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from webst_core.errors import InputError, SourceError
from webst_core.evaluation.shares import Tally
from webst_core.events import Emit, Event, Working, ignore
from webst_core.model.decision import AnswerForm, Doubt, Prediction
from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.model import Model
from webst_core.pipeline.looking_up import as_read_by
from webst_core.pipeline.waiting import classifying_wait
from webst_core.queries.names import names_to_look_up
from webst_core.sources.gate import Gate, approved_by_naming
from webst_core.sources.looking_up import LookUp
from webst_core.sources.source import Sources
from webst_core.tables.columns import Chosen, Columns
from webst_core.tables.guessing.vocabulary import is_unnamed
from webst_core.tables.table import Stream, Table, unique_name
from webst_core.text.batch import Batch
from webst_core.text.encoders.opening import open_entailment_model
from webst_core.text.parts import Text

if TYPE_CHECKING:
    import pandas as pd

    from webst_core.pipeline.asking import SecondOpinion
    from webst_core.recipes.auto.quick import QuickClassifier

_THOROUGH_CHUNK, _CHUNK_WITH_ENCODER, _CHUNK = 20, 200, 5000
_GUESSED_FROM_ROWS = 200
_CHUNK_CHARACTERS = 5_000_000


# It is shown each batch once that is classified, with all that has been worked out for it.
Observer = Callable[[Batch], None]


class Searching(NamedTuple):
    """Where a model may look its texts up."""

    sources: Sources
    gate: Gate = approved_by_naming
    struck: Collection[str] = ()

    def names(self, texts: Iterable[str]) -> list[str]:
        return names_to_look_up(texts, self.sources.language, self.struck)


def looked_up(
    model: Model, texts: list[str], searching: Searching, emit: Emit = ignore
) -> list[Text]:
    """Each text with its evidence. A failed search is never taken for an empty one."""
    if not model.description.searches:
        raise InputError("This model was not trained with a look-up, so it needs no source.")
    names = searching.names(texts)
    look_up = LookUp(names, searching.sources, emit, searching.gate)
    pool = look_up.run()
    if pool.shortfall:
        raise SourceError(f"{' '.join(pool.shortfall.problems)} Try again to resume.")
    asked = set(names) - look_up.in_doubt
    informed = map(Text.of, as_read_by(model, texts, pool))
    return [each if each.name in asked else Text(each.body) for each in informed]


def why_not_quick(model: Model) -> str:
    """Empty if a compact model could answer for it."""
    if model.description.reads_names:
        return "A model of names or targets has no quick way, so it read every row in full."
    return "" if model.encoder else "This model runs no encoder, so it is quick already."


def quick_classifier(model: Model) -> QuickClassifier | None:
    """For one file."""
    from webst_core.recipes.auto.quick import QuickClassifier  # slow to import

    return None if why_not_quick(model) else QuickClassifier(model)


def classify(
    model: Model,
    texts: Iterable[str | Text],
    emit: Emit = ignore,
    total: int = 0,
    searching: Searching | None = None,
    quick: QuickClassifier | None = None,
    observers: Sequence[Observer] = (),
) -> Iterator[Prediction]:
    if embedding := model.scorer(EmbeddingScorer):
        embedding.open(emit)  # so that a download shows its progress
    most, done = _CHUNK_WITH_ENCODER if model.encoder else _CHUNK, 0
    if model.is_thorough:
        open_entailment_model(emit)
        most = _THOROUGH_CHUNK
    for chunk in _chunks(texts, lambda: quick.block_size if quick else most):
        emit(Working(message="Classifying", done=done, total=max(total, done + len(chunk))))
        report = partial(_report_within, emit, done, max(total, done + len(chunk)))
        read = looked_up(model, Batch(chunk).texts, searching, report) if searching else chunk
        batch = Batch(read)
        predictions = quick.classify(read) if quick else model.predictions(batch)
        for observe in observers:
            observe(batch)
        yield from predictions
        done += len(chunk)


def _report_within(emit: Emit, before: int, total: int, event: Event) -> None:
    """A look-up of one chunk can take minutes, so its progress shows as the whole table's."""
    if isinstance(event, Working):
        event = event.changed(done=min(total, before + event.done), total=total)
    emit(event)


def _chunks(texts: Iterable[str | Text], most: Callable[[], int]) -> Iterator[list[str | Text]]:
    chunk, characters = [], 0
    for text in texts:
        chunk.append(text)
        characters += len(text.body if isinstance(text, Text) else text)
        if len(chunk) >= most() or characters > _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def text_columns_for(model: Model, table: Table, chosen: Sequence[str] = ()) -> tuple[str, ...]:
    """The chosen ones, or else those that the model learned from, or else a guess."""
    trained = model.card.text_columns if model.card else ()
    if model.description.has_target and len(trained) > 1 and len(chosen) < 2:
        sentence = Columns.of(chosen) if chosen else Columns.of(trained[1:]).present_in(table)
        return (table.find(trained[0]), *sentence.resolve_texts(table.without_column(trained[0])))
    if trained and is_unnamed(trained[0]):  # a place in one file says nothing about another
        trained = ()
    columns = Columns.of(chosen) if chosen else Columns.of(trained).present_in(table)
    return columns.resolve_texts(table)


def labelled_columns_for(model: Model, table: Table, given: Columns) -> Chosen:
    """What `given` leaves open is as the model learned it, or else is guessed."""
    trained = model.card.text_columns if model.card else ()
    target = trained[0] if model.description.has_target and len(trained) > 1 else None
    named = Columns.of([name for name in trained if not is_unnamed(name)]).present_in(table)
    return given.completed_by(named).resolve_beside(target, table)


def with_target_column(model: Model, name: str) -> Model:
    """For a file that calls it something else than the examples did."""
    if not (model.description.has_target and model.card):
        raise InputError("This model was not trained with a target column.")
    columns = (name, *model.card.text_columns[1:])
    return replace(model, card=model.card.changed(text_columns=columns))


def with_predictions(stream: Stream, predictions: Iterable[Prediction], form: AnswerForm) -> Stream:
    """Every row and column, followed by the prediction and its confidence."""
    cells = map(form.cells, predictions)
    added = [unique_name(name, stream.columns) for name in form.columns]
    rows = ([*row, *each] for each, row in zip(cells, stream.rows, strict=True))
    return stream._replace(columns=stream.columns + added, rows=rows, added=len(added))


def _with_scores(stream: Stream, classes: Sequence[str], chances: deque[list[float]]) -> Stream:
    """Each row's are waiting by the time that it has been classified."""
    added = [unique_name(f"score_{label}", stream.columns) for label in classes]
    rows = ([*row, *chances.popleft()] for row in stream.rows)
    return stream._replace(
        columns=stream.columns + added, rows=rows, added=stream.added + len(added)
    )


class Classifying(NamedTuple):
    """Its rows are classified as they are read."""

    stream: Stream
    text_columns: tuple[str, ...]
    # Of the rows that have been read. The tally passes over those without a text.
    doubts: Counter[Doubt]
    tally: Tally
    wait: str


def classify_stream(
    model: Model,
    stream: Stream,
    text_columns: Sequence[str] = (),
    emit: Emit = ignore,
    searching: Searching | None = None,
    quick: QuickClassifier | None = None,
    second: SecondOpinion | None = None,
    watch: Observer | None = None,
    with_scores: bool = False,
) -> Classifying:
    """Only a few thousand rows are in memory at a time, unless the least sure must be found."""
    if second:
        second.count_among(stream.length)
    top, stream = stream.peeked(_GUESSED_FROM_ROWS)
    columns = text_columns_for(model, top, text_columns) if top.rows else ()
    form = model.answer_form._replace(shows_answerer=second is not None)
    doubts, tally, has_text = Counter[Doubt](), Tally(), deque[bool]()
    waiting = deque[list[Any]]()  # rows whose texts have been read, but not yet classified

    chances = deque[list[float]]()

    def note_chances(batch: Batch) -> None:
        chances.extend(model.probabilities(batch).round(4).tolist())

    observers = [*filter(None, [watch]), *[note_chances] * with_scores]

    def texts() -> Iterator[str]:
        for table in stream.chunks(_CHUNK_WITH_ENCODER):
            waiting.extend(table.rows)
            for text in table.texts(columns):
                has_text.append(bool(text.strip()))
                yield text

    def rows() -> Iterator[list[Any]]:
        while waiting:
            yield waiting.popleft()

    def predictions() -> Iterator[Prediction]:
        read = list(texts()) if second else texts()
        said: Iterable[Prediction] = classify(
            model, read, emit, stream.length, searching, quick, observers
        )
        if second:
            said = second.revise(list(read), said, emit)
        for each in said:
            if doubt := each.doubt(form.threshold):
                doubts[doubt] += 1
            if has_text.popleft():
                tally.add(each, form)
            yield each

    classified = with_predictions(stream._replace(rows=rows()), predictions(), form)
    if with_scores:
        classified = _with_scores(classified, form.classes, chances)
    wait = classifying_wait(model, top.texts(columns) if columns else [], stream.length)
    return Classifying(classified, columns, doubts, tally, wait)


def classify_quickly(model: Model, texts: Iterable[object]) -> pd.DataFrame:
    """As `model.classify`, but a compact model answers the easy ones among thousands."""
    return model.answers_frame(texts, partial(classify, model, quick=quick_classifier(model)))
