"""All the advice on one run, worked out while its texts are still encoded."""

from collections.abc import Sequence

from webst_core.advice import review
from webst_core.advice.coverage import Coverage, coverage_curve
from webst_core.advice.suggestions import Suggestion, suggest
from webst_core.arms import Arm
from webst_core.pipeline import Bench, Run
from webst_core.records import Record
from webst_core.settings import Settings
from webst_core.text.batch import RunBatch


class Advice(Record):
    suggestions: tuple[Suggestion, ...] = ()
    suspects: tuple[review.Suspect, ...] = ()
    confusions: tuple[review.Confusion, ...] = ()
    coverage: dict[Arm, tuple[Coverage, ...]] = {}  # noqa: RUF012


def advise(bench: Bench, settings: Settings, run: Run, own_texts: Sequence[str]) -> Advice:
    materials, model = bench.materials(settings), run.models["filter"]
    own = RunBatch(own_texts, "unlabelled texts", bench.emit)
    chances = review.left_out_chances(materials, run.outcome.encoder)
    return Advice(
        suggestions=suggest(model, own, materials.texts),
        suspects=review.suspects(chances, bench.classes),
        confusions=review.confusions(chances, model, own),
        coverage={
            arm: coverage_curve(each.predictions(bench.test), run.outcome.truth)
            for arm, each in run.models.items()
        },
    )
