"""SearXNG, Tavily and Kiwix, and the faults that every service must survive."""

import gzip
import json
import subprocess
import sys
import threading
from itertools import pairwise

import pytest
import requests

from benchmarks.servers import free_port
from tests.helpers import EXAMPLE, webst, webst_json
from tests.servers import run_kiwix
from tests.test_fetching import ask
from webst_core.errors import InputError, SourceError
from webst_core.events import ignore
from webst_core.sources import service
from webst_core.sources.fetching import Fetch
from webst_core.sources.registry import open_source, open_sources

KEY = "tvly-not-a-real-key-1234"


@pytest.fixture(autouse=True)
def key(monkeypatch, home):
    monkeypatch.setenv("TAVILY_API_KEY", KEY)


@pytest.fixture(params=["mediawiki", "searxng", "tavily", "kiwix"])
def name(request, fake_wiki):
    return f"{request.param}:{fake_wiki.base}"


def search(name, *words):
    return open_source(name, "en").search(words or ("rain",), 0, ignore)


def fetch(name, **shares):
    return Fetch({"wet": ask(**shares)}, open_sources(name, "en"), ignore).run()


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
        "[open_source(sys.argv[1], 'en').search(('rain',), 0, print) for _ in range(3)]"
    )
    command = [sys.executable, "-c", code, f"tavily:{fake_wiki.base}"]
    assert [each.wait() for each in [subprocess.Popen(command) for _ in range(2)]] == [0, 0]
    assert len(fake_wiki.times) == 6 and min(b - a for a, b in pairwise(fake_wiki.times)) > 0.45


def test_searxng_pages_until_nothing_is_new_and_no_link_is_followed(fake_wiki, waits):
    assert len(fetch(f"searxng:{fake_wiki.base}/search", rain=100).snippets) == 6
    assert [(each["pageno"], each["format"], each["language"]) for each in fake_wiki.requests] == [
        (page, "json", "en") for page in "123"
    ]


def test_searxng_with_blocked_engines_is_not_empty(fake_wiki, waits):
    def reply(*engines):
        return 200, {}, json.dumps({"results": [], "unresponsive_engines": engines})

    fake_wiki.script = [reply(["brave", "CAPTCHA"])] * 3 + [reply()]
    with pytest.raises(SourceError, match="blocked"):
        fetch(f"searxng:{fake_wiki.base}", rain=5)
    assert fetch(f"searxng:{fake_wiki.base}", rain=5).snippets == ()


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
    source = open_source(f"kiwix:http://127.0.0.1:{port}", "en")
    with run_kiwix(kiwix_book, port):
        first = source.search(("zebra",), 0, ignore)
    events, replies = [], []

    def count(event):
        events.append(event)
        if len(events) == 3:  # one more try than a new source would get
            waiting.set()

    asker = threading.Thread(target=lambda: replies.append(source.search(("zebra",), 0, count)))
    asker.start()
    assert waiting.wait(60)
    with run_kiwix(kiwix_book, port):
        asker.join()
    assert replies == [first]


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
