"""Servers on loopback: a real MediaWiki, and a fake one for the faults that it cannot show."""

import json
import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.helpers import EXAMPLE, wait_until

MEDIAWIKI = Path("/usr/share/mediawiki")
LEDGER_PAGES = 520  # more than one reply holds


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, log, **options):
    def is_up():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with log.open("ab") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        wait_until(is_up)
        yield process
    finally:
        process.kill()
        process.wait()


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
        file.write("$wgJobRunRate = 0;\n$wgCacheDirectory = __DIR__ . '/cache';\n")

    passages = map(json.loads, EXAMPLE.collection.read_text(encoding="utf-8").splitlines())
    pages = {f"Passage {number}": each["text"] for number, each in enumerate(passages)}
    pages |= {f"Ledger {number}": f"ledger entry {number}" for number in range(LEDGER_PAGES)}
    pages["Q&A café"] = 'Zebras & <b>okapis</b> say "hello" at the café.'
    for title, text in pages.items():
        (folder / f"{title}.txt").write_text(text, encoding="utf-8")
    maintain("importTextFiles.php", *folder.glob("*.txt"))

    command = ["php", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI]
    with serving(command, port, folder / "php.log", env=environment):
        yield f"http://127.0.0.1:{port}/api.php"


class FakeWiki(ThreadingHTTPServer):
    """Plays `script`, a (status, headers, body) or None for each request, then answers well.

    From request number `stall_at` on, it waits for `released`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api.php"
        self.script, self.queries, self.agents, self.times = [], [], [], []
        self.stall_at, self.released = None, threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, request, address):
        """Killed clients are part of the tests."""

    def __exit__(self, *details):
        self.released.set()
        self.shutdown()
        super().__exit__(*details)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        wiki = self.server
        query = dict(parse_qsl(urlsplit(self.path).query))["srsearch"]
        wiki.queries.append(query)
        wiki.times.append(time.monotonic())
        wiki.agents.append(self.headers["User-Agent"])
        if wiki.stall_at and len(wiki.queries) >= wiki.stall_at:
            wiki.released.wait()
        hits = [{"title": "Page", "snippet": f"{query} report {number}"} for number in range(3)]
        well = (200, {}, json.dumps({"query": {"search": hits}}))
        status, headers, body = (wiki.script and wiki.script.pop(0)) or well
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass
