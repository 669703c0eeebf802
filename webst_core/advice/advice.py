"""All the advice on one run, worked out while its texts are still encoded."""

from collections.abc import Sequence

from webst_core.advice import review
from webst_core.advice.coverage import Coverage, coverage_curve
from webst_core.advice.footprint import Footprint, footprint
from webst_core.advice.suggestions import Suggestion, suggest
from webst_core.advice.text_map import TextMap, map_texts
from webst_core.arms import KEPT, Arm
from webst_core.pipeline.comparing import Run
from webst_core.pipeline.looking_up import as_read_by, prepared_for
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.recipes.settings import Settings
from webst_core.records import Record
from webst_core.text.batch import RunBatch
from webst_core.text.parts import LookedUp


class Advice(Record):
    suggestions: tuple[Suggestion, ...] = ()
    suspects: tuple[review.Suspect, ...] = ()
    confusions: tuple[review.Confusion, ...] = ()
    coverage: dict[Arm, tuple[Coverage, ...]] = {}  # noqa: RUF012
    text_map: TextMap = TextMap()
    compact_and_full: tuple[Footprint, Footprint] | None = None


def advise(
    prepared: PreparedSplit, settings: Settings, run: Run, own_texts: Sequence[str]
) -> Advice:
    model, emit = run.models[KEPT].without_entailment(), prepared.data.emit
    as_read = {arm: prepared_for(each, prepared) for arm, each in run.models.items()}
    data = as_read[KEPT].data
    own = RunBatch(as_read_by(model, own_texts, run.pool), "unlabelled texts", emit)
    chances = review.left_out_chances(data, settings, run.result.encoder)
    suggestions = suggest(model, own, data.example_texts)
    suspects = review.suspects(chances, data.examples.classes)
    truth = [document.label for document in prepared.split.test]
    timed = prepared.test.texts or data.example_texts.texts
    return Advice(
        compact_and_full=run.teacher and (footprint(model, timed), footprint(run.teacher, timed)),
        suggestions=[each._replace(text=LookedUp.of(each.text).own) for each in suggestions],
        suspects=[each._replace(text=LookedUp.of(each.text).own) for each in suspects],
        confusions=review.confusions(chances, model, own),
        coverage={
            arm: coverage_curve(each.predictions(as_read[arm].test), truth)
            for arm, each in run.models.items()
        },
        text_map=map_texts(prepared.data, run.models["baseline"], run.selections),
    )
