"""What is kept out of snippets, and out of queries."""

import pytest

from tests.support.helpers import pool_of
from webst_core.sources.cleaning import clean_hit, clean_pool
from webst_core.sources.pool import LeftOut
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
