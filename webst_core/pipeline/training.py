"""Training one arm. Nothing here looks at a test document."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from webst_core.arms import KEPT, Arm
from webst_core.corpus.splits import Split
from webst_core.events import Emit, ignore
from webst_core.model.card import Card
from webst_core.model.model import Model
from webst_core.pipeline.examining import examine_arms
from webst_core.pipeline.looking_up import train_informed
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.steps import first_step, last_step
from webst_core.recipes.common_options import ENCODER, LOOK_UP
from webst_core.recipes.settings import Settings, recipe_for
from webst_core.sources.pool import Pool
from webst_core.text.encoders.catalogue import NO_ENCODER


class Trained(NamedTuple):
    model: Model
    warnings: list[str]


def train_model(split: Split, pool: Pool, settings: Settings, emit: Emit = ignore) -> Trained:
    """The arm that is kept, and no other."""
    prepared = PreparedSplit(split, pool, emit)
    recipe, kept = recipe_for(settings), KEPT
    if settings.is_on(LOOK_UP) and pool.source:
        used, trainer, last, hits = train_informed(prepared, settings, recipe, kept)
    else:
        used, trainer = prepared, recipe.trainer_for(prepared.data, settings)
        if exam := examine_arms(prepared, settings, recipe, trainer):
            kept = exam.kept
        last = last_step(kept, trainer, first_step(trainer))
        hits = len(last.taken)
    model = used.as_saved(last)
    card = untested_card(prepared, settings, kept, model, snippets=hits)
    return Trained(replace(model, card=card), [*trainer.warnings, *used.redactor.warnings])


def untested_card(
    prepared: PreparedSplit, settings: Settings, arm: Arm, model: Model, snippets: int
) -> Card:
    examples = prepared.split.examples
    return Card(
        arm=arm,
        date=date.today(),
        settings=dict(settings.changed(encoder=ENCODER.shown(model.encoder or NO_ENCODER))),
        examples=examples.class_sizes,
        own_texts=len(examples.unlabelled),
        taught=len(prepared.data.taught.labels),
        descriptions={label: said for label, said in examples.descriptions.items() if said},
        snippets=snippets,
        source=prepared.pool.source,
        text_columns=examples.text_columns,
    )
