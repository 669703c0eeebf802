"""What the learner fits in each task: its rows' weights and targets, and its loss.

`members` is always rows × classes: 1 where the row is of the class, or how likely that is.
"""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import expit, log_expit, log_softmax, logit, softmax

from webst_core.model.task import ONE_LABEL, SeveralLabels, Task
from webst_core.recipes.auto.calibration import Calibration, Loss
from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import Booleans, Floats, Integers


class Objective(ABC):
    task: Task  # of the model that it gives

    def __init__(self, members: Floats, tuning: Tuning) -> None:
        """`members` are those of the examples."""
        self.members, self._tuning = members, tuning
        self.sizes, self.classes = members.sum(axis=0), members.shape[1]

    @abstractmethod
    def row_weights(self, members: Floats, balance: float = 1) -> Floats:
        """Their mean is 1. With a `balance` of 0, they are all the same."""

    @abstractmethod
    def targets(self, members: Floats) -> Floats: ...

    @abstractmethod
    def centre_shares(self, members: Floats, weights: Floats) -> Floats:
        """Each row's share in the centre. What they leave of 1 goes to the everyday texts."""

    @abstractmethod
    def loss(self, members: Floats, weights: Floats) -> Loss: ...

    @abstractmethod
    def usual_calibration(self) -> Calibration: ...

    @abstractmethod
    def pseudo_labels(self, logits: Floats) -> Floats | None:
        """The members of unlabelled texts, if the model is to learn from those."""

    def are_right(self, logits: Floats, examples: Integers) -> Booleans:
        chosen = self.task.chosen(self.task.chances(logits))
        return np.asarray((chosen == self.members[examples]).all(axis=1))

    def log_proportions(self, fair_sizes: Floats) -> Floats:
        """What the calibration has not yet said of how common each class is."""
        return np.zeros(self.classes)


class Softmax(Objective):
    """It learns as though all classes were equally common. Their proportions come last."""

    task = ONE_LABEL

    def row_weights(self, members: Floats, balance: float = 1) -> Floats:
        """With a `balance` of 1, each class weighs the same in all."""
        sizes = members.sum(axis=0)
        weights = members[:, sizes > 0] @ sizes[sizes > 0] ** -balance
        return np.asarray(weights * len(members) / weights.sum())

    def targets(self, members: Floats) -> Floats:
        return np.asarray(members - 1 / self.classes)

    def centre_shares(self, members: Floats, weights: Floats) -> Floats:
        """The mean of the classes' means, so that a file's mix of classes does not move it."""
        weighted = members * weights[:, None]
        return np.asarray((weighted / (weighted.sum(axis=0) + self._tuning.shrinkage)).mean(axis=1))

    def loss(self, members: Floats, weights: Floats) -> Loss:
        """A class with no example takes no part, or it would be ruled out."""
        seen = members.any(axis=0)

        def cross_entropy(logits: Floats) -> tuple[float, Floats]:
            slopes = np.zeros_like(logits)
            if not seen.any():
                return 0, slopes
            logs, truth = log_softmax(logits[:, seen], axis=1), members[:, seen]
            slopes[:, seen] = weights[:, None] * (np.exp(logs) - truth)
            return -float(weights @ (truth * logs).sum(axis=1)), slopes

        return cross_entropy

    def usual_calibration(self) -> Calibration:
        """The more classes, the further the right one must lead to be as likely."""
        scale = self._tuning.scale * np.sqrt(self.classes)
        return Calibration(np.array([scale]), np.zeros(self.classes))

    def pseudo_labels(self, logits: Floats) -> Floats | None:
        return np.asarray(softmax(self._tuning.sharpening * logits, axis=1))

    def log_proportions(self, fair_sizes: Floats) -> Floats:
        """A few examples may have been picked, and then their numbers say nothing."""
        evidence = (fair_sizes.sum() - fair_sizes.max()) ** 2
        weight = evidence / (evidence + self._tuning.labels_for_proportions**2)
        shares = (fair_sizes + 1) / (fair_sizes + 1).sum()
        return np.asarray(np.log(weight * shares + (1 - weight) / self.classes))


class Sigmoids(Objective):
    """Each class has odds of its own."""

    def __init__(self, members: Floats, tuning: Tuning) -> None:
        super().__init__(members, tuning)
        at_least_one = bool(members.any(axis=1).all())
        self.task = SeveralLabels(least=tuning.label_threshold, at_least_one=at_least_one)
        # As though each class had been seen once more, in texts with one label.
        self._rates = (self.sizes + 1) / (len(members) + self.classes)

    def row_weights(self, members: Floats, balance: float = 1) -> Floats:
        return np.ones(len(members))

    def targets(self, members: Floats) -> Floats:
        return np.asarray(members - members.sum(axis=0) / max(1, len(members)))

    def centre_shares(self, members: Floats, weights: Floats) -> Floats:
        return np.asarray(weights / (weights.sum() + self._tuning.shrinkage))

    def loss(self, members: Floats, weights: Floats) -> Loss:
        def cross_entropy(logits: Floats) -> tuple[float, Floats]:
            logs = log_expit(np.where(members > 0, logits, -logits))
            return -float(weights @ logs.sum(axis=1)), weights[:, None] * (expit(logits) - members)

        return cross_entropy

    def usual_calibration(self) -> Calibration:
        return Calibration(np.array([self._tuning.several_labels_scale]), logit(self._rates))

    def pseudo_labels(self, logits: Floats) -> Floats | None:
        return None


def objective_for(task: Task, members: Floats, tuning: Tuning) -> Objective:
    return (Sigmoids if task.several else Softmax)(members, tuning)
