import json
import re
import threading

import pytest
import requests

from tests.support.helpers import EXAMPLE, corpus_of, webst_json
from tests.support.servers import LEDGER_PAGES, NARWHAL
from webst_core.errors import SourceError
from webst_core.events import ignore
from webst_core.pipeline.planning import plan_queries
from webst_core.queries.plan import ClassEdits, Query
from webst_core.recipes.settings import Settings
from webst_core.sources.cleaning import clean_hit
from webst_core.sources.fetching import Fetch
from webst_core.sources.registry import open_source, open_sources
from webst_core.sources.source import Search


@pytest.fixture
def as_wikipedia(fake_wiki, monkeypatch):
    monkeypatch.setenv("WEBST_WIKIPEDIA_URL", fake_wiki.url)


def search(url, *words):
    return open_source(f"mediawiki:{url}", "en").search(Search(words, 10), ignore)


def test_a_real_snippet_is_plain_text_with_a_working_link(mediawiki):
    (hit,) = search(mediawiki, "zebras").hits
    assert clean_hit(hit).text == 'Zebras & okapis say "hello" at the café.'
    assert "searchmatch" not in hit.text
    assert "okapis" in requests.get(hit.link, timeout=60).text


def test_a_real_wiki_needs_every_word(mediawiki):
    assert search(mediawiki, "zebras", "ledger").hits == ()


@pytest.mark.parametrize("share, found, sent", [(400, 400, 1), (1000, LEDGER_PAGES, 2)])
def test_a_real_wiki_is_paged_as_far_as_the_share_needs(mediawiki, share, found, sent):
    queries = {"books": [Query(words=("ledger",), weight=1, share=share)]}
    pool = Fetch(queries, open_sources((f"mediawiki:{mediawiki}",), "en"), ignore).run()
    assert (len(pool.snippets), pool.requests) == (found, sent)


def test_a_real_error_inside_a_200_is_an_error(mediawiki, waits):
    with pytest.raises(SourceError, match="maxlag"):
        search(f"{mediawiki}?maxlag=-2", "zebras")
    assert sum(waits) == pytest.approx(10)


def test_wikipedia_is_that_of_the_language(monkeypatch):
    monkeypatch.delenv("WEBST_WIKIPEDIA_URL")  # opening a source contacts nothing
    assert open_source("wikipedia", "es").capabilities.destination == "es.wikipedia.org"


def test_train_asks_wikipedia_once(mediawiki, monkeypatch, tmp_path):
    monkeypatch.setenv("WEBST_WIKIPEDIA_URL", mediawiki)
    monkeypatch.setenv("WEBST_CONTACT", "ops@example.org")
    command = ("train", EXAMPLE.examples, "--source", "wikipedia", "--out", tmp_path / "m")
    first, again = webst_json(*command), webst_json(*command)
    assert first["requests"] > 0 and first["arms"]["filter"]["snippets"] > 0
    assert again == first | {"requests": 0}


@pytest.mark.parametrize("recipe", ["paper", "auto"])
def test_four_classes_fit_in_two_minutes_at_ten_requests_a_minute(
    as_wikipedia, fake_wiki, waits, recipe
):
    words = {
        "flood": "river rain dam levee mud",
        "fire": "smoke ash flame pine ember",
        "storm": "gale roof surge coast wave",
        "quake": "fault tremor rubble crack shock",
    }
    rows = [(f"{text} " * 5 + f"{label} " * 2, label) for label, text in words.items()]
    source = open_sources(("wikipedia",), "en")
    Fetch(
        plan_queries(corpus_of(rows), Settings(recipe=recipe), source).queries, source, ignore
    ).run()
    assert len(fake_wiki.queries) == 16
    assert min(waits[1:]) >= 6 and sum(waits) < 100


def test_all_wikipedias_share_one_limit(as_wikipedia, waits):
    for language in ("en", "es"):
        open_source("wikipedia", language).search(Search(("rain",), 10), ignore)
    assert waits[1] >= 6


def test_a_contact_raises_the_rate(as_wikipedia, fake_wiki, waits, monkeypatch):
    monkeypatch.setenv("WEBST_CONTACT", "ops@example.org\r\nX: y")
    for _ in range(2):
        open_source("wikipedia", "en").search(Search(("rain",), 10), ignore)
    assert 0.3 <= waits[1] < 1
    assert re.match(r"Webst/\S+ \(ops@example.org%0D", fake_wiki.headers[0]["User-Agent"])


def test_a_slow_reply_is_followed_by_a_pause(as_wikipedia, fake_wiki, waits, monkeypatch):
    monkeypatch.setenv("WEBST_CONTACT", "ops@example.org")
    fake_wiki.stall_at = 1
    threading.Timer(1.5, fake_wiki.released.set).start()
    for _ in range(2):
        open_source("wikipedia", "en").search(Search(("rain",), 10), ignore)
    assert waits[1] == pytest.approx(5)


def test_an_error_inside_a_200_is_never_an_empty_result(fake_wiki, waits):
    fake_wiki.script = [(200, {}, '{"error": {"code": "readapidenied"}}')]
    with pytest.raises(SourceError, match="readapidenied"):
        search(fake_wiki.url, "rain")
    assert len(fake_wiki.queries) == 1


def test_typed_queries_hold_no_operators():
    (query,) = ClassEdits().with_queries([('insource:/a/ -rain OR "hail" !sun', 1)]).queries
    assert query.text == "insource a rain or hail sun"


def fetch(url, **shares):
    queries = {"any": [Query(words=(word,), weight=1, share=n) for word, n in shares.items()]}
    return Fetch(queries, open_sources((f"mediawiki:{url}",), "en"), ignore).run()


def test_a_real_page_gives_its_opening_only_where_that_has_a_word_of_the_query(mediawiki):
    assert clean_hit(search(mediawiki, "narwhal").hits[0]).text == NARWHAL
    (aside,) = search(mediawiki, "vikings").hits
    assert "Vikings sold" in aside.text and len(aside.text) < len(NARWHAL)


def test_a_wiki_is_asked_for_little_more_than_is_still_wanted(fake_wiki, waits):
    fetch(fake_wiki.url, rain=30, hail=30)  # the fake has only three hits for each
    assert [each["srlimit"] for each in fake_wiki.requests] == ["50", "100"]


@pytest.mark.parametrize(
    "warnings",
    [
        {"search": {"warnings": "The search timed out, only partial results are available."}},
        [{"code": "cirrussearch-timed-out", "module": "query+search"}],
    ],
)
def test_a_partial_reply_is_used_but_asked_for_again(fake_wiki, waits, warnings):
    partial = {"warnings": warnings, "query": {"search": [{"title": "A", "snippet": "Rain fell"}]}}
    fake_wiki.script = [(200, {}, json.dumps(partial))]
    first, second, third = (fetch(fake_wiki.url, rain=3) for _ in range(3))
    assert len(first.snippets) == 1 and "ran out of time" in first.shortfall.phrase
    assert (len(second.snippets), second.shortfall, third.requests) == (3, None, 0)


@pytest.mark.parametrize(
    "contact, counts",
    [
        ("ops@example.org", True),
        ("https://example.org/team", True),
        ("wikipedia:en; User:Example", True),
        ("The data team", False),
        ("example.org", False),
        ("@ops", False),
    ],
)
def test_only_a_contact_that_wikimedia_counts_raises_the_rate(monkeypatch, contact, counts):
    monkeypatch.setenv("WEBST_CONTACT", contact)
    assert (open_source("wikipedia", "en").capabilities.seconds_per_request < 1) == counts
