import functools
import json
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from tests.helpers import READY_ONNX, SAME_AS_READY_ONNX, webst, webst_json
from webst_core import InputError, WebSelfTrainingClassifier, load_model
from webst_core.corpus.example import Example
from webst_core.learning.model_file import model_bytes
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.catalogue import ENGLISH, MULTILINGUAL, folder_of
from webst_core.text.encoders.encoder import open_encoder

TEXTS = ["A kitten sleeps on the sofa.", "The cat is napping.", "Interest rates rose again."]
SPANISH = ["El río inundó el pueblo tras la lluvia.", "El sismo derrumbó varios edificios."]


def fit(texts=TEXTS[1:], **parameters):
    return WebSelfTrainingClassifier(source="none", **parameters).fit(texts, ["0", "1"]).model_


@pytest.mark.parametrize("name", [ENGLISH, MULTILINGUAL, READY_ONNX])
def test_a_vector_carries_meaning_and_ignores_its_neighbours(encoders, name):
    encoder = open_encoder(name)
    kitten, cat, rates, *_ = encoder.encode([*TEXTS, "", "long " * 5000])
    assert kitten @ cat > kitten @ rates + 0.05
    assert np.array_equal(encoder.encode([TEXTS[1]])[0], cat)


def test_the_built_graph_matches_a_published_export(encoders):
    built, published = (
        open_encoder(name).encode(TEXTS) for name in (SAME_AS_READY_ONNX, READY_ONNX)
    )
    assert (built * published).sum(axis=1).min() > 0.98


def test_embeddings_are_cached(encoders):
    def encoded(texts):
        events = []
        vectors = RunBatch(texts, "texts", events.append).embeddings(open_encoder(ENGLISH))
        assert np.array_equal(vectors, open_encoder(ENGLISH).encode(texts))
        return sum(event.total for event in events)

    assert [encoded(TEXTS[:2]), encoded(TEXTS), encoded(TEXTS)] == [2, 1, 0]


def test_another_language_never_meets_an_english_encoder(encoders):
    assert fit().description.encoder == ENGLISH
    assert fit(SPANISH).description.encoder == MULTILINGUAL
    assert fit([*TEXTS[:1], SPANISH[0]], language="en").description.encoder == MULTILINGUAL
    for name in ("english", READY_ONNX, folder_of(ENGLISH)):
        with pytest.raises(InputError, match="reads only English"):
            fit(SPANISH, encoder=name)


def test_offline_the_run_goes_on_with_words_and_says_so(tmp_path):
    arguments = ("train", Example.named("en").examples, "--source", "none", "--out", tmp_path / "m")
    report = webst_json(*arguments)
    assert report["encoder"] is None and "words alone" in report["notes"][-1]
    insisted = webst(*arguments, "--encoder", "english")
    assert insisted.returncode == 1 and "could not be downloaded" in insisted.stderr


@pytest.fixture
def hub(tmp_path, monkeypatch, downloaded):
    """A model hub on loopback that offers one real encoder as `team/mirror`."""
    (tmp_path / "hub/team/mirror/resolve").mkdir(parents=True)
    (tmp_path / "hub/team/mirror/resolve/main").symlink_to(downloaded[2])
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


def test_one_command_downloads_ahead_of_an_offline_run(hub, monkeypatch):
    missing = webst("download", "team/missing")
    assert missing.returncode == 1 and not folder_of("team/missing").exists()
    assert "Downloading the encoder" in webst("download", "team/mirror").stderr
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert list(fit(encoder="team/mirror").predict(TEXTS[:1])) == ["0"]


def test_a_model_follows_its_encoder_and_accepts_no_other(encoders, tmp_path):
    (tmp_path / "model").write_bytes(model_bytes(model := fit()))
    moved = shutil.copytree(folder_of(ENGLISH), tmp_path / "elsewhere")
    assert np.array_equal(
        load_model(tmp_path / "model", moved).predict_proba(TEXTS), model.predict_proba(TEXTS)
    )
    assert np.array_equal(fit(encoder=moved).predict_proba(TEXTS), model.predict_proba(TEXTS))
    with pytest.raises(InputError, match="not the encoder"):
        load_model(tmp_path / "model", READY_ONNX).predict(TEXTS)


def test_a_broken_encoder_is_refused(tmp_path):
    with pytest.raises(InputError, match="is no encoder"):
        fit(encoder="no such thing")
    with pytest.raises(InputError, match="no usable encoder"):
        fit(encoder=tmp_path)
    (tmp_path / "config.json").write_text(json.dumps({"hidden_size": 8, "vocab_size": 9}))
    (tmp_path / "model.onnx").write_text("cut off")
    with pytest.raises(InputError, match="no usable encoder"):
        fit(encoder=tmp_path)
