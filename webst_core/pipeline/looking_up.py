"""The arms of a look-up. They differ in which hits stand beside each name, and need no loop."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from webst_core.arms import Arm
from webst_core.learning.loop import Step
from webst_core.learning.trainer import Trainer
from webst_core.model.model import Model
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.settings import Settings
from webst_core.sources.evidence import Findings
from webst_core.sources.pool import Pool
from webst_core.text.parts import Text


class Informed(NamedTuple):
    prepared: PreparedSplit  # whose texts carry their evidence
    trainer: Trainer
    step: Step
    hits: int


def train_informed(
    prepared: PreparedSplit, settings: Settings, recipe: Recipe, arm: Arm
) -> Informed:
    findings = Findings(prepared.pool, use_filter=arm == "filter")
    informed = prepared.with_evidence(findings) if findings.count else prepared
    trainer = recipe.trainer_for(informed.data, settings)
    model = trainer.fit({})
    if not findings.count:
        return Informed(prepared, trainer, Step(0, model, {}), hits=0)
    description = model.description.changed(look_up="about_the_name" if arm == "filter" else "top")
    step = Step(1, replace(model, description=description), {})
    return Informed(informed, trainer, step, findings.count)


def as_read_by(model: Model, texts: Iterable[str], pool: Pool) -> Sequence[str | Text]:
    """With their evidence from the pool, if the model reads any."""
    return _findings_for(model, pool).beside(texts) if model.description.searches else list(texts)


def prepared_for(model: Model, prepared: PreparedSplit) -> PreparedSplit:
    if not model.description.searches:
        return prepared
    return prepared.with_evidence(_findings_for(model, prepared.pool))


def _findings_for(model: Model, pool: Pool) -> Findings:
    return Findings(pool, use_filter=model.description.look_up == "about_the_name")
