"""`webst api`, as a process on loopback."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pandas as pd
import pytest
import requests

from benchmarks.servers import free_port, serving
from tests.support.helpers import EXAMPLE, webst, webst_json

TEXTS = [*pd.read_csv(EXAMPLE.test)["text"], "12345", "=SECRET() 🌊"]
TOKEN = "a-long-and-random-word"


@pytest.fixture
def model(tmp_path, tiny_encoders):
    webst_json("train", EXAMPLE.examples, "--out", tmp_path / "model.webst")
    return tmp_path / "model.webst"


@contextmanager
def served(model, *options, token=""):
    port, environment = free_port(), os.environ | {"WEBST_API_TOKEN": token}
    command = [sys.executable, "-m", "webst_core", "api", model, "--port", str(port), *options]
    with serving(command, port, model.with_name("log"), env=environment) as process:
        yield f"http://127.0.0.1:{port}", process


def test_many_clients_get_the_answers_of_predict_and_no_text_is_logged(model, tmp_path):
    pd.DataFrame({"text": TEXTS}).to_csv(tmp_path / "texts.csv", index=False)
    out = tmp_path / "out.jsonl"
    webst_json("predict", model, tmp_path / "texts.csv", "--out", out, "--threshold", 0.5)
    expected = pd.read_json(out, lines=True)
    with served(model, "--threshold", "0.5") as (url, process), ThreadPoolExecutor(8) as clients:

        def ask(text):
            return requests.post(f"{url}/classify", json={"texts": [text]}).json()["rows"][0]

        found = pd.DataFrame(clients.map(ask, TEXTS))
        assert requests.post(f"{url}/classify", json={"texts": []}).json() == {"rows": []}
        assert requests.get(f"{url}/card").json() == webst_json("card", model) | {"threshold": 0.5}
        assert "/classify" in requests.get(f"{url}/openapi.json").json()["paths"]
        process.send_signal(signal.SIGTERM)
        assert process.wait(20) == 0
    assert list(found["predicted"]) == list(expected["predicted"])
    assert list(found["reason"]) == list(expected["reason"].fillna(""))
    assert list(found["confidence"]) == pytest.approx(list(expected["confidence"]), abs=2e-3)
    log = model.with_name("log").read_text()
    assert "SECRET" not in log and "Traceback" not in log


def test_a_bad_request_is_told_why_without_its_texts(model):
    with served(model) as (url, _):
        for body, status, words in (
            ({"json": {"texts": ["secret"] * 1001}}, 413, "1,000 texts"),
            ({"data": iter([b"secret " * 10**5] * 16)}, 413, "10 MB"),
            ({"json": {"texts": ["secret", 3]}}, 422, "texts.1"),
            ({"json": {"text": "secret"}}, 422, "Send JSON like"),
            ({"data": "secret"}, 422, "Content-Type"),
        ):
            reply = requests.post(f"{url}/classify", **body)
            assert reply.status_code == status and words in reply.text
            assert "secret" not in reply.text
        assert requests.post(f"{url}/classify", json={"texts": ["rain \ud83c", ""]}).ok
        assert requests.get(f"{url}/card", headers={"Host": "other.test"}).status_code == 400


def test_other_machines_need_a_token(model):
    refused = webst("api", model, "--host", "0.0.0.0")
    assert refused.returncode == 2 and "WEBST_API_TOKEN" in refused.stderr
    with served(model, token=TOKEN) as (url, _):
        assert requests.get(f"{url}/health").json() == {"status": "ok"}
        for given, status in (("", 401), ("Bearer wrong", 401), (f"Bearer {TOKEN}", 200)):
            headers = {"Authorization": given}
            reply = requests.post(f"{url}/classify", json={"texts": ["rain"]}, headers=headers)
            assert reply.status_code == requests.get(f"{url}/card", headers=headers).status_code
            assert reply.status_code == status
