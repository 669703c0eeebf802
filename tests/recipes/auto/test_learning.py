"""The default recipe: its queries, names, guard and own texts."""

import random

import numpy as np
import pytest

from tests.support.helpers import EXAMPLE, PASSAGES, WORDS_OR_MEANING, corpus_of, learned, pool_of
from webst_core.corpus.corpus import Document
from webst_core.corpus.from_table import read_corpus
from webst_core.corpus.names import class_phrases
from webst_core.learning.fates import FateKind
from webst_core.learning.trainer import Stop
from webst_core.pipeline.comparing import compare_arms, compare_prepared, run_all
from webst_core.pipeline.planning import plan_queries
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.splitting import make_split
from webst_core.queries.plan import ClassEdits
from webst_core.recipes.auto import AutoRecipe
from webst_core.recipes.auto.tuning import Tuning
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import Pool
from webst_core.sources.registry import open_sources
from webst_core.tables.columns import Columns

EXAMPLES, TEST = (read_corpus(path, Columns()) for path in (EXAMPLE.examples, EXAMPLE.test))
TINY = corpus_of(
    [
        ("The river burst the levee, wrote qzxvkj@example.org", "flood"),
        ("Rain swelled the river", "flood"),
        ("Smoke rose over the pines", "WildFire"),
    ]
)


@pytest.fixture
def settings(encoder):
    return Settings(encoder=encoder)


def train(settings, pool=None, corpus=EXAMPLES, test=TEST.documents):
    return compare_arms(make_split(corpus, settings, test), pool or Pool(), settings)


def searched(settings, corpus=EXAMPLES):
    split = make_split(corpus, settings, TEST.documents)
    return run_all(split, settings, open_sources(("example:en",), "en"))


def queries(source, label, edits=None, struck=()):
    plan = plan_queries(TINY, Settings(), open_sources((source,), "en"), edits, struck)
    return [query.words for query in plan.queries[label]]


@pytest.mark.parametrize(
    "names, phrases",
    [
        (["0", "A", "cat_3"], ["", "", ""]),
        (["class_a", "class_b", "money-fx"], ["", "", "money fx"]),
        (["MeanOfTransport", "inundación"], ["Mean Of Transport", "inundación"]),
    ],
)
def test_only_meaningful_names_are_read(names, phrases):
    assert list(class_phrases(corpus_of([("text", name) for name in names])).values()) == phrases


def test_queries_are_the_name_then_each_example_s_words():
    name, *others = sorted(queries("example:en", "flood"), key=len)
    assert name == ("flood",) and len(others) == 2
    assert {"levee", "rain", "river"} <= {word for words in others for word in words}
    assert all(words[0] == "flood" and not {"the", "qzxvkj"} & set(words) for words in others)


def test_queries_are_short_where_every_word_must_match():
    short = queries("wikipedia", "flood")
    assert len(set(short)) == 4 and max(map(len, short)) == 2
    assert queries("wikipedia", "WildFire")[0] == ("wild", "fire")


@pytest.mark.parametrize("source", ["wikipedia", "example:en"])
def test_an_added_word_gets_a_query_and_a_struck_name_none(source):
    edited = queries(source, "flood", {"flood": ClassEdits(added=("dam",))}, ["flood"])
    assert ("dam",) in edited and not any("flood" in words for words in edited)


def test_meaningless_names_change_nothing(settings):
    def chances(names):
        renamed = [
            (text, names[EXAMPLES.classes.index(label)]) for text, label in EXAMPLES.documents
        ]
        model = train(settings, corpus=corpus_of(renamed), test=()).models["filter"]
        return model.predict_proba(TEST.texts)

    assert np.array_equal(chances("0123"), chances(["0", "A", "B", "cat_3"]))


def test_a_class_may_have_only_a_description(settings):
    corpus = EXAMPLES.with_extras({"7": "drought, dry wells and failed harvests"}, ())
    model = searched(settings, corpus).models["filter"]
    texts = ["The drought left the wells dry", "The river flood covered the town"]
    assert list(model.predict(texts)) == ["7", "flood"]


def test_one_example_in_all_is_enough(settings):
    corpus = corpus_of([("The river burst its banks", "flood")]).with_extras(
        {"fire": "smoke, flames"}, ()
    )
    model = train(settings, corpus=corpus, test=()).models["filter"]
    assert list(model.predict(["flames and smoke", "the river banks"])) == ["fire", "flood"]


def test_the_baseline_is_the_same_recipe_without_snippets(settings):
    corpus = EXAMPLES.with_extras({"flood": "river flooding"}, PASSAGES[:40])
    with_web, alone = searched(settings, corpus), train(settings, corpus=corpus)
    assert with_web.result.arms["filter"].snippets > 0
    assert with_web.models["baseline"].predict_proba(TEST.texts) == pytest.approx(
        alone.models["filter"].predict_proba(TEST.texts)
    )


def test_good_snippets_teach_new_words_and_the_choice_settles():
    run = searched(Settings(encoder="none", iterations=20))
    assert run.result.right("filter").sum() >= run.result.right("baseline").sum() + 3
    assert run.result.arms["filter"].stop == Stop.SETTLED


