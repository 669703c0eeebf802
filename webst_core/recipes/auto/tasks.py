"""What differs between giving a text one label and giving it several.

`members` is always rows × classes: 1 where the row is of the class, or how likely that is.
"""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import expit, log_expit, log_softmax, logit, softmax

from webst_core.model.decision import MultiLabel, decide
from webst_core.recipes.auto.calibration import Calibration, Loss
from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import Booleans, Floats, Integers


class Task(ABC):
    rule: MultiLabel | None = None

    def __init__(self, members: Floats, tuning: Tuning) -> None:
        """`members` are those of the examples."""
        self.members, self._tuning = members, tuning
        self.sizes, self.classes = members.sum(axis=0), members.shape[1]

    @abstractmethod
    def example_weights(self) -> Floats: ...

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
    def are_right(self, logits: Floats, examples: Integers) -> Booleans: ...

    @abstractmethod
    def pseudo_labels(self, logits: Floats) -> Floats | None:
        """The members of unlabelled texts, if the model is to learn from those."""

    def log_proportions(self, fair_sizes: Floats) -> Floats:
        """What the calibration has not yet said of how common each class is."""
        return np.zeros(self.classes)


class OneLabel(Task):
    """It learns as though all classes were equally common. Their proportions come last."""

    def example_weights(self) -> Floats:
        usual_size = self.sizes.sum() / max(1, np.count_nonzero(self.sizes))
        return np.asarray(usual_size / (self.members @ self.sizes))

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

    def are_right(self, logits: Floats, examples: Integers) -> Booleans:
        return np.asarray(self.members[examples, decide(logits)] > 0)

    def pseudo_labels(self, logits: Floats) -> Floats | None:
        return np.asarray(softmax(self._tuning.sharpening * logits, axis=1))

    def log_proportions(self, fair_sizes: Floats) -> Floats:
        """A few examples may have been picked, and then their numbers say nothing."""
        evidence = (fair_sizes.sum() - fair_sizes.max()) ** 2
        weight = evidence / (evidence + self._tuning.labels_for_proportions**2)
        shares = (fair_sizes + 1) / (fair_sizes + 1).sum()
        return np.asarray(np.log(weight * shares + (1 - weight) / self.classes))


class SeveralLabels(Task):
    """Each class has odds of its own."""

    def __init__(self, members: Floats, tuning: Tuning) -> None:
        super().__init__(members, tuning)
        at_least_one = bool(members.any(axis=1).all())
        self.rule = MultiLabel(least=tuning.label_threshold, at_least_one=at_least_one)
        # As though each class had been seen once more, in texts with one label.
        self._rates = (self.sizes + 1) / (len(members) + self.classes)

    def example_weights(self) -> Floats:
        return np.ones(len(self.members))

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

    def are_right(self, logits: Floats, examples: Integers) -> Booleans:
        assert self.rule
        return np.asarray((self.rule.chosen(expit(logits)) == self.members[examples]).all(axis=1))

    def pseudo_labels(self, logits: Floats) -> Floats | None:
        return None
