"""The papers' learners, against WEKA itself on the same features."""

import re
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from tests.support.helpers import corpus_of
from webst_core import load_model
from webst_core.advice.explaining import driving_words
from webst_core.errors import InputError
from webst_core.model.file import model_bytes
from webst_core.pipeline.splitting import make_split
from webst_core.pipeline.training import train_model
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import Pool
from webst_core.text.batch import Batch

WEKA = Path("/usr/share/java/weka.jar")
CLASSIFIERS = {"smo": "functions.SMO", "weka_nb": "bayes.NaiveBayes"}


def trained(rows, learner):
    settings = Settings(recipe="paper", learner=learner)
    return train_model(make_split(corpus_of(rows), settings), Pool(), settings).model


def drawn_rows(seed, sizes):
    """Classes whose words overlap, so that many texts are close calls."""
    random = np.random.default_rng(seed)
    words = np.array(
        [
            "river",
            "smoke",
            "roof",
            "fault",
            "rain",
            "ash",
            "gale",
            "rubble",
            "dam",
            "pine",
            "surge",
            "crack",
            "mud",
            "ember",
            "coast",
            "shock",
            "town",
            "road",
            "night",
            "crew",
            "school",
            "bridge",
            "farm",
            "harbour",
            "valley",
            "siren",
            "truck",
            "shelter",
        ]
    )
    rows = []
    for number, size in enumerate(sizes):
        odds = np.where(np.arange(len(words)) % len(sizes) == number, 3.0, 1.0)
        for _ in range(size):
            text = " ".join(random.choice(words, random.integers(4, 12), p=odds / odds.sum()))
            rows.append((text, f"c{number}"))
    return rows


def write_arff(path, model, rows):
    present = model.scorers[0].features(Batch(text for text, _ in rows)).toarray()
    lines = ["@relation texts", *(f"@attribute w{n} numeric" for n in range(present.shape[1]))]
    lines += ["@attribute class {" + ",".join(model.classes_) + "}", "@data"]
    for values, (_, label) in zip(present, rows, strict=True):
        lines.append(",".join([*(f"{value:g}" for value in values), label]))
    path.write_text("\n".join(lines))
    return path


def weka_chances(learner, examples, test):
    if not WEKA.exists():
        pytest.skip("needs the system package weka")
    command = ["java", "-cp", WEKA, f"weka.classifiers.{CLASSIFIERS[learner]}"]
    command += ["-t", examples, "-T", test, "-p", "0", "-distribution"]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = re.findall(r"\S+,\S+", printed)
    return np.array([row.replace("*", "").split(",") for row in rows], dtype=float)


@pytest.mark.parametrize("sizes", [(12, 7), (3, 3, 3), (20, 12, 9, 5)])
@pytest.mark.parametrize("learner", CLASSIFIERS)
@pytest.mark.real
def test_the_probabilities_are_wekas(learner, sizes, tmp_path):
    examples, test = drawn_rows(1, sizes), drawn_rows(2, [100] * len(sizes))
    model = trained(examples, learner)
    theirs = weka_chances(
        learner,
        write_arff(tmp_path / "examples.arff", model, examples),
        write_arff(tmp_path / "test.arff", model, test),
    )
    ours = model.predict_proba([text for text, _ in test])
    agrees = np.isclose(ours, theirs, atol=0.001).all(axis=1)  # WEKA prints three decimals
    # Each SVM solver stops within a tolerance, which can turn a vote on the very edge.
    assert agrees.mean() >= (0.99 if learner == "smo" else 1)


def test_a_voting_model_is_saved_whole_and_names_its_words(tmp_path):
    model = trained(drawn_rows(1, (20, 20, 20, 20)), "smo")
    (tmp_path / "model").write_bytes(model_bytes(model))
    texts = [text for text, _ in drawn_rows(2, [10] * 4)]
    assert (load_model(tmp_path / "model").predict_proba(texts) == model.predict_proba(texts)).all()
    assert set(driving_words(model, "river rain dam and mud")) <= {"river", "rain", "dam", "mud"}
    assert driving_words(model, "river rain dam and mud")


def test_too_many_pairs_are_refused():
    words = ["".join(word) for word in product("bcdfghjklm", "aeiou", "bcdfghjklm", "aeiou")]
    rows = [(" ".join(words[n::200] * 2), f"class {n}") for n in range(200)]
    with pytest.raises(InputError, match="200 classes"):
        trained(rows, "smo")
