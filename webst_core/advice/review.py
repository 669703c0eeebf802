"""What a model makes of examples it has not seen, and classes that get confused."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from webst_core.corpus import draws
from webst_core.corpus.corpus import Document
from webst_core.errors import InputError
from webst_core.learning.trainer import TrainingData
from webst_core.model.model import Model
from webst_core.model.task import decide
from webst_core.recipes.auto import AutoRecipe
from webst_core.recipes.common_options import RECIPE, SEED
from webst_core.recipes.settings import Settings, recipe_for
from webst_core.text.arrays import Floats
from webst_core.text.batch import Batch
from webst_core.text.encoders.catalogue import NO_ENCODER

_FOLDS, _MOST_REVIEWED, _LISTED = 5, 3000, 5
_TORN = 0.25  # the gap between two classes' probabilities


class Confusion(NamedTuple):
    classes: tuple[str, str]
    mistaken: int  # examples of either that were taken for the other
    torn: int  # own texts that fall between the two


def left_out_chances(
    data: TrainingData, settings: Settings, encoder: str | None
) -> dict[Document, Floats]:
    """Each example's probabilities under the default recipe, trained without it."""
    corpus = data.examples
    if not corpus.documents:
        return {}
    settings = settings.changed(
        recipe=RECIPE.default, encoder=encoder or NO_ENCODER, compact=False, thorough=False
    )
    recipe = recipe_for(settings)
    if isinstance(recipe, AutoRecipe):
        return _by_leaving_one_out(data, settings)
    rows = {document: at for at, document in enumerate(corpus.documents)}
    strata = corpus.strata().values()
    most = max(2, _MOST_REVIEWED // len(strata))
    reviewed = [d for group in strata for d in group[:: len(group) // most + 1]]
    folds = min(_FOLDS, sum(size for size in corpus.class_sizes.values() if size > 1))
    every_class = dict.fromkeys(corpus.classes, "") | corpus.descriptions
    chances: dict[Document, Floats] = {}
    for number in range(folds):
        try:
            kept, held = draws.fold(reviewed, folds, number, settings[SEED], corpus.task)
            fewer = replace(
                data.examples_alone(),
                examples=corpus.changed(
                    documents=kept, descriptions=every_class, unlabelled=(), answered=()
                ),
                given_examples=data.example_texts.rows([rows[document] for document in kept]),
            )
            model = recipe.trainer_for(fewer, settings).fit({})
        except InputError:  # what is left is too little to learn from
            continue
        batch = data.example_texts.rows([rows[document] for document in held])
        chances |= zip(held, model.probabilities(batch), strict=True)
    return chances


def _by_leaving_one_out(data: TrainingData, settings: Settings) -> dict[Document, Floats]:
    try:
        return recipe_for(settings).trainer_for(data.examples_alone(), settings).left_out_chances()
    except InputError:  # the examples alone are too little to learn from
        return {}


def _predicted(chances: dict[Document, Floats], classes: Sequence[str]) -> dict[Document, str]:
    numbers = decide(np.reshape(list(chances.values()), (len(chances), len(classes))))
    return {document: classes[number] for document, number in zip(chances, numbers, strict=True)}


def confusions(chances: dict[Document, Floats], model: Model, own: Batch) -> list[Confusion]:
    classes = model.description.classes

    def pair(first: str, second: str) -> tuple[str, str]:
        return min(first, second), max(first, second)

    said = ((document.label, other) for document, other in _predicted(chances, classes).items())
    mistaken = Counter(pair(true, other) for true, other in said if true != other)
    torn: Counter[tuple[str, str]] = Counter()
    for row in model.probabilities(own)[model.has_evidence(own)]:
        second, first = np.argsort(row)[-2:]
        if row[first] - row[second] < _TORN and row[first] + row[second] > 0.5:
            torn[pair(classes[first], classes[second])] += 1
    shares = {
        key: mistaken[key] / max(1, len(chances)) + torn[key] / max(1, len(own))
        for key in sorted(mistaken + torn)
        if mistaken[key] + torn[key] > 1
    }
    worst = sorted(shares, key=lambda key: -shares[key])[:_LISTED]
    return [Confusion(key, mistaken[key], torn[key]) for key in worst]
