"""Adding an entailment model's scores, weighed on examples that were left out."""

from typing import NamedTuple

import numpy as np

from webst_core.learning.trainer import TrainingData, one_hot
from webst_core.model.entailment_scorer import EntailmentScorer
from webst_core.recipes.auto.calibration import calibrate
from webst_core.recipes.auto.learner import Learner
from webst_core.recipes.auto.tuning import Tuning
from webst_core.text.arrays import even_sample
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.opening import open_entailment_model


class Thorough(NamedTuple):
    scorer: EntailmentScorer
    others: float  # the weight of the other classifiers beside it


def why_not_thorough(phrases: list[str], all_english: bool, multi_label: bool) -> str:
    if multi_label:
        return "The thorough setting chooses one class for a text, so it was left out."
    if not all_english:
        return "The thorough setting reads only English, so it was left out."
    if not all(phrases):
        return (
            "The thorough setting needs a name or a description for each class, so it was left out."
        )
    return ""


def weigh_entailment(
    data: TrainingData, phrases: list[str], learner: Learner, tuning: Tuning
) -> Thorough:
    open_entailment_model(data.emit)  # so that a download shows its progress
    usual, examples = tuning.entailment, data.examples
    scorer = EntailmentScorer(
        hypotheses=tuple(usual.hypothesis.format(phrase.rstrip(".")) for phrase in phrases),
        bias=np.zeros(len(phrases)),
    )
    rows, linear = learner.left_out()
    sample = even_sample(len(rows), usual.examples)
    rows, linear = rows[sample], linear[sample]
    texts = RunBatch((data.example_texts.texts[at] for at in rows), "examples", data.emit)
    scores = [usual.others * linear, usual.weight * scorer.scores_after(linear, texts)]
    (others, own), bias = calibrate(
        np.stack(scores, axis=2),
        one_hot(np.array(examples.class_numbers, np.intp)[rows], len(phrases)),
        np.array(list(examples.class_sizes.values()), float),
        tuning.calibration,
    )
    share = usual.weight * own
    return Thorough(scorer.changed(share=share, bias=bias / share), usual.others * others)
