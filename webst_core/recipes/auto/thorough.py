"""Adding an entailment model's scores, weighed on examples that were left out."""

from typing import NamedTuple

import numpy as np

from webst_core.learning.trainer import TrainingData
from webst_core.model.entailment_scorer import EntailmentScorer
from webst_core.recipes.auto.calibration import Calibration, calibrate
from webst_core.recipes.auto.learner import LeftOut
from webst_core.recipes.auto.objectives import Objective
from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import even_sample
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.opening import open_entailment_model


class Thorough(NamedTuple):
    scorer: EntailmentScorer
    others: float  # the weight of the learner's own logits beside it


def why_not_thorough(phrases: list[str], all_english: bool) -> str:
    if not all_english:
        return "The thorough setting reads only English, so it was left out."
    if not all(phrases):
        return (
            "The thorough setting needs a name or a description for each class, so it was left out."
        )
    return ""


def weigh_entailment(
    data: TrainingData, phrases: list[str], left_out: LeftOut, objective: Objective, tuning: Tuning
) -> Thorough:
    open_entailment_model(data.emit)  # so that a download shows its progress
    scorer = EntailmentScorer(
        hypotheses=tuple(f"This example is {phrase.rstrip('.')}." for phrase in phrases),
        bias=np.zeros(len(phrases)),
    )
    sample = even_sample(len(left_out.rows), tuning.entailment.examples)
    rows, logits = left_out.rows[sample], left_out.logits[sample]
    texts = RunBatch((data.example_texts.texts[at] for at in rows), "examples", data.emit)
    loss = objective.loss(objective.members[rows], objective.row_weights(objective.members[rows]))
    scales = np.array([tuning.entailment.others, tuning.entailment.weight])
    usual = Calibration(scales, np.zeros(len(phrases)))
    (others, share), bias = calibrate(
        [logits, scorer.scores_after(logits, texts)], loss, usual, tuning
    )
    return Thorough(scorer.changed(share=share, bias=bias / share), others)
