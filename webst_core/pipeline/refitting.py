"""Once a run has been tested on held-out examples, its models learn from those too."""

from dataclasses import replace

from webst_core.corpus.splits import Split
from webst_core.model.model import Model
from webst_core.pipeline.comparing import Run, compare_arms
from webst_core.recipes.settings import Settings
from webst_core.wording import counted


def refit(tested: Run, whole: Split, settings: Settings) -> Run:
    """The figures stay those of the test. Nothing more is searched for."""
    final = compare_arms(whole, tested.pool, settings)
    labelled = counted(len(whole.examples.documents), "labelled text")
    note = (
        f"After the test, the classifier was trained again on all {labelled}, and that one is in "
        f"use. The figures are from before, when it had {tested.result.examples:,}."
    )
    models = {arm: _with_figures(final.models[arm], m, note) for arm, m in tested.models.items()}
    teacher = (
        tested.teacher and final.teacher and _with_figures(final.teacher, tested.teacher, note)
    )
    result = tested.result.changed(notes=(*tested.result.notes, note))
    return replace(tested, result=result, models=models, teacher=teacher)


def _with_figures(final: Model, tested: Model, note: str) -> Model:
    assert final.card and tested.card
    card = tested.card.changed(
        examples=final.card.examples,
        own_texts=final.card.own_texts,
        taught=final.card.taught,
        snippets=final.card.snippets,
        verdict=f"{tested.card.verdict} {note}".strip(),
    )
    return replace(final, card=card)
