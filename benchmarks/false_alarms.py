"""How often equal arms are called different: `python -m benchmarks.false_alarms`.

The arms are nearest-mean classifiers on separate, equally good features of simulated documents, so
they are equal in truth and differ on any one sample. The verdicts come from the product's own code.
"""

import numpy as np

from benchmarks.printing import Row, print_table
from webst_core.arms import ARMS
from webst_core.corpus.leaks import Leaks
from webst_core.evaluation.comparison import Comparison
from webst_core.evaluation.design import Design, Trial
from webst_core.evaluation.filtering import Filtering
from webst_core.evaluation.result import ArmResult, Result
from webst_core.evaluation.scores import MEASURES, Measure
from webst_core.evaluation.setup import Setup

CLASSES, POOL, TEST, SEPARATION = 3, 120, 150, 1.6
_BASE = Setup(sources=["simulated"], per_class=5)
DESIGNS = {
    "one run": Design(base=_BASE.changed(per_class=None)),
    "3 draws": Design(base=_BASE, draws=3),
    "20 draws": Design(base=_BASE, draws=20),
    "4 setups, 10 draws": Design(base=_BASE, vary={"per_class": (2, 5, 10, 20)}, draws=10),
    "10 hold-outs": Design(base=_BASE.changed(per_class=None), testing="hold_out", draws=10),
    "5 folds, 3 times": Design(base=_BASE.changed(per_class=None), testing="k_fold", draws=3),
}


def simulate(design: Design, seed: int, handicap: bool) -> Comparison:
    chance = np.random.default_rng(seed)
    labels = np.arange(POOL + TEST) % CLASSES
    views = chance.normal(size=(len(ARMS), len(labels), CLASSES))
    views += SEPARATION * np.eye(CLASSES)[labels] * np.array([not handicap, 1, 1])[:, None, None]

    def result(trial: Trial) -> Result:
        order = np.random.default_rng([seed, trial.draw]).permutation(POOL)
        test = {
            "test_file": np.arange(POOL, POOL + TEST),
            "hold_out": order[: round(POOL * design.hold_out_share)],
            "k_fold": order[trial.fold :: design.folds],
        }[design.testing]
        rest = order[~np.isin(order, test)]
        drawn = [rest[labels[rest] == label][: trial.setup.per_class] for label in range(CLASSES)]
        arms = {}
        for arm, view in zip(ARMS, views, strict=True):
            means = np.array([view[rows].mean(axis=0) for rows in drawn])
            nearest = np.linalg.norm(view[test, None] - means, axis=2).argmin(axis=1)
            arms[arm] = ArmResult(predictions=nearest.tolist(), snippets=1, course=())
        return Result(
            classes=tuple(map(str, range(CLASSES))),
            documents=test.tolist(),
            truth=labels[test].tolist(),
            arms=arms,
            overlap=None if design.testing == "test_file" else len(test) / len(rest),
            examples=sum(map(len, drawn)),
            fetched=1,
            leaks=Leaks(),
            filtering=Filtering(),
            notes=(),
        )

    return Comparison(design, {trial: result(trial) for trial in design.trials()})


def alarm_rate(
    name: str, experiments: int, measure: Measure = "accuracy", handicap: bool = False
) -> float:
    """The share of experiments with any clear difference. `handicap` makes one arm guess."""
    found = (simulate(DESIGNS[name], seed, handicap) for seed in range(experiments))
    return (
        sum(any(d.is_clear for d in f.differences(measure).values()) for f in found) / experiments
    )


if __name__ == "__main__":
    rows: list[Row] = [[n, *(alarm_rate(n, 1000, each) for each in MEASURES)] for n in DESIGNS]
    print_table([["", *MEASURES.values()], *rows])