def test_a_default_run_takes_its_snippets_over_five_iterations(settings):
    run = searched(settings)
    for arm in ("filter", "no_filter"):
        counts = [len(each.taken) for each in run.selections[arm]]
        assert len(counts) == 5 and counts == sorted(set(counts))
    assert counts[-1] > 0.9 * len(run.pool.usable)


@pytest.mark.parametrize(
    "language, rows, text",
    [
        ("en", [("the flood rose", "1"), ("the flames rose", "0")], "#calgaryflood"),
        ("zh", [("河水上涨淹没了村庄", "1"), ("大火烧毁了整片森林", "0")], "暴雨让河水上涨"),
    ],
)
def test_words_are_found_inside_unspaced_text(language, rows, text):
    run = train(Settings(encoder="none"), corpus=corpus_of(rows, language), test=())
    assert run.models["filter"].predict_proba([text])[0, 1] > 0.8


def test_m_limits_each_iteration():
    arm = searched(Settings(encoder="none", per_iteration=2, iterations=3)).result.arms["filter"]
    assert (arm.iterations, arm.snippets) == (3, 2 * 3 * 4)


def relabelled(settings, change):
    return pool_of([(s.text, change(s.web_label)) for s in searched(settings).pool.usable])


@pytest.mark.parametrize("kind", ["random", "swapped"])
def test_a_bad_source_loses_all_its_weight(settings, kind):
    chance, classes = random.Random(0), EXAMPLES.classes
    change = {
        "random": lambda _: chance.choice(classes),
        "swapped": lambda c: classes[classes.index(c) - 1],
    }
    run = train(settings, relabelled(settings, change[kind]))
    assert learned(run.models["filter"]) == learned(run.models["baseline"])
    assert run.result.arms["filter"].stop == Stop.DISTRUSTED
    assert "given no weight" in run.verdict.explanation


def test_snippets_that_echo_an_example_before_another_classes_text_lose_their_weight(each_encoder):
    usable, classes, rows = searched(Settings()).pool.usable, EXAMPLES.classes, []
    for at, snippet in enumerate(usable):
        posing_as = classes[classes.index(snippet.web_label) - 1]
        example = EXAMPLES.by_class()[posing_as][at % 3].text
        echo = " ".join(example.split()[at % 5 :][:5])
        rows.append((f"{posing_as} {posing_as} {echo}. {snippet.text[:110]}", posing_as))
    run = train(Settings(), pool_of(rows))
    assert learned(run.models["filter"]) == learned(run.models["baseline"])

    trusting = AutoRecipe(Tuning(echo=1))
    prepared = PreparedSplit(make_split(EXAMPLES, Settings(), TEST.documents), pool_of(rows))
    assert compare_prepared(prepared, Settings(), recipe=trusting).result.arms["filter"].snippets


@pytest.mark.parametrize("encoder", WORDS_OR_MEANING, indirect=True)
def test_one_misled_class_loses_its_weight_alone(settings):
    usable = searched(settings).pool.usable
    fires = [snippet.text for snippet in usable if snippet.web_label == "wildfire"]
    rows = [
        (s.text, s.web_label) for s in usable if s.web_label != "flood" and s.text not in fires[:4]
    ]
    run = train(settings, pool_of(rows + [(text, "flood") for text in fires[:4]]))
    weights = {label: trust.weight for label, trust in run.result.trust.items()}
    assert weights.pop("flood") == 0 and min(weights.values()) > 0
    assert "for “flood” looked off-topic" in run.verdict.explanation
    assert {run.fates["filter"][text].kind for text in fires[:4]} == {FateKind.REFUSED}
    assert FateKind.TAKEN in {run.fates["no_filter"][text].kind for text in fires[:4]}


def test_own_texts_that_copy_the_test_set_are_left_out():
    split = make_split(
        EXAMPLES.with_extras({}, [*TEST.texts, "A new text"]), Settings(), TEST.documents
    )
    assert split.examples.unlabelled == ("A new text",)


def test_the_order_of_own_texts_changes_nothing(settings):
    forward, backward = (
        train(settings, corpus=EXAMPLES.with_extras({}, texts))
        for texts in (PASSAGES, PASSAGES[::-1])
    )
    assert learned(forward.models["filter"]) == learned(backward.models["filter"])


@pytest.mark.parametrize(
    "encoder, most_too_low",
    [("words", 0.25), pytest.param("real", 0.15, marks=pytest.mark.real)],
    indirect=["encoder"],
)
def test_confidence_is_near_accuracy(settings, most_too_low):
    run = searched(settings)
    confidence = run.models["filter"].predict_proba(TEST.texts).max(axis=1).mean()
    assert -most_too_low < confidence - run.result.accuracy("filter") < 0.05


def test_the_published_recipe_uses_no_extras():
    corpus = TINY.with_extras({"drought": "dry"}, ["own text"])
    split = make_split(corpus, Settings(recipe="paper"), [Document("rain", "flood")])
    assert split.examples.classes == ["WildFire", "flood"] and not split.examples.unlabelled
