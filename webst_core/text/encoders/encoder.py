"""From texts to unit vectors."""

import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webst_core.caching import Cache
from webst_core.errors import InputError
from webst_core.events import Emit, ignore
from webst_core.records import fingerprint
from webst_core.text.encoders.catalogue import WEIGHTS, obtain

Embeddings = NDArray[np.float32]

_MAX_TOKENS, _MAX_CHARACTERS = 128, 3000
_CACHE_VERSION = 1  # raise it when the same files would give other vectors
_CHUNK = 100
_PROBE = "A few labelled texts become a classifier."
_UNRELATED_PROBE = "Grandmother baked plum tarts by the sea."
_ENGLISH_VOCABULARIES = {28996, 30522, 30527, 50265}  # BERT's two, MPNet's and RoBERTa's


def open_encoder(name: str, emit: Emit = ignore) -> "Encoder":
    return _open(name, obtain(name, emit))


@lru_cache(maxsize=2)
def _open(name: str, folder: Path) -> "Encoder":
    return Encoder(name, folder)


class Encoder:
    def __init__(self, name: str, folder: Path) -> None:
        self.name, self._folder = name, folder
        try:
            self._config = json.loads((folder / "config.json").read_bytes())
            self.size = int(self._config["hidden_size"])
            self.english_only = self._config["vocab_size"] in _ENGLISH_VOCABULARIES
            # The last one found, so that a ready ONNX graph comes before building one.
            self._weights = [folder / file for file in WEIGHTS if (folder / file).is_file()][-1]
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise self._unusable() from error
        stat = self._weights.stat()
        self._identity = fingerprint(_CACHE_VERSION, name, stat.st_size, stat.st_mtime_ns)

    def _unusable(self) -> InputError:
        return InputError(
            f"{self._folder} holds no usable encoder. It needs config.json, tokenizer.json, and "
            "either a BERT's model.safetensors or a model.onnx."
        )

    def encode(self, texts: Sequence[str]) -> Embeddings:
        """Each text runs alone: nothing is padded, and no neighbour changes its vector."""
        tokenizer, network = self._loaded

        def one(text: str) -> Embeddings:
            ids = tokenizer.encode(" ".join(text[:_MAX_CHARACTERS].split())).ids
            vector = network(np.array([ids], dtype=np.int64))[0].mean(axis=0)
            return np.asarray(vector / np.linalg.norm(vector))

        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as threads:
            return np.array(list(threads.map(one, texts)), np.float32).reshape(-1, self.size)

    def encode_cached(self, texts: Sequence[str], report: Callable[[int, int], None]) -> Embeddings:
        keys = {text: fingerprint(self._identity, text) for text in texts}
        with closing(Cache("embeddings")) as cache:
            known = cache.get(keys.values())
            missing = [text for text, key in keys.items() if key not in known]
            for start in range(0, len(missing), _CHUNK):
                report(start, len(missing))
                chunk = missing[start : start + _CHUNK]
                vectors = zip(chunk, self.encode(chunk), strict=True)
                fresh = {keys[text]: vector.tobytes() for text, vector in vectors}
                cache.put(fresh)
                known |= fresh
        joined = b"".join(known[keys[text]] for text in texts)
        return np.frombuffer(joined, np.float32).reshape(-1, self.size)

    @cached_property
    def _probes(self) -> Embeddings:
        """Through the cache, so that a run whose texts are all there never loads the network."""
        return self.encode_cached([_PROBE, _UNRELATED_PROBE], lambda *_: None)

    @property
    def signature(self) -> Embeddings:
        """Tells this encoder from another, whatever its name or file format."""
        return np.asarray(self._probes[0])

    @property
    def crowded(self) -> bool:
        """Whether even unrelated texts get close vectors, as in the E5 family."""
        return bool(self._probes[0] @ self._probes[1] > 0.6)

    @cached_property
    def _loaded(self) -> tuple[Any, Callable[[NDArray[np.int64]], Embeddings]]:
        from tokenizers import Tokenizer, Truncation

        try:
            tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_TOKENS)
            load = self._load_onnx if self._weights.suffix == ".onnx" else self._load_bert
            return tokenizer.compile(), load()
        except Exception as error:  # the three loaders share no narrower class
            raise self._unusable() from error

    def _load_onnx(self) -> Callable[[NDArray[np.int64]], Embeddings]:
        session = _session(str(self._weights))
        wanted = [each.name for each in session.get_inputs()]

        def network(ids: NDArray[np.int64]) -> Embeddings:
            given = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": 0 * ids,
            }
            return np.asarray(session.run(None, {name: given[name] for name in wanted})[0])

        return network

    def _load_bert(self) -> Callable[[NDArray[np.int64]], Embeddings]:
        from safetensors.numpy import load_file

        from webst_core.text.encoders import bert

        if (self._config["model_type"], self._config["hidden_act"]) != ("bert", "gelu"):
            raise ValueError("not a BERT")
        weights = {k: np.asarray(v, np.float32) for k, v in load_file(self._weights).items()}
        session = _session(bert.build_graph(weights, self._config))
        tables = {k: v for k, v in weights.items() if k.startswith("embeddings.")}
        return lambda ids: session.run(None, {bert.INPUT: bert.embed_tokens(tables, ids)})[0]


def _session(model: str | bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or importing it starts reporting to its maker
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the texts run in parallel instead
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
