"""SearXNG, Tavily and Kiwix, and the faults that every service must survive."""

import gzip
import json
import ssl
import subprocess
import sys
import threading
from itertools import pairwise

import pytest
import requests
import trustme

from benchmarks.servers import free_port
from tests.sources.test_fetching import ask
from tests.support.helpers import EXAMPLE, webst, webst_json
from tests.support.servers import run_kiwix
from webst_core.errors import InputError, SourceError
from webst_core.events import ignore
from webst_core.sources import service
from webst_core.sources.fetching import Fetch
from webst_core.sources.looking_up import LookUp
from webst_core.sources.progress import outages
from webst_core.sources.registry import open_source, open_sources
from webst_core.sources.source import Search

KEY = "tvly-not-a-real-key-1234"


@pytest.fixture(autouse=True)
def key(monkeypatch, home):
    monkeypatch.setenv("TAVILY_API_KEY", KEY)


@pytest.fixture(params=["mediawiki", "searxng", "tavily", "kiwix"])
def name(request, fake_wiki):
    return f"{request.param}:{fake_wiki.base}"


def search(name, *words):
    return open_source(name, "en").search(Search(words or ("rain",), 10), ignore)


def fetch(name, **shares):
    return Fetch({"wet": ask(**shares)}, open_sources((name,), "en"), ignore).run()


def trickle(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n")
    while not handler.server.released.wait(0.05):
        handler.wfile.write(b"x")


PASSING = {
    "429": (429, {"Retry-After": "17"}, ""),
    "500": (500, {"Retry-After": "soon"}, '{"error": "search error"}'),
    "503": (503, {}, ""),
    "cut off": (200, {"Content-Length": "900"}, '{"results": ['),
    "malformed": (200, {}, '{"results": [{"title": '),
    "a sign-in page": (200, {}, "<html>Sign in</html>"),
    "an error inside a 200": (200, {}, '{"detail": {"error": "no"}, "error": "no"}'),
    "nothing": lambda handler: None,
    "silence": lambda handler: handler.server.released.wait(),
    "a trickle": trickle,
}


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_survived_and_a_lasting_one_is_never_an_empty_result(
    name, fake_wiki, waits, fault, monkeypatch
):
    if fault in ("silence", "a trickle"):
        monkeypatch.setattr(service, "REPLY_SECONDS", 0.2)
    fake_wiki.script = [PASSING[fault]] * 100
    with pytest.raises(SourceError):
        fetch(name, rain=3)
    monkeypatch.setattr(service, "REPLY_SECONDS", 1 if fault in ("silence", "a trickle") else 20)
    fake_wiki.script = [PASSING[fault]]
    assert len(fetch(name, rain=3).snippets) == 3


def test_retry_after_is_obeyed(name, fake_wiki, waits):
    fake_wiki.script = [PASSING["429"]]
    search(name)
    assert sum(waits) == pytest.approx(17)
    fake_wiki.script = [(429, {"Retry-After": "3600"}, "")]
    with pytest.raises(SourceError, match="60 minutes"):
        search(name)


@pytest.mark.parametrize(
    "reply, message",
    [
        ((403, {}, '{"results": []}'), "403"),
        ((302, {"Location": "/elsewhere"}, ""), "does not follow"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 20_000_000)), "8 MB"),
    ],
    ids=["blocked", "redirected", "huge"],
)
def test_a_refusal_is_asked_once(name, fake_wiki, reply, message):
    fake_wiki.script = [reply]
    with pytest.raises(SourceError, match=message):
        search(name)
    assert len(fake_wiki.queries) == 1


def test_a_source_that_has_never_answered_fails_soon(dead_url, waits):
    with pytest.raises(SourceError, match="cannot be reached"):
        search(f"mediawiki:{dead_url}")
    assert sum(waits) < 3


