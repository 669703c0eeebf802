"""Choosing the arm to keep from model-written texts, by examples that the writer never saw."""

from collections import Counter

from webst_core.arms import CONTROL, KEPT, Arm
from webst_core.evaluation.result import ArmExam
from webst_core.events import Working
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.steps import first_step, last_step
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.settings import Settings
from webst_core.records import fingerprint
from webst_core.text.arrays import even_sample
from webst_core.text.tokens import text_key

_CANDIDATES: tuple[Arm, ...] = (KEPT, CONTROL)  # a tie goes to the first
_FOLDS, _FEWEST, _MOST = 3, 4, 600


def examine_arms(prepared: PreparedSplit, settings: Settings, recipe: Recipe) -> ArmExam | None:
    """By cross-validation. `None` if nothing was written, or too few examples were kept back."""
    examples, emit = prepared.split.examples, prepared.data.emit
    shown = set(map(text_key, prepared.pool.shown))
    unseen = {each for each in examples.documents if text_key(each.text) not in shown}
    if len(unseen) < _FEWEST or not any(each.written for each in prepared.data.snippets):
        return None
    by_class = sorted(unseen, key=lambda each: (each.label, fingerprint(each)))
    exam = [by_class[at] for at in even_sample(len(by_class), _MOST)]
    every_class = dict.fromkeys(examples.classes, "") | examples.descriptions
    plain = settings.changed(thorough=False)
    losses, right = dict.fromkeys(_CANDIDATES, 0.0), Counter[Arm]()
    for fold in range(_FOLDS):
        emit(Working(message="Examining the written texts", done=fold, total=_FOLDS))
        held = exam[fold::_FOLDS]
        copies = {text_key(each.text) for each in held}
        rest = [each for each in examples.documents if text_key(each.text) not in copies]
        part = examples.changed(documents=rest, descriptions=every_class)
        training = PreparedSplit(prepared.split.changed(examples=part, test=held), prepared.pool)
        trainer = recipe.trainer_for(training.data, plain)
        start = first_step(trainer)
        for arm in _CANDIDATES:
            model = last_step(arm, trainer, start).model
            chances = model.probabilities(training.test)
            truth = examples.members([each.label for each in held])
            losses[arm] += ((chances - truth) ** 2).sum()
            right[arm] += int((model.description.task.chosen(chances) == truth).all(axis=1).sum())
    return ArmExam(examples=len(exam), right=right, kept=min(_CANDIDATES, key=losses.__getitem__))
