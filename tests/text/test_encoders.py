import json
import os
import shutil

import numpy as np
import pytest

from tests.support.helpers import READY_ONNX, SAME_AS_READY_ONNX, webst_process
from tests.support.hub import FakeHub
from webst_core import InputError, WebSelfTrainingClassifier, load_model
from webst_core.corpus.example import Example
from webst_core.errors import DownloadError
from webst_core.events import ignore
from webst_core.model.file import model_bytes
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.catalogue import ENGLISH, MULTILINGUAL, REVISIONS, folder_of
from webst_core.text.encoders.opening import obtain, open_encoder
from webst_core.text.encoders.transformer import POOLING_FILE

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


def test_embeddings_are_cached(tiny_encoders):
    def encoded(texts):
        events = []
        vectors = RunBatch(texts, "texts", events.append).embeddings(open_encoder(ENGLISH))
        assert np.array_equal(vectors, open_encoder(ENGLISH).encode(texts))
        return sum(event.total for event in events)

    assert [encoded(TEXTS[:2]), encoded(TEXTS), encoded(TEXTS)] == [2, 1, 0]


def test_another_language_never_meets_an_english_encoder(encoders):
    assert fit().encoder == ENGLISH
    assert fit(SPANISH).encoder == MULTILINGUAL
    assert fit([*TEXTS[:1], SPANISH[0]], language="en").encoder == MULTILINGUAL
    for name in ("english", READY_ONNX, folder_of(ENGLISH)):
        with pytest.raises(InputError, match="reads only English"):
            fit(SPANISH, encoder=name)


@pytest.mark.parametrize("offline", ["0", "1"])
def test_offline_the_run_goes_on_with_words_and_says_so(tmp_path, monkeypatch, offline):
    monkeypatch.setenv("HF_HUB_OFFLINE", offline)
    arguments = ("train", Example.named("en").examples, "--source", "none", "--out", tmp_path / "m")
    report = json.loads(webst_process(*arguments, "--json").stdout)
    assert report["encoder"] is None and "words alone" in report["notes"][-1]
    insisted = webst_process(*arguments, "--encoder", "english")
    assert insisted.returncode == 1 and "could not be downloaded" in insisted.stderr


@pytest.fixture
def hub(monkeypatch):
    with FakeHub() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.delenv("HF_HUB_OFFLINE")
        yield hub


@pytest.fixture
def files(generated):
    return {file.name: file.read_bytes() for file in generated.iterdir()}


def test_one_command_downloads_ahead_of_an_offline_run(hub, files, monkeypatch):
    hub.models["team/private"], hub.token = files | {"pytorch_model.bin": b"unwanted"}, "secret"
    refused = webst_process("download", "team/private")
    assert refused.returncode == 1 and "HF_TOKEN" in refused.stderr
    assert not folder_of("team/private").exists()
    monkeypatch.setenv("HF_TOKEN", "secret")
    assert "Downloading the encoder" in webst_process("download", "team/private").stderr
    assert set(hub.downloaded) == set(files)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert list(fit(encoder="team/private").predict(TEXTS[:1])) == ["0"]


def test_a_default_is_asked_for_at_its_pinned_revision_and_only_once_if_that_fails(hub):
    hub.status = 503
    assert webst_process("download").returncode == 1
    assert hub.paths == [f"/api/models/{ENGLISH}/revision/{REVISIONS[ENGLISH]}"]


@pytest.mark.parametrize(
    "change, said, downloads_weights",
    [
        ({"config.json": b'{"model_type": "mpnet"}'}, "cannot run", False),
        ({"modules.json": b'[{"type": "models.Dense"}]'}, "Dense layer", False),
        ({POOLING_FILE: b'{"pooling_mode_weightedmean_tokens": true}'}, "weightedmean", False),
        ({"model.safetensors": b"cut off"}, "no usable encoder", True),
    ],
)
def test_download_says_ready_only_for_an_encoder_that_trains(
    hub, files, change, said, downloads_weights
):
    hub.models["team/odd"] = files | change
    finished = webst_process("download", "team/odd")
    assert finished.returncode == 2 and said in finished.stderr and "ready" not in finished.stdout
    assert ("model.safetensors" in hub.downloaded) == downloads_weights
    assert not folder_of("team/odd").exists()


@pytest.mark.parametrize(
    "config, pool",
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda t: t[0]),
        ({"pooling_mode": "max"}, lambda tokens: tokens.max(axis=0)),
        ({"pooling_mode_lasttoken": True}, lambda tokens: tokens[-1]),
    ],
)
def test_an_encoder_is_pooled_its_own_way(downloaded, tmp_path, config, pool):
    folder = shutil.copytree(downloaded[2], tmp_path / "encoder", copy_function=os.symlink)
    (folder / POOLING_FILE).parent.mkdir()
    (folder / POOLING_FILE).write_text(json.dumps(config))
    ids = np.array([[101, 4937, 102]])  # "cat", between the two marks
    given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    encoded = open_encoder(str(folder)).encode(["cat"])[0]
    from onnxruntime import InferenceSession  # only now that its telemetry is off

    expected = pool(InferenceSession(folder / "onnx/model.onnx").run(None, given)[0][0])
    assert encoded == pytest.approx(expected / np.linalg.norm(expected), abs=1e-5)


def test_a_saved_model_keeps_the_pooling_that_it_was_trained_with(downloaded, tmp_path):
    folder = shutil.copytree(downloaded[2], tmp_path / "encoder", copy_function=os.symlink)
    (tmp_path / "model").write_bytes(model_bytes(model := fit(encoder=folder)))
    expected = model.predict_proba(TEXTS)
    (folder / POOLING_FILE).parent.mkdir()
    (folder / POOLING_FILE).write_text('{"pooling_mode": "cls"}')
    assert np.array_equal(load_model(tmp_path / "model").predict_proba(TEXTS), expected)
    assert not np.array_equal(fit(encoder=folder).predict_proba(TEXTS), expected)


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


def test_a_blocked_xet_host_is_never_needed(hub, files, dead_url, monkeypatch):
    monkeypatch.delenv("HF_HUB_DISABLE_XET", raising=False)
    hub.models["team/small"], hub.xet_host = files, dead_url
    finished = webst_process("download", "team/small")
    assert finished.returncode == 0, finished.stderr


def test_a_blocked_host_of_large_files_is_a_failed_download(hub, files, dead_url, waits):
    hub.models["team/small"] = files
    hub.large_files_host = dead_url.replace("127.0.0.1", "localhost")
    with pytest.raises(DownloadError, match="cannot be reached"):
        obtain("team/small", ignore)


def test_offline_an_encoder_comes_from_the_standard_cache(files, tmp_path):
    snapshots = tmp_path / "huggingface/hub" / f"models--{ENGLISH.replace('/', '--')}" / "snapshots"
    (snapshot := snapshots / REVISIONS[ENGLISH]).mkdir(parents=True)
    (snapshot / "config.json").write_bytes(files["config.json"])
    assert "HF_HUB_OFFLINE" in webst_process("download").stderr
    for name, content in files.items():
        (snapshot / name).write_bytes(content)
    assert webst_process("download").returncode == 0
    assert (folder_of(ENGLISH) / "model.safetensors").read_bytes() == files["model.safetensors"]