def test_one_rate_limit_holds_across_processes(fake_wiki):
    code = (
        "import sys; from webst_core.sources.registry import open_source; "
        "from webst_core.sources.source import Search; "
        "[open_source(sys.argv[1], 'en').search(Search(('rain',), 10), print) for _ in range(3)]"
    )
    command = [sys.executable, "-c", code, f"tavily:{fake_wiki.base}"]
    assert [each.wait() for each in [subprocess.Popen(command) for _ in range(2)]] == [0, 0]
    assert len(fake_wiki.times) == 6 and min(b - a for a, b in pairwise(fake_wiki.times)) > 0.45


def test_searxng_pages_until_nothing_is_new_and_no_link_is_followed(fake_wiki, waits):
    assert len(fetch(f"searxng:{fake_wiki.base}/search", rain=100).snippets) == 6
    assert [(each["pageno"], each["format"], each["language"]) for each in fake_wiki.requests] == [
        (page, "json", "en") for page in "123"
    ]


def empty_beside(*engines):
    return 200, {}, json.dumps({"results": [], "unresponsive_engines": engines})


def test_searxng_with_all_engines_blocked_is_not_empty(fake_wiki, waits):
    fake_wiki.script = [empty_beside(["brave", "CAPTCHA"]), empty_beside()]
    with pytest.raises(SourceError, match="blocked"):
        fetch(f"searxng:{fake_wiki.base}", rain=5)
    assert fetch(f"searxng:{fake_wiki.base}", rain=5).snippets == ()


def test_an_empty_later_page_beside_a_suspended_engine_is_the_end(fake_wiki, waits):
    fake_wiki.script = [None, empty_beside(["brave", "Suspended: CAPTCHA"])]
    pool = fetch(f"searxng:{fake_wiki.base}", rain=30)
    assert (len(pool.snippets), pool.shortfall) == (3, None)


def test_a_suspended_engine_costs_only_the_query_that_found_nothing(fake_wiki, waits):
    fake_wiki.script = [empty_beside(["brave", "Suspended: CAPTCHA"])]
    first, again = (fetch(f"searxng:{fake_wiki.base}", rain=3, hail=3) for _ in range(2))
    assert {snippet.query for snippet in first.snippets} == {"hail"}
    assert (first.shortfall.answered, again.shortfall, again.requests) == (1, None, 1)


def test_tavily_is_asked_once_for_a_query_and_says_when_its_quota_is_spent(fake_wiki, waits):
    fetch(f"tavily:{fake_wiki.base}", rain=100)
    assert fake_wiki.requests == [{"query": "rain", "max_results": 20, "search_depth": "basic"}]
    assert fake_wiki.headers[0]["Authorization"] == f"Bearer {KEY}"
    fake_wiki.script = [(432, {}, '{"detail": {"error": "limit"}}')]
    with pytest.raises(SourceError, match="used up"):
        search(f"tavily:{fake_wiki.base}")


def test_a_key_reaches_no_output_and_no_file(fake_wiki, tmp_path, monkeypatch):
    monkeypatch.setenv("WEBST_TAVILY_URL", fake_wiki.base)
    echo = json.dumps({"results": [{"content": f"Rain {KEY}"}], "detail": {"error": KEY}})
    fake_wiki.script = [(200, {}, echo), (401, {}, echo)]
    command = ("train", EXAMPLE.examples, "--source", "tavily", "--queries-per-class", 1)
    outputs = [
        webst(*command, "--out", tmp_path / "m", "--enriched", tmp_path / "e.csv") for _ in "12"
    ]
    assert [each.returncode for each in outputs] == [1, 0] and "key is not valid" in outputs[
        0
    ].stderr
    assert not any(KEY in each.stdout + each.stderr for each in outputs)
    assert not any(
        KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()
    )


@pytest.mark.parametrize(
    "name", ["tavily:https://example.org", "searxng:http://me:secret@127.0.0.1"]
)
def test_a_secret_is_neither_sent_astray_nor_stored(name):
    with pytest.raises(InputError) as refusal:
        open_source(name, "en")
    assert "secret" not in str(refusal.value)


@pytest.fixture
def kiwix(kiwix_book):
    with run_kiwix(kiwix_book, port := free_port()):
        yield f"kiwix:http://127.0.0.1:{port}"


