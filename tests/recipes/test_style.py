"""Two made-up styles: the authors share every topic, and differ in their small words."""

import random

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from tests.support.helpers import corpus_of, pool_of
from webst_core import WebSelfTrainingClassifier, load_model
from webst_core.corpus.corpus import Document
from webst_core.model.file import model_bytes
from webst_core.pipeline.comparing import compare_arms
from webst_core.pipeline.planning import plan_queries
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.settings import Settings

SMALL = ["the", "of", "and", "in", "but", "which", "while", "with", "on", "by", "or", "that"]
HABITS = {"Ada": [3, 1] * 6, "Bo": [1, 3] * 6, "nobody": [1] * 12}
TOPICS = [f"{a}{b}ton" for a in ("ka", "lo", "mi", "nu", "pe") for b in ("ra", "so", "ti", "vu")]
AUTO, PAPER = Settings(kind="authorship"), Settings(kind="authorship", recipe="paper")


def written(author, count, seed, length=25, topics=TOPICS):
    chance = random.Random(f"{author} {seed}")

    def pair():
        return f"{chance.choices(SMALL, HABITS[author])[0]} {chance.choice(topics)}"

    return [" ".join(pair() for _ in range(length)) for _ in range(count)]


def documents(ada, bo, seed):
    return [Document(t, a) for a, n in {"Ada": ada, "Bo": bo}.items() for t in written(a, n, seed)]


def train(settings, examples, snippets=()):
    split = make_split(corpus_of(examples), settings, documents(100, 100, "test"))
    return compare_arms(split, pool_of(snippets), settings)


def test_the_author_with_fewer_texts_is_still_recognised():
    recalls = train(AUTO, documents(50, 8, 0)).result.arms["baseline"].course[0].recalls
    assert min(recalls.values()) > 0.8


def test_topical_snippets_change_nothing():
    examples = [
        (text, author)
        for author, topics in {"Ada": TOPICS[:12], "Bo": TOPICS[8:]}.items()
        for text in written(author, 15, 0, topics=topics)
    ]
    topical = [
        (text, author)
        for author, topics in {"Ada": TOPICS[:8], "Bo": TOPICS[12:]}.items()
        for text in written("nobody", 80, author, topics=topics)
    ]
    guarded = train(AUTO, examples, topical).result
    assert guarded.predicted("filter") == guarded.predicted("baseline")
    unguarded = train(AUTO.changed(guard=False), examples, topical).result
    assert unguarded.accuracy("filter") < guarded.accuracy("baseline")


def test_snippets_in_the_authors_styles_help():
    result = train(AUTO, documents(6, 6, 0), documents(150, 150, "web")).result
    assert result.accuracy("filter") > result.accuracy("baseline")


@pytest.mark.parametrize("settings", [AUTO, PAPER, PAPER.changed(features="characters")])
def test_a_saved_model_ignores_how_a_text_was_typed(settings, tmp_path):
    model = train(settings, documents(1, 1, 0)).models["filter"]
    (tmp_path / "model").write_bytes(model_bytes(model))
    text = written("Ada", 1, 1)[0] + " it's"
    retyped = text.upper().replace(" ", "\r\n  ").replace("'", "’")
    expected = model.predict_proba([text])
    assert load_model(tmp_path / "model").predict_proba([retyped]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "features, vocabulary",
    [
        ("function_words", {"the"}),
        ("content_words", {"old", "sea"}),
        ("words", {"the", "old", "sea"}),
        ("word_1_2", {"the", "old", "sea", "the old", "old sea"}),
        ("word_1_3", {"the", "old", "sea", "the old", "old sea", "the old sea"}),
        ("word_2", {"the old", "old sea"}),
        ("word_3", {"the old sea"}),
        ("characters", {"the", "he ", "e o", " ol", "old", "ld ", "d s", " se", "sea"}),
    ],
)
def test_each_set_of_features(features, vocabulary):
    run = train(
        PAPER.changed(features=features), [("The old sea", "Ada"), ("But the old sea", "Bo")]
    )
    assert set(run.models["baseline"].vocabulary) == vocabulary


def test_information_gain_drops_what_every_author_writes():
    examples = [("the sea the sea", "Ada"), ("the sky the sky", "Bo")]
    run = train(PAPER.changed(features="words", information_gain=True), examples)
    assert run.models["baseline"].vocabulary == ("sea", "sky")


def test_naive_bayes_agrees_with_scikit_learn():
    texts, labels = zip(*documents(9, 4, 0), strict=True)
    options = {"kind": "authorship", "recipe": "paper", "source": "none"}
    ours = WebSelfTrainingClassifier(**options).fit(texts, labels)
    counter = CountVectorizer(ngram_range=(1, 2), vocabulary=ours.model_.vocabulary)
    theirs = MultinomialNB().fit(counter.transform(texts), labels)
    new = written("nobody", 5, 1)
    assert np.allclose(ours.predict_proba(new), theirs.predict_proba(counter.transform(new)))


def test_each_iteration_takes_from_its_own_fresh_pool():
    settings = PAPER.changed(fresh_pools=True, iterations=3, per_iteration=2, snippets_per_class=10)
    examples, snippets = documents(5, 5, 0), documents(30, 30, "web")
    plan = plan_queries(corpus_of(examples), settings, None)
    assert sum(query.share for query in plan.queries["Ada"]) == 30
    fates = train(settings, examples, snippets).fates["filter"]
    taken = [(n % 30 // 10 + 1, fates[text].iteration) for n, (text, _) in enumerate(snippets)]
    assert sorted(pair for pair in taken if pair[1]) == sorted([(1, 1), (2, 2), (3, 3)] * 4)
