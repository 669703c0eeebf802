import json
import os
import socket
import time

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.servers import TeamServer, provider
from tests.helpers import READY_ONNX, SAME_AS_READY_ONNX
from tests.servers import FakeWiki, run_mediawiki, write_zim
from tests.team import OPERATOR
from webst_core.environment import environment
from webst_core.errors import DownloadError
from webst_core.events import ignore
from webst_core.jobs import queue
from webst_core.projects.listing import Projects
from webst_core.store import job_rows
from webst_core.store.access import SYSTEM
from webst_core.text.encoders.catalogue import ENGLISH, ENTAILMENT, MULTILINGUAL
from webst_core.text.encoders.opening import obtain

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already run side by side

REAL_HUB = environment().hub_url

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--walk-steps", type=int, default=25, help="steps of the random walk")
    parser.addoption("--walk-seed", type=int, default=0)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.result = "failed"
    return report


@pytest.fixture(scope="session")
def dead_url():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/api.php"


@pytest.fixture(scope="session")
def word_lists(tmp_path_factory):
    """All the tests share them, since every process would spend half a second unpacking its own."""
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, dead_url, word_lists):
    """No test touches the user's projects, or the real Wikipedia."""
    for name in [name for name in os.environ if name.startswith(("WEBST_", "TAVILY_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("WEBST_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("WEBST_WIKIPEDIA_URL", dead_url)
    monkeypatch.setenv("WEBST_TAVILY_URL", dead_url)
    monkeypatch.setenv("HF_ENDPOINT", dead_url)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # so `auto` runs on words, without `encoders`
    monkeypatch.setenv("HF_HOME", str(tmp_path / "huggingface"))
    monkeypatch.delenv("HF_TOKEN", raising=False)
    for folder in (tmp_path / "home", tmp_path / "home" / "cache"):
        folder.mkdir(0o700)
    (tmp_path / "home" / "cache" / "tables").symlink_to(word_lists)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def downloaded(request):
    """The real encoders, kept in pytest's cache from one run of the tests to the next."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WEBST_HOME", str(request.config.cache.mkdir("webst")))
        patch.setenv("HF_ENDPOINT", REAL_HUB)
        patch.delenv("HF_HUB_OFFLINE", raising=False)
        try:
            return [
                obtain(name, ignore)
                for name in (ENGLISH, MULTILINGUAL, READY_ONNX, SAME_AS_READY_ONNX, ENTAILMENT)
            ]
        except DownloadError as error:
            pytest.skip(str(error))


@pytest.fixture
def encoders(downloaded, home):
    (home / "cache" / "encoders").symlink_to(downloaded[0].parent)


@pytest.fixture(scope="session")
def mediawiki(tmp_path_factory):
    with run_mediawiki(tmp_path_factory.mktemp("wiki")) as url:
        yield url


@pytest.fixture
def fake_wiki():
    with FakeWiki() as wiki:
        yield wiki


@pytest.fixture(scope="session")
def kiwix_book(tmp_path_factory):
    return write_zim(tmp_path_factory.mktemp("kiwix"))


@pytest.fixture(scope="session")
def issuer(request):
    with provider(request.config.cache.mkdir("oidc")) as url:
        yield url


@pytest.fixture
def team_server(issuer, home, monkeypatch):
    server = TeamServer(issuer, home)
    for name, value in server.variables.items():
        monkeypatch.setenv(name, value)
    server.start()
    yield server
    server.kill()
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def waits(monkeypatch):
    """A clock that only sleeping moves."""
    waits, start = [], time.time()
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setattr(time, "time", lambda: start + sum(waits))
    return waits


@pytest.fixture
def team(monkeypatch, home, fake_wiki):
    monkeypatch.setenv("WEBST_OIDC_ISSUER", "http://127.0.0.1")
    monkeypatch.setenv("WEBST_ALLOW", "@Team.test, guest@other.test")
    monkeypatch.setenv("WEBST_OPERATORS", OPERATOR)
    monkeypatch.setenv("WEBST_SOURCES", json.dumps({"wiki": f"mediawiki:{fake_wiki.url}"}))
    yield
    for job in job_rows.active(Projects(SYSTEM).root):
        queue.stop(Projects(SYSTEM).root, job, "cancelled")
