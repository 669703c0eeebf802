"""The default recipe's proportions and confidence, on model-written reviews of known mood."""

import random

import numpy as np
import pytest

from tests.support.helpers import WORDS_OR_MEANING
from webst_core import WebSelfTrainingClassifier

THINGS = ["room", "breakfast", "lift", "pool", "bed", "view", "shower", "garden", "bar", "lobby"]
WORDS = {
    "negative": ["awful", "filthy", "disappointing", "dreadful", "broken", "miserable"],
    "neutral": ["upstairs", "open daily", "on the left", "listed online", "shared", "numbered"],
    "positive": ["lovely", "superb", "spotless", "delightful", "wonderful", "excellent"],
}


def reviews(sizes, noise, seed):
    """With `noise`, that share of the texts is worded like any class, and so cannot be told."""
    chance, texts, labels = random.Random(seed), [], []
    for label, size in zip(WORDS, sizes, strict=True):
        for _ in range(size):
            worded_like = chance.choice(list(WORDS)) if chance.random() < noise else label
            first, second = chance.sample(THINGS, 2)
            texts.append(f"The {first} by the {second} was {chance.choice(WORDS[worded_like])}")
            labels.append(label)
    return texts, np.array(labels)


@pytest.fixture
def fit(encoder):
    def fitted(texts, labels, **options):
        classifier = WebSelfTrainingClassifier(encoder=encoder, language="en", **options)
        return classifier.fit(texts, labels)

    return fitted


def mean_chances(classifier, sizes, noise):
    return classifier.predict_proba(reviews(sizes, noise, seed=9)[0]).mean(axis=0)


def test_labels_that_came_lopsided_teach_the_proportions(fit):
    classifier = fit(*reviews((12, 200, 38), noise=0.7, seed=0))
    texts, labels = reviews((15, 240, 45), noise=0.7, seed=1)
    assert classifier.score(texts, labels) > 0.72
    assert np.mean(classifier.predict(texts) == "negative") < 0.05


@pytest.mark.parametrize("sizes", [(60, 3, 3), (3, 60, 3)])
def test_examples_that_were_picked_unevenly_do_not(fit, sizes):
    classifier = fit(*reviews(sizes, noise=0, seed=0))
    assert mean_chances(classifier, (60, 60, 60), noise=0).max() < 0.55


@pytest.mark.parametrize("encoder", WORDS_OR_MEANING, indirect=True)
@pytest.mark.parametrize("examples", [0, 1, 10])
def test_own_texts_that_are_nearly_all_of_one_class_stay_in_it(fit, examples):
    own, labels = reviews((10, 10, 180), noise=0, seed=1)
    describe = {label: ", ".join(words[:3]) for label, words in WORDS.items()}
    texts, given = reviews([examples] * 3, noise=0, seed=0)
    alone = fit(texts, given, describe=describe).score(own, labels) if examples else 0.6
    with_own = fit(texts, given, describe=describe, unlabelled=own) if examples else None
    with_own = with_own or fit(own, None, describe=describe)
    assert with_own.score(own, labels) >= alone - 0.02


@pytest.mark.parametrize("noise", [0, 0.5, 0.9])
def test_confidence_follows_how_well_the_classes_can_be_told_apart(fit, noise):
    texts, labels = reviews((100, 100, 100), noise, seed=9)
    classifiers = [fit(*reviews((30, 30, 30), noise, seed)) for seed in range(3)]
    confidence = np.mean([each.predict_proba(texts).max(axis=1) for each in classifiers])
    accuracy = np.mean([each.score(texts, labels) for each in classifiers])
    assert confidence == pytest.approx(accuracy, abs=0.12)


@pytest.mark.parametrize("own", [0, 50])
def test_one_label_and_descriptions_are_not_certain(fit, own):
    texts, _ = reviews((own, own, own), noise=0, seed=0)
    describe = {label: f"a {label} remark" for label in WORDS}
    classifier = fit(["The room was lovely"], ["positive"], describe=describe, unlabelled=texts)
    confidence = classifier.predict_proba(reviews((30, 30, 30), 0, seed=1)[0]).max(axis=1)
    assert confidence.mean() < 0.92 and confidence.max() < 0.999


def test_more_labels_teach_what_the_names_and_the_meaning_do_not(fit):
    def by_place(seed, size):
        texts, _ = reviews((size, size, size), noise=0, seed=seed)
        return texts, ["positive" if "pool" in t or "lift" in t else "negative" for t in texts]

    assert fit(*by_place(0, 60)).score(*by_place(1, 40)) > 0.95
