"""Servers on loopback: a real MediaWiki and Kiwix, and a fake for the other services and faults."""

import html
import json
import os
import shutil
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
from PIL import Image

from benchmarks.servers import free_port, serving
from tests.support.helpers import EXAMPLE

MEDIAWIKI = Path("/usr/share/mediawiki")
NARWHAL = "The narwhal is a whale of the Arctic." + " It dives deep under the pack ice." * 9
LEDGER_PAGES = 520  # more than one reply holds


@contextmanager
def run_mediawiki(folder):
    if not (shutil.which("php") and MEDIAWIKI.exists()):
        pytest.skip("needs the system packages mediawiki, php-cli and php-sqlite3")
    port, config = free_port(), folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(config)}

    def maintain(script, *arguments):
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        subprocess.run(command, env=environment, check=True, capture_output=True)

    maintain(
        "install.php",
        *("--dbtype", "sqlite", "--dbpath", folder / "db", "--confpath", folder),
        *("--server", f"http://127.0.0.1:{port}", "--scriptpath", ""),
        *("--pass", "only-for-these-tests", "Tests", "Admin"),
    )
    with config.open("a") as file:
        file.write("$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;\n")
        file.write("wfLoadExtension('TextExtracts');\n")
        file.write("$wgJobRunRate = 0;\n$wgCacheDirectory = __DIR__ . '/cache';\n")

    passages = map(json.loads, EXAMPLE.collection.read_text(encoding="utf-8").splitlines())
    pages = {f"Passage {number}": each["text"] for number, each in enumerate(passages)}
    pages |= {f"Ledger {number}": f"ledger entry {number}" for number in range(LEDGER_PAGES)}
    pages["Q&A café"] = 'Zebras & <b>okapis</b> say "hello" at the café.'
    pages["Narwhal"] = NARWHAL + "\n\n== Trade ==\nVikings sold its tusk."
    pages["Sea unicorn"] = "#REDIRECT [[Narwhal]]"
    pages["Tusk trade"] = "#REDIRECT [[Narwhal#Trade]]"
    for title, text in pages.items():
        (folder / f"{title}.txt").write_text(text, encoding="utf-8")
    maintain("importTextFiles.php", *folder.glob("*.txt"))

    command = ["php", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI]
    with serving(command, port, folder / "php.log", env=environment):
        yield f"http://127.0.0.1:{port}/api.php"


def write_zim(folder):
    if not (shutil.which("zimwriterfs") and shutil.which("kiwix-serve")):
        pytest.skip("needs the system packages kiwix-tools and zim-tools")
    pages = folder / "pages"
    pages.mkdir()
    Image.new("RGB", (48, 48)).save(pages / "icon.png")
    # Other texts than the wiki's, so that each source has something of its own to give.
    texts = pd.read_json(EXAMPLE.collection, lines=True)["text"]
    texts = [" ".join(reversed(text.split())) for text in texts]
    texts += [f"ledger entry {number}" for number in range(300)] + ["Zebras & okapis at the café"]
    for number, text in enumerate(texts):
        page = f"<meta charset=utf-8><title>Page {number}</title><body>{html.escape(text)}</body>"
        (pages / f"{number}.html").write_text(page, encoding="utf-8")
    details = [part for flag in "tdcpn" for part in (f"-{flag}", "tests")]
    command = ["zimwriterfs", "-w", "0.html", "-I", "icon.png", "-l", "eng", "-J", "1", *details]
    subprocess.run([*command, pages, folder / "book.zim"], check=True, capture_output=True)
    return folder / "book.zim"


def run_kiwix(book, port):
    command = ["kiwix-serve", "-i", "127.0.0.1", "-p", str(port), "-t", "1", book]
    return serving(command, port, book.with_suffix(".log"))


class FakeWiki(ThreadingHTTPServer):
    """Answers as MediaWiki, SearXNG, Tavily or Kiwix is documented to, by how it is asked.

    It first plays `script`: for each request a (status, headers, body), a function that is given
    the handler, or None. From request number `stall_at` on, it waits for `released`. While
    `down`, it answers every request with 503.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.base = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.base}/api.php"
        self.script, self.queries, self.requests, self.headers, self.times = [], [], [], [], []
        self.stall_at, self.released = None, threading.Event()
        self.down, self.articles = False, {}
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, request, address):
        """Killed clients are part of the tests."""

    def __exit__(self, *details):
        self.released.set()
        self.shutdown()
        super().__exit__(*details)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if len(self.path) > 8190:
            return self.reply(414, {}, "")
        return self._answer(dict(parse_qsl(urlsplit(self.path).query)))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        is_json = self.headers["Content-Type"] == "application/json"
        self._answer(json.loads(body) if is_json else dict(parse_qsl(body)))

    def _answer(self, asked):
        fake = self.server
        fields = ("srsearch", "q", "query", "pattern", "titles")
        query = next((asked[field] for field in fields if field in asked), None)
        fake.queries.append(query)
        fake.requests.append(asked)
        fake.times.append(time.monotonic())
        fake.headers.append(self.headers)
        if fake.stall_at and len(fake.queries) >= fake.stall_at:
            fake.released.wait()
        if fake.down:
            return self.reply(503, {}, "")
        reply = (fake.script and fake.script.pop(0)) or (200, {}, self._results(asked, query))
        if callable(reply):
            return reply(self)
        return self.reply(*reply)

    def _results(self, asked, query):
        # SearXNG repeats its last page.
        first = 3 * min(1, int(asked.get("pageno", 1)) - 1)
        texts = [f"{query} report {number}" for number in range(first, first + 3)]
        if "titles" in asked:
            known = [title for title in query.split("|") if title in self.server.articles]
            pages = [{"title": title, "extract": self.server.articles[title]} for title in known]
            return json.dumps({"query": {"pages": pages}})
        if "srsearch" in asked:
            return json.dumps(
                {"query": {"search": [{"title": "Page", "snippet": t} for t in texts]}}
            )
        if "pattern" in asked:
            items = "".join(
                f"<item><description>{html.escape(t)}</description></item>" for t in texts
            )
            return f"<rss><channel>{items}</channel></rss>"
        results = [{"title": "Page", "url": f"{self.server.base}/{t}", "content": t} for t in texts]
        return json.dumps({"results": results, "unresponsive_engines": []})

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *arguments):
        pass
