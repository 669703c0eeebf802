"""Texts as they arrive: in markup, in mail, behind banners, long, negated, or with emoji."""

import html
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.wrappings import WRAPPINGS, behind_neutral_words
from tests.support.helpers import EXAMPLE, WORDS_OR_MEANING, corpus_of, webst, webst_json
from webst_core import WebSelfTrainingClassifier, load_model
from webst_core.corpus.from_table import read_corpus
from webst_core.corpus.leaks import copies_of
from webst_core.pipeline.planning import plan_queries
from webst_core.recipes.settings import Settings
from webst_core.sources.registry import open_sources
from webst_core.tables.columns import Columns
from webst_core.text.passages import passages_of
from webst_core.text.pooling import MOST_PASSAGES, passages_to_encode
from webst_core.text.reader import Reader

EXAMPLES, TEST = (read_corpus(path, Columns()) for path in (EXAMPLE.examples, EXAMPLE.test))
MESSAGE = "The lift on floor two is stuck again."
BANNER = "Welcome to the northern help desk, where somebody always answers. "
WRAPPED = [
    f"<html><style>p{{color:red}}</style><p>{MESSAGE}</p><script>track()</script></html>",
    html.escape(f"<div><b>{MESSAGE}</b></div>"),
    f'<div>{MESSAGE}</div><blockquote type="cite">Is it working now?</blockquote>',
    f"{MESSAGE}\n\nOn Tue, 3 Mar 2026, Desk <desk@example.org> wrote:\n> Is it working now?",
    f"> Is it working now?\n{MESSAGE}",
    f"{MESSAGE}\r\n\r\nFrom: Desk\r\nSent: Tuesday\r\nSubject: Invoice\r\nPlease pay.",
    f"{MESSAGE}\n-- \nAccounts, Billing and Payments",
    f"{MESSAGE}\nKind regards,\nAccounts Office\n0100 000 000",
    f"{MESSAGE}\n\nMit freundlichen Grüßen\nBuchhaltung",
    f"{MESSAGE}\nSent from my phone",
    f"This email came from outside the company. {MESSAGE}",
]
LEFT_ALONE = [
    "How do I centre a <div> when x < y and y > z?",
    "Fish & chips; R&D; see ?a=1&copy=2",
    "Thanks.\nThe new lift works, but the old one is stuck again.",
    "See below.\n\nOn Monday the desk wrote:\n> The lift is stuck.",
    "Please look at this one.\n--- Forwarded message ---\nFrom: Desk\nDate: Monday\nIt is stuck.",
    "> 5 people were hurt",
]


def fitted(texts, labels, **options):
    return WebSelfTrainingClassifier(**options).fit(list(texts), list(labels))


@pytest.mark.parametrize("text", WRAPPED)
def test_the_message_is_read_and_not_what_surrounds_it(text):
    assert Reader().message(text) == MESSAGE


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_what_only_resembles_a_wrapping_stays(text):
    assert Reader().message(text) == text


@given(st.lists(st.sampled_from([*WRAPPED, "<p", "</p>", "&#0;", "\0", "\n>"]) | st.text()))
def test_any_text_can_be_read_and_cut(pieces):
    message = Reader().message("".join(pieces))
    assert "".join("".join(passages_of(message)).split()) == "".join(message[:20_000].split())


def test_a_sentence_is_set_aside_only_if_it_tells_no_class():
    texts = [(BANNER + text, label) for text, label in EXAMPLES.documents]
    assert corpus_of(texts).read_otherwise(99) == {BANNER + text: text for text in EXAMPLES.texts}
    of_one_class = [(BANNER * (c == "flood") + text, c) for text, c in EXAMPLES.documents]
    assert corpus_of(of_one_class).read_otherwise(99) == {}


@pytest.mark.parametrize("wrapping", list(WRAPPINGS)[1:5])
def test_wrapped_texts_teach_and_get_what_plain_ones_do(wrapping, encoder, tmp_path):
    wrap = WRAPPINGS[wrapping]
    plain = fitted(EXAMPLES.texts, EXAMPLES.labels, encoder=encoder)
    fitted(map(wrap, EXAMPLES.texts), EXAMPLES.labels, encoder=encoder).save(tmp_path / "m.webst")
    chances = load_model(tmp_path / "m.webst").predict_proba(list(map(wrap, TEST.texts)))
    assert chances == pytest.approx(plain.predict_proba(TEST.texts), abs=0.02)


def test_a_long_text_counts_beyond_its_opening(encoders):
    classifier = fitted(EXAMPLES.texts, EXAMPLES.labels)
    buried = classifier.score(list(map(behind_neutral_words, TEST.texts)), TEST.labels)
    assert buried > classifier.score(TEST.texts, TEST.labels) - 0.15 > 0.6


def test_the_encoder_s_work_on_a_text_is_bounded():
    text = " ".join(random.Random(0).choices(TEST.texts, k=5000))
    assert len(passages_to_encode(text, "en")) == MOST_PASSAGES


def test_a_shared_banner_makes_no_text_a_copy():
    wrap = WRAPPINGS["after an unknown banner"]
    tests = [wrap(text) for text in [*TEST.texts[:8], EXAMPLES.texts[0]]]
    assert copies_of(map(wrap, EXAMPLES.texts), tests) == {8}


@pytest.mark.parametrize("encoder", WORDS_OR_MEANING, indirect=True)
def test_negation_and_emoji_count(encoder):
    liked = ["The soup was good 😍", "A good, friendly waiter", "We loved the terrace 😍"]
    disliked = ["The bread was not good 😡", "Service isn't good", "Cold plates again 😡"]
    classifier = fitted(liked + disliked, "111000", encoder=encoder)
    texts = ["The garden 😍", "The garden 😡", "It is good", "It is not good"]
    assert "".join(classifier.predict(texts)) == "1010"


def test_the_published_recipe_searches_for_no_entity():
    corpus = corpus_of(
        (f"&lt;{text}&gt; &quot;{text}&quot;" if label == "flood" else text, label)
        for text, label in EXAMPLES.documents
    )
    plan = plan_queries(corpus, Settings(recipe="paper"), open_sources(("example:en",), "en"))
    words = {word for ranked in plan.queries.values() for each in ranked for word in each.words}
    assert words and words.isdisjoint({"lt", "gt", "quot"})


def test_the_commands_show_what_was_read_and_keep_the_original(tmp_path):
    file, model, out = (tmp_path / name for name in ("in.csv", "m.webst", "out.csv"))
    file.write_text(f"text,label\n<p>{MESSAGE}</p>,lifts\nThe invoice is wrong,money\n")
    assert webst_json("inspect", file, "--rows")["as_read"][0] == MESSAGE
    webst("train", file, "--out", model, "--encoder", "none")
    webst("predict", model, file, "--out", out)
    assert f"<p>{MESSAGE}</p>,lifts,lifts," in out.read_text()
