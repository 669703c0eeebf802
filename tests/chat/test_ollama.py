"""The whole path against a real Ollama, with a model that is too small to be of use."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from benchmarks.servers import free_port, serving
from tests.conftest import REAL_HUB
from tests.support.chat import EXAMPLES, OWN, TEST, WORDS
from tests.support.helpers import webst_json
from webst_core.sources.chat.client import models_at
from webst_core.sources.chat.endpoint import configured

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DOWNLOAD = f"""
import sys, huggingface_hub
files = ["*.json", "merges.txt", "model.safetensors"]
huggingface_hub.snapshot_download("{MODEL}", local_dir=sys.argv[1], allow_patterns=files)
"""


@pytest.fixture
def ollama(request, real_parts, tmp_path, monkeypatch):
    if not shutil.which("ollama"):
        pytest.skip("needs ollama on the PATH")
    folder, port = request.config.cache.mkdir("ollama"), free_port()
    settings = {"HOME": str(folder), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    environment = os.environ | settings | {"OLLAMA_MODELS": str(folder / "models")}
    with serving(["ollama", "serve"], port, tmp_path / "ollama.log", env=environment) as server:
        monkeypatch.setenv("WEBST_CHAT_URL", f"http://127.0.0.1:{port}/v1")
        monkeypatch.setenv("WEBST_CHAT_MODEL", "smol")
        if "smol:latest" not in models_at(configured()):
            online = environment | {"HF_ENDPOINT": REAL_HUB, "HF_HUB_OFFLINE": "0"}
            subprocess.run(
                [sys.executable, "-c", DOWNLOAD, folder / "weights"], env=online, check=True
            )
            # With one thread, it does not stall beside the other tests.
            (folder / "Modelfile").write_text(f"FROM {folder / 'weights'}\nPARAMETER num_thread 1")
            create = ["ollama", "create", "smol", "-q", "q8_0", "-f", folder / "Modelfile"]
            subprocess.run(create, env=environment, check=True, capture_output=True)
        yield
        server.terminate()  # so that it ends its own child
        server.wait()


def test_a_real_model_writes_is_examined_and_gives_second_opinions(ollama, tmp_path):
    own = [(text, "") for text in OWN[:6]]
    for name, rows in {"examples": [*EXAMPLES, *own], "test": TEST[:10]}.items():
        pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / f"{name}.csv", index=False)
    command = ("train", tmp_path / "examples.csv", "--test", tmp_path / "test.csv")
    command += ("--out", tmp_path / "m", "--encoder=none", "--language=en")
    command += ("--source=chat", "--teacher=chat", "--peer=chat")
    command += ("--queries-per-class=1", "--snippets-per-class=3")
    found = webst_json(*command)
    assert found["fetched"] > 0 and found["requests"] == 3 and found["writing"]["tokens"] > 500
    assert found["teacher"]["examined"] == 9 and len(found["arms"]) == 4
    assert found["ways"][-1]["classifying"]["tokens"] > 300
    again = webst_json(*command)
    assert (again["requests"], again["arms"]) == (0, found["arms"])

    asked = ("predict", tmp_path / "m", tmp_path / "test.csv", "--out", tmp_path / "o.csv")
    report = webst_json(*asked, "--ask=chat", "--ask-share=0.5")
    answers = pd.read_csv(tmp_path / "o.csv")
    theirs = answers[answers["answered_by"] == "smol"]
    assert report["asked"]["requests"] >= 1 and len(theirs) == report["asked"]["texts"] <= 5
    assert set(theirs["predicted"]) <= set(WORDS)
