"""The control arm's trainer, which shows what choosing among the snippets is worth."""

import numpy as np

from webst_core.corpus.corpus import Document
from webst_core.learning.trainer import Judgement, Stop, Taken, Trainer
from webst_core.model.model import Model
from webst_core.text.arrays import Floats, Integers


class BelievingTrainer(Trainer):
    """Another trainer's learner, given every snippet at once as the class it was searched for."""

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer.data, iterations=1, per_iteration=None)
        self._learner = trainer.unguarded()

    def fit(self, taken: Taken) -> Model:
        return self._learner.fit(taken)

    def judge(self, model: Model) -> Judgement:
        return Judgement(self.data.web_labels, np.ones(len(self.data.snippets)))

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken | Stop:
        return dict(enumerate(self.data.web_labels.tolist()))

    def left_out_chances(self) -> dict[Document, Floats]:
        return self._learner.left_out_chances()