@pytest.mark.parametrize(
    "book", ["", "/content/book/A/1.html", "/viewer#book/1", "/search?books.name=book"]
)
def test_a_real_kiwix_gives_plain_text_and_a_working_link(kiwix, book):
    (snippet,) = fetch(kiwix + book, zebra=5).snippets
    assert snippet.text == "Zebras & okapis at the café"
    assert "okapis" in requests.get(snippet.link, timeout=30).text


def test_a_real_kiwix_is_paged_to_its_end_and_refuses_an_unknown_book(kiwix):
    assert len(fetch(kiwix, ledger=1000).snippets) == 300
    assert search(kiwix, "zebra", "ledger").hits == ()
    with pytest.raises(SourceError, match="Name a book"):
        search(f"{kiwix}/content/other")


def test_a_fetch_waits_for_a_server_that_restarts(kiwix_book):
    port, waiting = free_port(), threading.Event()
    name = f"kiwix:http://127.0.0.1:{port}"
    with run_kiwix(kiwix_book, port):
        search(name, "ledger")
    events, pools = [], []

    def count(event):
        events.append(event)
        if len(events) == 4:  # one more try than a new source would get
            waiting.set()

    waited = Fetch({"wet": ask(zebra=5)}, open_sources((name,), "en"), count)
    asker = threading.Thread(target=lambda: pools.append(waited.run()))
    asker.start()
    assert waiting.wait(60) and outages(events)
    with run_kiwix(kiwix_book, port):
        asker.join()
    assert len(pools[0].snippets) == 1 and not pools[0].shortfall and not outages(events)


def test_a_dead_source_does_not_hold_up_a_healthy_one(fake_wiki, waits):
    fake_wiki.script = [None, *[PASSING["503"]] * 1000]
    queries, events = {"wet": ask(rain=6, flood=6), "dry": ask(smoke=6)}, []
    sources = open_sources(("example:en", f"mediawiki:{fake_wiki.url}"), "en")
    pool = Fetch(queries, sources, lambda event: events.append((event, sum(waits)))).run()
    answered = [seconds for event, seconds in events if event.kind == "query"]
    assert len(answered) == 3 and max(answered) < 5 and sum(waits) > 100
    assert len(pool.snippets) == 18
    assert (pool.shortfall.answered, pool.shortfall.short) == (1, ("wet",))
    assert "is down (HTTP 503)" in pool.shortfall.phrase


def test_a_command_goes_on_without_a_dead_source_and_says_so(waits, dead_url, tmp_path):
    sources = ("--source", "example:en", "--source", f"mediawiki:{dead_url}")
    report = webst_json("train", EXAMPLE.examples, *sources, "--out", tmp_path / "m")
    assert report["fetched"] and report["shortfall"]["answered"] == 0
    assert "The fetch was partial" in report["verdict"]["explanation"]

    grid = ("--recipe", "paper", "--folds", 2, "--draws", 1, "--out", tmp_path / "out", "--jobs", 1)
    finished = webst("compare", EXAMPLE.examples, *sources[2:], *sources[:2], *grid)
    assert finished.returncode == 1 and "cannot be reached" in finished.stderr
    assert len(list((tmp_path / "out" / "trials").iterdir())) == 2


def test_several_sources_share_a_run_and_are_checked(kiwix, dead_url, tmp_path):
    sources = ("--source", kiwix, "--source", "example:en", "--snippets-per-class", 20)
    report = webst_json("train", EXAMPLE.examples, *sources, "--out", tmp_path / "m")
    given = report["sources"].values()
    assert len(given) == 2 and all(each["taken"] for each in given)
    assert sum(each["taken"] for each in given) == report["arms"]["filter"]["snippets"]
    assert webst_json("sources", "check", kiwix, "--query", "zebra")["sources"][0]["hits"] == 1
    failed = webst("sources", "check", kiwix, f"searxng:{dead_url}")
    assert (
        failed.returncode == 1 and "OK: " in failed.stdout and "cannot be reached" in failed.stdout
    )
    assert webst_json("sources", "cache")["replies"]["entries"] == report["requests"]
    assert webst_json("sources", "cache", "--clear")["replies"] == {"entries": 0, "bytes": 0}


