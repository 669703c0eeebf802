"""The arms of a look-up. They differ in which hits stand beside each name, and need no loop."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from webst_core.arms import Arm
from webst_core.learning.loop import Step
from webst_core.learning.trainer import Trainer
from webst_core.model.model import Model
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.settings import Settings
from webst_core.sources.evidence import Evidence
from webst_core.sources.pool import Pool


class Informed(NamedTuple):
    prepared: PreparedSplit  # whose texts carry their evidence
    trainer: Trainer
    step: Step
    hits: int


def train_informed(
    prepared: PreparedSplit, settings: Settings, recipe: Recipe, arm: Arm
) -> Informed:
    evidence = Evidence(prepared.pool, use_filter=arm == "filter")
    informed = prepared.with_evidence(evidence) if evidence.count else prepared
    trainer = recipe.trainer_for(informed.data, settings)
    model = trainer.fit({})
    if not evidence.count:
        return Informed(prepared, trainer, Step(0, model, {}), hits=0)
    description = model.description.changed(look_up="about_the_name" if arm == "filter" else "top")
    step = Step(1, replace(model, description=description), {})
    return Informed(informed, trainer, step, evidence.count)


def as_read_by(model: Model, texts: Iterable[str], pool: Pool) -> list[str]:
    """With their evidence from the pool, if the model reads any."""
    return _evidence_for(model, pool).beside(texts) if model.description.searches else list(texts)


def prepared_for(model: Model, prepared: PreparedSplit) -> PreparedSplit:
    if not model.description.searches:
        return prepared
    return prepared.with_evidence(_evidence_for(model, prepared.pool))


def _evidence_for(model: Model, pool: Pool) -> Evidence:
    return Evidence(pool, use_filter=model.description.look_up == "about_the_name")
