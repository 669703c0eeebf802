"""Training a compact model, which the full one teaches."""

import numpy as np

from webst_core.corpus.names import class_phrases
from webst_core.learning.guard import afresh
from webst_core.learning.trainer import Judgement, Stop, Taken, Trainer
from webst_core.model.model import Model
from webst_core.model.task import decide
from webst_core.recipes.auto.distilling import MOST_TEXTS, Student, Targets, WordVectors
from webst_core.recipes.auto.trainer import AutoTrainer
from webst_core.recipes.auto.tuning import CompactTuning
from webst_core.text.arrays import Integers, even_sample
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.encoder import Encoder

_MOST_OF_ONE_KIND = 1300  # of examples, and of own texts


class CompactTrainer(Trainer):
    """The teacher has seen no snippet, and labels each by its text. No query can mislead it."""

    def __init__(self, full: AutoTrainer, encoder: Encoder, tuning: CompactTuning) -> None:
        super().__init__(full.data, full.iterations, full.per_iteration)
        data, self.warnings = full.data, full.warnings
        self.teacher = teacher = full.fit({})
        self._judgement = full.judge(teacher)
        self._description = teacher.description.changed(learner="compact")
        phrases = filter(None, class_phrases(data.examples).values())
        batches = [
            *(each.rows(even_sample(len(each), _MOST_OF_ONE_KIND)) for each in full.given_texts),
            full.strays.read_by(data.reader),
            RunBatch(phrases, "class names", data.emit).read_by(data.reader),
            data.snippet_texts,
        ]
        self._given = sum(map(len, batches[:-1]))
        scores = np.vstack([teacher.scores(batch) for batch in batches])
        examples, bias = data.examples, full.log_proportions  # for a text with no telling word
        if examples.task.several:
            bias = scores[: self._given].mean(axis=0)
        elif len(full.strays):
            bias = teacher.scores(full.strays).mean(axis=0)
        self._targets = Targets.of(scores, bias, examples.task)
        words = WordVectors(examples.language, len(examples.classes), encoder, tuning.common_words)
        self._student = Student(words, batches, tuning)

    def judge(self, model: Model) -> Judgement:
        return self._judgement

    def select(self, ranked: list[Integers], taken: Taken, iteration: int) -> Taken | Stop:
        chosen = afresh(ranked, iteration, self.per_iteration)
        return Stop.NOTHING_TO_TAKE if chosen == taken else chosen

    def fit(self, taken: Taken) -> Model:
        snippets = np.array(sorted(taken), np.intp)
        snippets = snippets[even_sample(len(snippets), MOST_TEXTS - self._given)]
        rows = np.concatenate([np.arange(self._given), self._given + snippets])
        return Model(self._description, self._student.fit(rows, self._targets_of(rows, taken)))

    def _targets_of(self, rows: Integers, taken: Taken) -> Targets:
        """The control gives a snippet another class than the teacher does: the two swap."""
        offsets = self._targets.offsets[rows]
        for at in range(self._given, len(rows)):
            pair = [taken[rows[at] - self._given], decide(offsets[[at]])[0]]
            offsets[at, pair] = offsets[at, pair[::-1]]
        return self._targets._replace(offsets=offsets)