def look_up(name, names):
    return LookUp(names, open_sources((name,), "en"), ignore)


def test_a_name_that_a_suspended_engine_leaves_empty_holds_up_no_other(fake_wiki, waits):
    for names in (["Aa", "Bb", "Cc"], ["Aa"]):
        fake_wiki.script = [empty_beside(["brave", "Suspended: CAPTCHA"])]
        asking = look_up(f"searxng:{fake_wiki.base}", names)
        pool = asking.run()
        assert (pool.shortfall, asking.in_doubt) == (None, {"Aa"})
        assert {snippet.query for snippet in pool.snippets} == set(names) - {"Aa"}
    assert fake_wiki.queries.count("aa") == 2


def test_a_look_up_with_every_engine_blocked_fails(fake_wiki, waits):
    fake_wiki.script = [empty_beside(["brave", "CAPTCHA"])] * 8
    with pytest.raises(SourceError, match="blocked"):
        look_up(f"searxng:{fake_wiki.base}", [f"Name {number}" for number in range(8)]).run()


def test_a_name_that_tavily_refuses_holds_up_no_other(fake_wiki, waits):
    fake_wiki.script = [(400, {}, '{"detail": {"error": "Query is invalid."}}')]
    pool = look_up(f"tavily:{fake_wiki.base}", ["Odd", "X", "Xerox"]).run()
    assert fake_wiki.queries == ["odd", "xerox"]
    assert pool.shortfall is None and {snippet.query for snippet in pool.snippets} == {"Xerox"}


def test_twenty_long_titles_fit_in_one_request(fake_wiki, waits):
    names = [f"{'Достопримечательность ' * 8}{number}" for number in range(20)]
    fake_wiki.articles = dict.fromkeys(names, "An article.")
    pool = look_up(f"mediawiki:{fake_wiki.url}", names).run()
    assert (pool.requests, len(pool.snippets)) == (1, 20)


def test_a_chain_of_redirects_is_followed(fake_wiki, waits):
    moves = {"converted": [{"from": "A", "to": "B"}]}
    moves["redirects"] = [{"from": "B", "to": "C"}, {"from": "C", "to": "D"}]
    pages = [{"title": "D", "extract": "An article."}]
    fake_wiki.script = [(200, {}, json.dumps({"query": {"pages": pages, **moves}}))]
    (snippet,) = look_up(f"mediawiki:{fake_wiki.url}", ["A"]).run().snippets
    assert snippet.title == "D"


def test_a_name_keeps_its_symbols_and_no_operator(name, fake_wiki, waits):
    look_up(name, ["AT&T", "C++", '!g "C#" -x:y']).run()
    assert fake_wiki.queries[-3:] == ["at&t", "c++", "g c# x y"]
    sizes = {asked["pageLength"] for asked in fake_wiki.requests if "pageLength" in asked}
    assert sizes <= {"10"}


def test_names_that_differ_in_their_symbols_are_not_confused(tmp_path):
    entries = [{"title": name, "text": f"{name} is a language."} for name in ("C", "C#", "C++")]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, entries)))
    pool = look_up(str(tmp_path / "a.jsonl"), ["C++", "C#", "C"]).run()
    assert {(each.query, each.title) for each in pool.snippets if each.match} == {
        (name, name) for name in ("C", "C#", "C++")
    }


def test_an_authority_in_the_system_s_store_is_trusted(fake_wiki, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    accept = fake_wiki.get_request

    def accept_securely():
        connection, address = accept()
        return context.wrap_socket(connection, server_side=True), address

    monkeypatch.setattr(fake_wiki, "get_request", accept_securely)
    for variable in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(variable, raising=False)
    secure = f"kiwix:{fake_wiki.base.replace('http', 'https')}"
    with pytest.raises(SourceError, match="not trusted"):
        search(secure)
    authority.cert_pem.write_to_path(tmp_path / "store.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "store.pem"))  # OpenSSL's own setting
    assert search(secure).hits
