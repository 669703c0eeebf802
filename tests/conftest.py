import json
import os
import socket
import time

import pytest
from huggingface_hub import constants as hub_constants
from hypothesis import HealthCheck, settings

from benchmarks.servers import TeamServer, provider
from tests.support.chat import KEY, FakeChat
from tests.support.helpers import READY_ONNX, SAME_AS_READY_ONNX
from tests.support.in_process import run_waiting_jobs
from tests.support.servers import FakeWiki, run_mediawiki, write_zim
from tests.support.team import OPERATOR
from tests.support.tiny_bert import write_tiny_bert
from webst_core.environment import TYPED_KEY_VARIABLE, environment
from webst_core.errors import DownloadError
from webst_core.events import ignore
from webst_core.jobs import queue
from webst_core.lab import running
from webst_core.projects.listing import Projects
from webst_core.store import job_rows
from webst_core.store.access import SYSTEM
from webst_core.store.job import Job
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
    parser.addoption("--all", action="store_true", help="also run the tests with real parts")
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--walk-steps", type=int, default=40, help="steps of the random walk")
    parser.addoption("--walk-seed", type=int, default=0)


def pytest_collection_modifyitems(config, items):
    if config.getoption("--all"):
        return
    quick, real = [], []
    for item in items:
        is_real = "real_parts" in item.fixturenames or item.get_closest_marker("real")
        (real if is_real else quick).append(item)
    config.hook.pytest_deselected(items=real)
    items[:] = quick


def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("--all"):
        terminalreporter.write_line(
            "Add --all for the browser, real encoders, servers and installs."
        )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.result = "failed"
    return report


@pytest.fixture(scope="session")
def real_parts(request):
    """Whatever downloads something or needs a system package asks for this."""
    assert request.config.getoption("--all"), "mark this test as `real`"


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
    monkeypatch.setenv(TYPED_KEY_VARIABLE, "")  # so that one which a test types is forgotten
    monkeypatch.setenv("WEBST_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("WEBST_WIKIPEDIA_URL", dead_url)
    monkeypatch.setenv("WEBST_TAVILY_URL", dead_url)
    monkeypatch.setenv("HF_ENDPOINT", dead_url)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # so `auto` runs on words, without `encoders`
    monkeypatch.setenv("HF_HOME", str(tmp_path / "huggingface"))
    monkeypatch.setattr(hub_constants, "HF_HUB_CACHE", str(tmp_path / "huggingface" / "hub"))
    monkeypatch.delenv("HF_TOKEN", raising=False)
    for folder in (tmp_path / "home", tmp_path / "home" / "cache"):
        folder.mkdir(0o700)
    (tmp_path / "home" / "cache" / "tables").symlink_to(word_lists)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def jobs_in_process(request, monkeypatch):
    is_end_to_end = "end_to_end" in request.path.parts
    if not (is_end_to_end or request.node.get_closest_marker("processes")):
        monkeypatch.setattr(queue, "tend", run_waiting_jobs)
        monkeypatch.setattr(Job, "is_marked", lambda job, process: process.pid == os.getpid())
        monkeypatch.setattr(running, "local_workers", lambda: 1)


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """The folder of an English tiny BERT. A multilingual one lies beside it."""
    folder = tmp_path_factory.mktemp("encoders")
    write_tiny_bert(folder / MULTILINGUAL.replace("/", "--"), english_only=False)
    return write_tiny_bert(folder / ENGLISH.replace("/", "--"))


@pytest.fixture
def tiny_encoders(generated, home):
    """They stand in for the two default encoders, under their names."""
    (home / "cache" / "encoders").symlink_to(generated.parent)


@pytest.fixture(scope="session")
def downloaded(request, real_parts):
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


@pytest.fixture(scope="session")
def embeddings(tmp_path_factory):
    return tmp_path_factory.mktemp("embeddings")


@pytest.fixture
def encoders(downloaded, embeddings, home):
    """The real ones. A text that one test has encoded is not encoded again by the next."""
    (home / "cache" / "encoders").symlink_to(downloaded[0].parent)
    (home / "cache" / "embeddings").symlink_to(embeddings)


@pytest.fixture(params=["tiny", pytest.param("real", marks=pytest.mark.real)])
def each_encoder(request):
    request.getfixturevalue("tiny_encoders" if request.param == "tiny" else "encoders")


@pytest.fixture(params=["words", "tiny", pytest.param("real", marks=pytest.mark.real)])
def encoder(request):
    """The option's value, for a test that must hold with words alone and with any encoder."""
    if request.param == "words":
        return "none"
    request.getfixturevalue("tiny_encoders" if request.param == "tiny" else "encoders")
    return "auto"


@pytest.fixture(scope="session")
def mediawiki(tmp_path_factory, real_parts):
    with run_mediawiki(tmp_path_factory.mktemp("wiki")) as url:
        yield url


@pytest.fixture
def fake_wiki():
    with FakeWiki() as wiki:
        yield wiki


@pytest.fixture
def chat(monkeypatch, home):
    with FakeChat() as server:
        monkeypatch.setenv("WEBST_CHAT_URL", server.url)
        monkeypatch.setenv("WEBST_CHAT_MODEL", "large")
        monkeypatch.setenv("WEBST_CHAT_KEY", KEY)
        yield server


@pytest.fixture(scope="session")
def kiwix_book(tmp_path_factory, real_parts):
    return write_zim(tmp_path_factory.mktemp("kiwix"))


@pytest.fixture(scope="session")
def issuer(request, real_parts):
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
