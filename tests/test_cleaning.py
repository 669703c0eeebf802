"""What is kept out of snippets, and out of queries."""

import pytest

from tests.helpers import corpus_of, pool_of
from webst_core.pipeline.planning import plan_queries
from webst_core.recipes.settings import Settings
from webst_core.sources.cleaning import clean_hit, clean_pool
from webst_core.sources.pool import LeftOut
from webst_core.sources.registry import open_sources
from webst_core.sources.source import Hit


@pytest.mark.parametrize(
    "raw",
    [
        "The <b>river</b> rose &amp; fell.",
        "&lt;p&gt;The river rose &amp; fell.&lt;/p&gt;<script>alert(1)</script>",
        "...The '''[[Nile|river]]''' rose<ref>A book</ref> & fell.[12] {{cite|x}}\n",
        "## The **[river](https://example.org)** rose & fell. ![a](b.png)",
        "Jan 3, 2020 — The river rose & fell. We use cookies to improve your visit.",
    ],
)
def test_markup_and_stock_phrases_go(raw):
    assert clean_hit(Hit(raw, "", "javascript:alert(1)")) == ("The river rose & fell.", "", "")


def test_plain_text_that_looks_like_markup_stays():
    text = "If a<b and c>d, then List<String> x[i] * 2 is C# code."
    assert clean_hit(Hit(text, "", "")).text == text


def test_copies_boilerplate_and_other_languages_are_left_out():
    original = "The river burst its banks after three days of heavy rain in the northern valleys"
    notice = "Become a member today to keep reading all of our stories."
    reasons = {
        original: None,
        original.replace("northern ", ""): LeftOut.NEAR_COPY,
        "El río se desbordó después de tres días de lluvia intensa": LeftOut.WRONG_LANGUAGE,
        "地震发生后救援队赶到现场": LeftOut.WRONG_LANGUAGE,
        "Lionel Messi leaves Barcelona for Paris Saint-Germain": None,
        **{
            f"{word}. {notice}": LeftOut.BOILERPLATE
            for word in ("Rain", "Hail", "Fire", "Ash", "Mud")
        },
    }
    pool = clean_pool(pool_of((text, "ab"[at % 2]) for at, text in enumerate(reasons)), "en")
    assert {snippet.text: snippet.left_out for snippet in pool.snippets} == reasons


@pytest.mark.parametrize("source", ["wikipedia", "example:en"])
@pytest.mark.parametrize(
    "recipe, kind", [("auto", "topic"), ("paper", "topic"), ("paper", "authorship")]
)
@pytest.mark.parametrize(
    "private",
    [
        "walrus.mango+violin@cactus-mail.org",
        "<Walrus_Mango@cactus.violin.org>, walrus",
        "walrus.mango [at] cactus [dot] org",
        "walrus at cactus dot org",
        f"{'0.' * 200}walrus@cactus.org",
        "mailto:walrus%40cactus.org?subject=violin",
        "+1-800-555-CACTUS 0171 555 0199",
        "WALRUS-88231-MANGO",
        "GB29 FORK 6016 1331 9268 19",
        'site:cactus.org intitle:"walrus mango" !violin OR NOT',
    ],
)
def test_no_query_holds_part_of_an_address_a_number_or_an_operator(private, recipe, kind, source):
    rows = [(f"Parcel delayed {private} " * 4, "post"), ("Refund charged twice " * 2, "money")]
    rows += [("Password expired " * 2, "walrus.mango@cactus.org")]
    settings = Settings(recipe=recipe, kind=kind, queries_per_class=50)
    plan = plan_queries(corpus_of(rows), settings, open_sources((source,), "en"))
    asked = {word for ranked in plan.queries.values() for query in ranked for word in query.words}
    harmless = {
        "parcel",
        "delayed",
        "post",
        "refund",
        "charged",
        "twice",
        "money",
        "password",
        "expired",
    }
    assert {"parcel", "refund"} <= asked <= harmless
