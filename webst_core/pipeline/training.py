"""Training one arm. Nothing here looks at a test document."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from webst_core.arms import KEPT, Arm
from webst_core.corpus.splits import Split
from webst_core.events import Emit, ignore
from webst_core.learning.control import BelievingTrainer
from webst_core.learning.loop import SelfTraining, Step
from webst_core.learning.trainer import Trainer
from webst_core.model.card import Card
from webst_core.model.model import Model
from webst_core.pipeline.looking_up import train_informed
from webst_core.pipeline.preparing import PreparedSplit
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
    if settings.is_on(LOOK_UP) and pool.source:
        used, trainer, last, hits = train_informed(prepared, settings, recipe_for(settings), KEPT)
    else:
        used, trainer = prepared, recipe_for(settings).trainer_for(prepared.data, settings)
        last = start = first_step(trainer)
        for step in training_for(KEPT, trainer).steps(start):
            last = step
        hits = len(last.taken)
    model = used.as_saved(last)
    card = untested_card(prepared, settings, KEPT, model, snippets=hits)
    return Trained(replace(model, card=card), [*trainer.warnings, *used.redactor.warnings])


def first_step(trainer: Trainer) -> Step:
    """The examples alone. Every arm starts from it."""
    return Step(0, trainer.fit({}), {})


def training_for(arm: Arm, trainer: Trainer) -> SelfTraining:
    match arm:
        case "baseline":
            return SelfTraining(trainer, use_filter=False, takes_snippets=False)
        case "filter":
            return SelfTraining(trainer, use_filter=True)
        case "no_filter":
            return SelfTraining(trainer, use_filter=False)
        case "web_labels":
            return SelfTraining(BelievingTrainer(trainer), use_filter=False)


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
        snippets=snippets,
        source=prepared.pool.source,
        text_columns=examples.text_columns,
    )
