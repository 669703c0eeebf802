"""A recipe from outside the package, with an option, a planner, a trainer and a scorer of its own.

It tells classes apart by the length of their texts. Run as a script, it is the `webst` command.
"""

from typing import ClassVar

import numpy as np

from webst_core.learning.trainer import Trainer
from webst_core.model.file import SCORERS
from webst_core.model.model import Model
from webst_core.model.scorer import Scorer
from webst_core.queries.plan import ClassPlan, Query
from webst_core.recipes.common_options import ITERATIONS, PER_ITERATION
from webst_core.recipes.option import Choice, Stage
from webst_core.recipes.recipe import Recipe
from webst_core.recipes.registry import register
from webst_core.text.arrays import Floats

UNIT = Choice(
    "unit",
    "words",
    title="Unit of length",
    help="What a text is measured in.",
    stage=Stage.LEARNER,
    titles={"words": "Words", "letters": "Letters"},
)


def lengths_of(texts, unit):
    return np.array([len(text.split() if unit == "words" else text) for text in texts], float)


class LengthScorer(Scorer):
    kind: ClassVar[str] = "length"

    unit: str
    means: Floats

    def scores(self, texts):
        return -abs(lengths_of(texts.texts, self.unit)[:, None] - self.means)

    def shapes(self, classes):
        return {"means": (classes,)}

    def keeping_only_terms_of(self, texts):
        return self


class LengthTrainer(Trainer):
    def __init__(self, data, settings):
        super().__init__(data, settings.or_default(ITERATIONS), settings[PER_ITERATION])
        self.unit = settings[UNIT]

    def fit(self, taken):
        texts = self.data.examples.texts + [self.data.snippets[row].text for row in taken]
        labels = self.data.examples.class_numbers + list(taken.values())
        means = np.bincount(labels, lengths_of(texts, self.unit)) / np.bincount(labels)
        scorer = LengthScorer(unit=self.unit, means=means)
        return Model(self.data.describe("length", "nearest mean"), [scorer])


class NamePlanner:
    def plan_class(self, label, wording):
        words = () if label in wording.struck else (label,)
        return ClassPlan(words=(), queries=[Query(words=words, weight=1)] if words else [])


class LengthRecipe(Recipe):
    name, title, learner = "length", "By length", "nearest mean"
    options = (UNIT,)

    def planner(self, examples, budget, settings):
        return NamePlanner()

    def trainer(self, data, settings):
        return LengthTrainer(data, settings)


SCORERS[LengthScorer.kind] = LengthScorer
register(LengthRecipe())

if __name__ == "__main__":
    from webst_core.cli import main

    main()
