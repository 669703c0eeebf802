"""All the advice on one run, worked out while its texts are still encoded."""

from collections.abc import Sequence

from webst_core.advice import review
from webst_core.advice.coverage import Coverage, coverage_curve
from webst_core.advice.footprint import Footprint, footprint
from webst_core.advice.suggestions import Suggestion, suggest
from webst_core.advice.text_map import TextMap, map_texts
from webst_core.arms import Arm
from webst_core.corpus.corpus import Document
from webst_core.learning.trainer import TrainingData
from webst_core.model.decision import Prediction
from webst_core.model.model import Model
from webst_core.pipeline.comparing import Run
from webst_core.pipeline.looking_up import as_read_by, prepared_for
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.recipes.settings import Settings
from webst_core.records import Record
from webst_core.text.arrays import Floats
from webst_core.text.batch import RunBatch


class Advice(Record):
    suggestions: tuple[Suggestion, ...] = ()
    # Up to format 4, the doubted examples: a text, its label, a likelier one, and its chance.
    suspects: tuple[tuple[str, str, str, float], ...] = ()
    confusions: tuple[review.Confusion, ...] = ()
    coverage: dict[Arm, tuple[Coverage, ...]] = {}  # noqa: RUF012
    text_map: TextMap = TextMap()
    compact_and_full: tuple[Footprint, Footprint] | None = None
    predictions: tuple[Prediction, ...] = ()  # for the examples, own, test and checked texts
    rival_was_right: tuple[bool, ...] = ()  # on each test document


def advise(
    prepared: PreparedSplit,
    settings: Settings,
    run: Run,
    final: Run,
    own_texts: Sequence[str],
    checked: Sequence[str],
) -> Advice:
    """`final` has the models that are kept, which may have learned from the test set since."""
    kept = final.model.without_entailment()
    model, emit = run.model.without_entailment(), prepared.data.emit
    as_read = {arm: prepared_for(each, prepared) for arm, each in run.models.items()}
    data = as_read[run.result.kept].data
    own = RunBatch(as_read_by(model, own_texts, run.pool), "unlabelled texts", emit)
    if tuple(own_texts) == data.examples.unlabelled:
        own.adopt_reading(data.own_texts)
    chances = run.left_out or review.left_out_chances(data, settings, run.result.encoder)
    suggestions = suggest(model, own, data.given_examples)
    confusions = [] if data.examples.task.several else review.confusions(chances, model, own)
    truth = [document.label for document in prepared.split.test]
    timed = prepared.test.texts or data.example_texts.texts or own.texts
    return Advice(
        compact_and_full=run.teacher and (footprint(model, timed), footprint(run.teacher, timed)),
        suggestions=suggestions,
        confusions=confusions,
        predictions=[
            *_for_examples(model, data, chances),
            *kept.predictions(own),
            *run.model.predictions(as_read[run.result.kept].test),
            *kept.predictions(RunBatch(as_read_by(kept, checked, run.pool), "checked rows", emit)),
        ],
        coverage={
            arm: coverage_curve(each.predictions(as_read[arm].test), truth)
            for arm, each in run.models.items()
        },
        text_map=map_texts(prepared.data, run.models["baseline"], run.selections),
    )


def _for_examples(
    model: Model, data: TrainingData, left_out: dict[Document, Floats]
) -> list[Prediction]:
    """From a model that had not seen the example, where there is one."""
    predictions = model.predictions(data.given_examples)
    for at, document in enumerate(data.examples.documents):
        if document in left_out:
            (label,), (confidence,) = model.best_answers(left_out[document][None])
            predictions[at] = Prediction(label, round(float(confidence), 4), off_topic=False)
    return predictions
