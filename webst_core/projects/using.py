"""Putting a finished run to work: explaining one text, and giving out its model."""

import threading
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from webst_core.advice.explaining import Neighbours, driving_words
from webst_core.arms import Arm
from webst_core.caching import caching_for
from webst_core.corpus.corpus import Document
from webst_core.errors import WebstError
from webst_core.evaluation.enriched import enriched_corpus, taken_snippets
from webst_core.jobs.folder import JobFolder, ModelName
from webst_core.jobs.searching import searching_for
from webst_core.learning.fates import Fate
from webst_core.learning.redaction import Redactor
from webst_core.model.decision import Doubt, Prediction
from webst_core.model.file import model_bytes
from webst_core.pipeline.classifying import looked_up
from webst_core.sources.pool import Snippet
from webst_core.store.approvals import Approvals
from webst_core.store.data.classes import Naming, as_ids
from webst_core.tables.table import Table
from webst_core.text.batch import Batch
from webst_core.text.parts import Text


class Explanation(NamedTuple):
    prediction: Prediction
    as_read: str
    chances: dict[str, float]  # the likeliest first
    words: dict[str, float]
    examples: list[Document]
    snippets: list[tuple[Snippet, Fate]]


@lru_cache(maxsize=12)
def _neighbours(
    run: JobFolder, arm: Arm
) -> tuple[Neighbours[Document], Neighbours[tuple[Snippet, Fate]]]:
    model, examples = run.model(arm), run.request().final_examples
    taken = taken_snippets(run.pool(), run.fates(arm))
    as_read = Batch(examples.texts).read_by(model.description.reader).texts
    return (
        Neighbours(
            model, list(map(Document, as_read, examples.labels, strict=True)), examples.texts
        ),
        Neighbours(model, taken, [snippet.text for snippet, _ in taken]),
    )


@lru_cache(maxsize=12)
def warm_up(run: JobFolder, arm: Arm) -> None:
    """Load the encoder while the user types."""

    def load() -> None:
        with suppress(WebstError, OSError):
            run.model(arm).predict(["A first text"])

    threading.Thread(target=load, daemon=True).start()


def look_up_typed(run: JobFolder, arm: Arm, text: str) -> Text:
    """Whoever types a name and presses the button beside it has approved that one look-up."""
    searching = searching_for(run, arm)
    if searching is None:
        return Text(text)
    searching = searching._replace(gate=Approvals(run.access).refuse_struck)
    with caching_for(run.access.project):
        return looked_up(run.model(arm), [text], searching)[0]


def explain(run: JobFolder, arm: Arm, text: Text) -> Explanation:
    model, batch = run.model(arm), Batch([text])
    (prediction,) = model.predictions(batch)
    as_read = batch.read_by(model.description.reader).texts[0]
    if not prediction.confidence:
        return Explanation(prediction, as_read, {}, {}, [], [])
    chances = zip(model.description.classes, model.probabilities(batch)[0].tolist(), strict=True)
    examples, snippets = _neighbours(run, arm)
    with caching_for(run.access.project):
        return Explanation(
            prediction,
            as_read,
            dict(sorted(chances, key=lambda pair: -pair[1])),
            driving_words(model, text),
            examples.nearest(text),
            snippets.nearest(text),
        )


def as_called_today(explanation: Explanation, run: JobFolder, naming: Naming) -> Explanation:
    """Its classes may have been renamed, merged or deleted since the run."""
    request = run.request()

    def today(label: str) -> str:
        names = request.split.examples.task.classes_in(label)
        return naming.label(as_ids(request.class_ids[name] for name in names))

    prediction = explanation.prediction._replace(label=today(explanation.prediction.label))
    if not prediction.label:
        prediction = prediction._replace(abstention=Doubt.CLASS_DELETED)
    chances: dict[str, float] = defaultdict(float)
    for label, chance in explanation.chances.items():
        chances[today(label)] += chance
    likeliest = sorted(filter(None, chances), key=lambda label: -chances[label])
    return explanation._replace(
        prediction=prediction,
        chances={label: min(1, chances[label]) for label in likeliest},
        examples=[each._replace(label=today(each.label)) for each in explanation.examples],
        snippets=[
            (snippet, fate._replace(predicted=today(str(fate.predicted))))
            for snippet, fate in explanation.snippets
        ],
    )


def model_file(run: JobFolder, arm: ModelName, threshold: float, with_examples: bool) -> bytes:
    model, examples = run.model(arm).with_threshold(threshold), run.request().final_examples
    if with_examples:
        return model_bytes(model, examples.documents)
    if model.description.reads_names:
        return model_bytes(model)
    # A run that was stored in format 1 or 2 still has private words in its models.
    snippets = [snippet.text for snippet in run.pool().usable]
    given = [Batch(examples.texts), Batch(examples.unlabelled)]
    redactor = Redactor(examples, given, snippets, model.description.reader)
    return model_bytes(redactor.redact(model, took_snippets=True))


def enriched(run: JobFolder, arm: Arm) -> Table:
    return enriched_corpus(run.request().final_examples, run.pool(), run.fates(arm))
