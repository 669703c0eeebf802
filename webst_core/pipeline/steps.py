"""How each arm goes from the examples alone to its last model."""

from webst_core.arms import Arm
from webst_core.learning.control import BelievingTrainer
from webst_core.learning.loop import SelfTraining, Step
from webst_core.learning.trainer import Trainer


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


def last_step(arm: Arm, trainer: Trainer, start: Step) -> Step:
    last = start
    for step in training_for(arm, trainer).steps(start):
        last = step
    return last
