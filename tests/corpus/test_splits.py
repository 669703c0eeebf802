"""Folds, held-out examples, and copies of test documents."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.helpers import corpus_of, pool_of
from webst_core import InputError
from webst_core.corpus import draws
from webst_core.corpus.corpus import Document
from webst_core.corpus.leaks import Leaks, copies_of
from webst_core.pipeline.comparing import compare_arms
from webst_core.pipeline.splitting import make_split
from webst_core.recipes.settings import Settings


@given(st.lists(st.integers(1, 7), min_size=2, max_size=5), st.integers(2, 5), st.integers(0, 99))
def test_folds_test_each_example_once_and_leave_no_class_empty(sizes, folds, seed):
    documents = [Document(f"{c} {n}", str(c)) for c, size in enumerate(sizes) for n in range(size)]
    testable = [document for document in documents if sizes[int(document.label)] > 1]
    if len(testable) < folds:
        with pytest.raises(InputError):
            draws.fold(documents, folds, 0, seed)
        return
    parts = [draws.fold(documents, folds, number, seed) for number in range(folds)]
    assert sorted(document for _, test in parts for document in test) == testable
    for rest, test in [*parts, draws.hold_out(documents, 0.3, seed)]:
        assert sorted(rest + test) == documents and len({d.label for d in rest}) == len(sizes)


STORY = "The river burst its banks on Monday and flooded forty homes in the old town centre"


@pytest.mark.parametrize(
    "text, copies",
    [
        (STORY.upper() + "!", True),
        (STORY.replace("forty", "fifty"), True),
        (f"RT @desk: {STORY} http://t.example/1", True),
        (STORY[:52], True),
        ("The river burst its banks last year, and the council has since built a wall", False),
        ("flooded forty homes", False),
    ],
)
def test_near_copies_are_found(text, copies):
    assert copies_of([STORY], ["Something else", text]) == ({1} if copies else set())


def test_leaks_are_kept_apart_and_counted():
    fire = "Flames swept through the dry pine forest above the village during the night"
    corpus = corpus_of([(STORY, "flood"), ("Smoke and fire", "fire")]).with_extras(
        {}, [fire, "Rain"]
    )
    test = [
        Document(STORY.replace("Monday", "Friday"), "flood"),
        Document(f"{fire}, police said", "fire"),
    ]
    settings = Settings(encoder="none")
    split = make_split(corpus, settings, test)
    run = compare_arms(
        split, pool_of([(f"Update: {fire}", "fire"), ("River flood", "flood")]), settings
    )
    assert run.result.leaks == Leaks(examples=1, own_texts=1, snippets=1)
    assert split.test == (test[1],) and split.examples.unlabelled == ("Rain",)
    assert set(run.fates["no_filter"]) == {"River flood"}
