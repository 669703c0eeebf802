"""What is kept out of queries."""

import pytest

from tests.support.helpers import (
    corpus_of,
)
from webst_core.pipeline.planning import plan_queries
from webst_core.recipes.settings import Settings
from webst_core.sources.registry import open_sources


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


@pytest.mark.parametrize("recipe", ["auto", "paper"])
@pytest.mark.parametrize(
    "language, text, names, kept",
    [
        ("en", "Today Winifred Ashcombe has shingles", "winifred ashcombe", "shingles"),
        ("en", "Winifred Drinkwater has shingles", "winifred drinkwater", "shingles"),
        ("en", "Pemberton has shingles", "pemberton", "shingles"),
        ("en", "Baker has shingles", "baker", "shingles"),
        ("en", "Shingles again, says Dr. Drinkwater", "drinkwater", "shingles"),
        ("en", "grace ashcombe has shingles", "grace ashcombe", "shingles"),
        ("en", "WINIFRED ASHCOMBE HAS SHINGLES", "winifred ashcombe", "shingles"),
        ("de", "Hannelore Brinkmann zahlt die Miete nicht", "hannelore brinkmann", "miete"),
        ("de", "Miete fehlt bei Frau Koch", "koch", "miete"),
        ("de", "Hagedorn hat Fieber", "hagedorn", "fieber"),
        ("es", "Ximena Orrantia debe el alquiler", "ximena orrantia", "alquiler"),
    ],
)
def test_a_name_is_held_back_from_a_remote_source_until_released(
    recipe, language, text, names, kept
):
    corpus = corpus_of([(text, "1"), ("zebra okapi", "2")], language)

    def plan(source, released=()):
        settings = Settings(recipe=recipe, queries_per_class=50)
        made = plan_queries(corpus, settings, open_sources((source,), language), released=released)
        return {word for query in made.queries["1"] for word in query.words}, set(made.held_back)

    asked, held_back = plan("wikipedia")
    assert kept in asked and not asked & set(names.split())
    assert held_back and held_back <= set(names.split())
    assert plan("wikipedia", [name.title() for name in held_back])[0] & held_back
    assert plan("example:en")[0] & held_back and not plan("example:en")[1]


def test_a_name_that_is_also_a_class_s_word_stays():
    rows = [("My bill is wrong", "1"), ("The bill doubled, says Bill", "1"), ("Rain", "2")]
    plan = plan_queries(
        corpus_of(rows), Settings(recipe="paper"), open_sources(("wikipedia",), "en")
    )
    assert "bill" in plan.queries["1"][0].words
