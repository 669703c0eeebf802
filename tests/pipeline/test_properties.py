"""What holds for any corpus."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from tests.support.helpers import EXAMPLE, corpus_of, learned, pool_of
from webst_core.corpus.corpus import Document
from webst_core.corpus.from_table import read_corpus
from webst_core.pipeline.comparing import compare_arms, run_all
from webst_core.pipeline.planning import plan_queries
from webst_core.pipeline.splitting import make_split
from webst_core.queries.plan import ClassEdits
from webst_core.recipes.paper.options import LEARNER
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import LeftOut
from webst_core.sources.registry import open_sources
from webst_core.tables.columns import Columns
from webst_core.text.language_codes import LANGUAGES

VOCABULARY = "rain river dam mud smoke ash pine wind gale roof fault tremor".split()  # noqa: SIM905
texts = st.lists(st.sampled_from(VOCABULARY), min_size=1, max_size=12).map(" ".join)
labelled = st.tuples(texts, st.sampled_from("xyz"))
corpora = st.lists(labelled, max_size=14).map(lambda rows: [*rows, ("rain", "x"), ("ash", "y")])
pools = st.lists(labelled, max_size=25, unique_by=lambda row: row[0])
choices = st.sampled_from(
    [{"encoder": "none"}, *({"recipe": "paper", "learner": name} for name in LEARNER.titles)]
)
options = st.builds(
    lambda choice, **rest: Settings(**choice, **rest),
    choices,
    undersample=st.booleans(),
    seed=st.integers(0, 5),
)


def everything(rows, snippets, settings, test=()):
    split = make_split(corpus_of(rows), settings, test)
    run = compare_arms(split, pool_of(snippets), settings)
    models = {arm: learned(model) for arm, model in run.models.items()}
    return plan_queries(split.examples, settings, None), models, run.fates


@given(corpora)
def test_gain_is_the_mutual_information_of_word_and_class(rows):
    corpus = corpus_of(rows)
    for plan in plan_queries(corpus, Settings(recipe="paper"), None).classes.values():
        for word in plan.words:
            present = [word.word in text.split() for text in corpus.texts]
            expected = mutual_info_score(corpus.labels, present) / np.log(2)
            assert word.gain == pytest.approx(expected, abs=1e-9)


@given(corpora, pools, options, st.randoms())
def test_row_order_never_changes_a_result(rows, snippets, settings, chance):
    shuffled = [chance.sample(each, len(each)) for each in (rows, snippets)]
    assert everything(*shuffled, settings) == everything(rows, snippets, settings)


@given(corpora, pools, options, st.lists(st.sampled_from("xy"), min_size=3, max_size=3))
def test_test_labels_shape_nothing(rows, snippets, settings, labels):
    test = list(map(Document, ["rain zebra", "ash okapi", "wind tapir"], labels, strict=True))
    assert everything(rows, snippets, settings, test) == everything(rows, snippets, settings)


@given(corpora, pools, options)
def test_the_filter_takes_only_snippets_that_agree(rows, snippets, settings):
    fates = everything(rows, snippets, settings)[2]["filter"]
    web_label = dict(snippets)
    assert all(fate.predicted == web_label[text] for text, fate in fates.items() if fate.iteration)


@given(corpora, options, st.lists(st.sampled_from(VOCABULARY), max_size=6))
def test_a_struck_word_is_in_no_query(rows, settings, struck):
    typed = ClassEdits().with_queries([("rain ash dam", None)])
    edits = {"x": ClassEdits().with_added("rain mud"), "y": typed}
    queries = plan_queries(corpus_of(rows), settings, None, edits, struck).queries
    assert not {word for ranked in queries.values() for q in ranked for word in q.words} & {*struck}


def marked_corpus():
    """Each document repeats a word that no other has."""
    animals = "zebra okapi tapir llama bison otter lemur panda koala sloth gecko cobra heron "
    animals += "raven finch eagle trout squid shark whale moose camel hyena badger"
    marks = animals.split()
    return corpus_of([(f"{mark} " * 5 + "rain", "xy"[n % 2]) for n, mark in enumerate(marks)])


@given(options)
def test_no_held_out_text_reaches_a_query_or_the_training_set(settings):
    split = make_split(marked_corpus(), settings, hold_out=True)
    held = {document.text.split()[0] for document in split.test}
    plan = plan_queries(split.examples, settings, None)
    run = compare_arms(split, pool_of(split.test), settings)
    assert len(held) == 8
    assert not held & {word.word for each in plan.classes.values() for word in each.words}
    assert not held & {w for model in run.models.values() for w in model.vocabulary}


def test_the_seed_decides_the_split():
    splits = [make_split(marked_corpus(), Settings(seed=s), hold_out=True) for s in (1, 1, 2)]
    assert splits[0] == splits[1] != splits[2]


def test_undersampling_equalises_the_classes():
    rows = [(f"rain {n}", "x") for n in range(7)] + [("ash", "y"), ("smoke", "y")]
    split = make_split(corpus_of(rows), Settings(undersample=True))
    assert split.examples.class_sizes == {"x": 2, "y": 2}


def test_a_collection_that_holds_the_test_file_teaches_nothing():
    examples, test = (read_corpus(path, Columns()) for path in (EXAMPLE.examples, EXAMPLE.test))
    split = make_split(examples, Settings(), test.documents)
    run = run_all(split, Settings(), open_sources((str(EXAMPLE.test),), "en"))
    assert LeftOut.COPIES_TEST_TEXT in {snippet.left_out for snippet in run.pool.snippets}
    assert run.pool.usable == []


def test_a_passage_cut_from_a_test_document_is_left_out():
    passage = "the river rose over the dam and into the town"
    test = [Document(f"On Monday, after a week of storms, {passage}. Nobody was hurt at all.", "x")]
    split = make_split(corpus_of([("river", "x"), ("ash", "y")]), Settings(), test)
    run = compare_arms(split, pool_of([(passage, "x"), ("the river rose", "x")]), Settings())
    assert [snippet.text for snippet in run.pool.usable] == ["the river rose"]


def test_an_example_in_the_test_file_is_not_scored():
    test = [Document("Rain, river!", "x"), Document("mud", "X"), Document("gale", "unseen")]
    split = make_split(corpus_of([("rain river", "x"), ("ash", "y")]), Settings(), test)
    assert split.test == (Document("mud", "x"), Document("gale", "unseen"))
    assert len(split.all_notes) == 2


@given(st.lists(st.text(max_size=40), min_size=4, max_size=4), st.sampled_from(LANGUAGES), options)
def test_any_text_in_any_language_trains_and_predicts(odd, language, settings):
    rows = [(f"{odd[0]} {'z' * 70_000} zebra", "x"), (f"{odd[1]} okapi", odd[2] or "y")]
    split = make_split(corpus_of([*rows, (odd[3], "z")], language), settings)
    run = run_all(split, settings, open_sources(("example:en",), language))
    assert run.models["filter"].predict_proba(odd).sum(axis=1) == pytest.approx(1)
