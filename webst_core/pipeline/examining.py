"""Choosing the arm to keep from model-written texts, by examples that the writer never saw."""

from statistics import fmean

import numpy as np

from webst_core.arms import CONTROL, KEPT, Arm
from webst_core.corpus.corpus import Document
from webst_core.evaluation.result import ArmExam
from webst_core.events import Working
from webst_core.learning.trainer import Trainer
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.steps import first_step, last_step
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.settings import Settings
from webst_core.records import fingerprint
from webst_core.text.arrays import even_sample
from webst_core.text.tokens import text_key

_CANDIDATES: tuple[Arm, ...] = (KEPT, CONTROL)  # a tie goes to the first
_FOLDS, _FEWEST, _MOST = 3, 4, 600
_LEAST_LEAD = 0.5  # over the baseline, in standard errors


def examine_arms(
    prepared: PreparedSplit, settings: Settings, recipe: Recipe, trainer: Trainer
) -> ArmExam | None:
    """`None` if nothing was written, the guard trusts none of it, or too little was kept back."""
    if not any(each.written for each in prepared.data.snippets):
        return None
    shown, trust = set(map(text_key, prepared.pool.shown)), trainer.class_trust()
    unseen = {d for d in prepared.split.examples.documents if text_key(d.text) not in shown}
    if len(unseen) < _FEWEST or (trust and not any(each.weight for each in trust.values())):
        return None
    by_class = sorted(unseen, key=lambda each: (each.label, fingerprint(each)))
    exam = [by_class[at] for at in even_sample(len(by_class), _MOST)]
    losses = _cross_validated(prepared, exam, settings.changed(thorough=False), recipe)
    leads = {arm: np.subtract(losses["baseline"], losses[arm]) for arm in _CANDIDATES}
    passed = [
        arm
        for arm, lead in leads.items()
        if lead.mean() > _LEAST_LEAD * lead.std(ddof=1) / np.sqrt(len(lead))
    ]
    kept: Arm = max(passed, key=lambda arm: leads[arm].mean()) if passed else "baseline"
    briers = {arm: fmean(each) for arm, each in losses.items()}
    return ArmExam(examples=len(exam), brier_scores=briers, kept=kept)


def _cross_validated(
    prepared: PreparedSplit, exam: list[Document], settings: Settings, recipe: Recipe
) -> dict[Arm, list[float]]:
    """Each arm's Brier score on each of these examples, when trained without it."""
    examples = prepared.split.examples
    every_class = dict.fromkeys(examples.classes, "") | examples.descriptions
    losses: dict[Arm, list[float]] = {"baseline": [], **{arm: [] for arm in _CANDIDATES}}
    for fold in range(_FOLDS):
        prepared.data.emit(Working(message="Examining the written texts", done=fold, total=_FOLDS))
        held = exam[fold::_FOLDS]
        copies = {text_key(each.text) for each in held}
        rest = [each for each in examples.documents if text_key(each.text) not in copies]
        part = examples.changed(documents=rest, descriptions=every_class)
        training = PreparedSplit(prepared.split.changed(examples=part, test=held), prepared.pool)
        trainer = recipe.trainer_for(training.data, settings)
        start, truth = first_step(trainer), examples.members([each.label for each in held])
        for arm in losses:
            chances = last_step(arm, trainer, start).model.probabilities(training.test)
            losses[arm] += ((chances - truth) ** 2).sum(axis=1).tolist()
    return losses
