"""An encoder in a folder, laid out as on Hugging Face, and run on onnxruntime."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from webst_core.errors import InputError
from webst_core.records import fingerprint
from webst_core.text.arrays import unit_vectors
from webst_core.text.encoders.encoder import TWO_LAYERS, Embeddings, Encoder, Pooling
from webst_core.text.encoders.runtime import (
    TOKENS,
    in_threads,
    open_session,
    open_tokenizer,
    token_ids,
)
from webst_core.text.parts import SPAN
from webst_core.text.unpacked import kept_arrays

SAFETENSORS, ONNX_FILES = "model.safetensors", ("model.onnx", "onnx/model.onnx")
MODULES_FILE, POOLING_FILE = "modules.json", "1_Pooling/config.json"

_MIDDLE_WEIGHT = 0.45  # beside the last layer
_AROUND_A_SPAN = 250  # characters on each side
_CACHE_VERSION = 1  # raise it when the same files would give other vectors, or another graph
_ENGLISH_VOCABULARIES = {28996, 30522, 30527, 30528, 50265}  # of BERTs, MPNet and RoBERTa
_KNOWN_MODULES = {"Transformer", "Pooling", "Normalize"}
_POOLING_MODES: dict[str, Pooling] = {
    "mean": "mean",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",  # the same direction, and only that is kept
    "cls": "cls",
    "cls_token": "cls",
    "max": "max",
    "max_tokens": "max",
    "lasttoken": "last",
}

# From a text's tokens to a vector for each, in the last layer and in any others that it shows.
Network = Callable[[NDArray[np.int64]], Embeddings]


def is_plain_bert(config: Mapping[str, Any]) -> bool:
    """Only these can be run from their safetensors."""
    return (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")


class TransformerEncoder(Encoder):
    def __init__(self, name: str, folder: Path, pooling: Pooling) -> None:
        self.name, self._folder, self.pooling = name, folder, pooling
        try:
            self._config = json.loads((folder / "config.json").read_bytes())
            self.layer_size = int(self._config["hidden_size"])
            self.size = self.layer_size * (2 if pooling == TWO_LAYERS else 1)
            self.english_only = self._config["vocab_size"] in _ENGLISH_VOCABULARIES
            present = [file for file in (*ONNX_FILES, SAFETENSORS) if (folder / file).is_file()]
            self._weights = folder / present[0]
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise self._unusable() from error
        if pooling == TWO_LAYERS and not self.shows_middle_layer:
            raise InputError(
                f"{name} is not the encoder that this model was trained with, which ran from "
                f"its {SAFETENSORS}."
            )
        stat = self._weights.stat()
        self.identity = fingerprint(
            _CACHE_VERSION, name, stat.st_size, stat.st_mtime_ns, self.pooling
        )

    @property
    def shows_middle_layer(self) -> bool:
        return self._weights.name == SAFETENSORS

    def _unusable(self) -> InputError:
        return InputError(
            f"{self.name} holds no usable encoder. It needs config.json, tokenizer.json, and "
            "either a BERT's model.safetensors or a model.onnx."
        )

    def encode(self, texts: Sequence[str]) -> Embeddings:
        """Each text runs alone: nothing is padded, and no neighbour changes its vector."""
        if not texts:  # which is no reason to load the network
            return np.zeros((0, self.size), np.float32)
        tokenizer, network = self._loaded
        ids_of = partial(token_ids, tokenizer)

        def layers_of(ids: list[int]) -> Embeddings:
            return network(np.array([ids], dtype=np.int64))

        def encode_span(before: str, span: str, after: str) -> Embeddings:
            left, right = ids_of(before[-_AROUND_A_SPAN:])[:-1], ids_of(after[:_AROUND_A_SPAN])[1:]
            inner = ids_of(span)[1:-1]
            pooled = slice(len(left), len(left) + max(1, len(inner)))
            # The last layer has mostly the sentence's meaning, and a middle one the word's own.
            means = unit_vectors(layers_of(left + inner + right)[:, pooled].mean(axis=1))
            return np.asarray(means.ravel() if self.pooling == TWO_LAYERS else means.sum(axis=0))

        def encode_one(text: str) -> Embeddings:
            if text.count(SPAN) == 2:
                vector = encode_span(*text.split(SPAN))
            else:
                vector = _pooled(layers_of(ids_of(text)), self.pooling)
            return np.asarray(vector / np.linalg.norm(vector))

        return np.array(in_threads(encode_one, texts), np.float32).reshape(-1, self.size)

    def word_vectors(self, words: Sequence[str]) -> Embeddings:
        """The mean of a word's pieces in the input table, where that can be read."""
        if self._weights.name != SAFETENSORS:
            return super().word_vectors(words)
        table = self._input_table("word")
        pieces = [self._tokenizer.encode(word).ids[1:-1] or [0] for word in words]
        ends = np.cumsum([0, *map(len, pieces)])
        shares = np.repeat(1 / np.diff(ends), np.diff(ends)).astype(np.float32)
        columns = np.array([piece for word in pieces for piece in word], np.intp)
        shape = (len(words), len(table))
        return np.asarray(sparse.csr_array((shares, columns, ends), shape) @ table)

    @cached_property
    def _tokenizer(self) -> Any:
        return open_tokenizer(self._folder)

    @cached_property
    def _loaded(self) -> tuple[Any, Network]:
        try:
            network = self._load_onnx() if self._weights.suffix == ".onnx" else self._load_bert()
            if network(np.zeros((1, 2), np.int64)).shape[1:] != (2, self.layer_size):
                raise ValueError("it gives no vector for each token")
            return self._tokenizer, network
        except Exception as error:  # the three loaders share no narrower class
            raise self._unusable() from error

    def _load_onnx(self) -> Network:
        session = open_session(str(self._weights))
        wanted = [each.name for each in session.get_inputs()]

        def network(ids: NDArray[np.int64]) -> Embeddings:
            given = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            return np.asarray(session.run(None, {name: given[name] for name in wanted})[0])

        return network

    def _load_bert(self) -> Network:
        if not is_plain_bert(self._config):
            raise ValueError("not a BERT")
        (graph,) = kept_arrays("onnx", self.identity, self._build_graph)
        session = open_session(graph.tobytes())
        words, positions, kinds = map(self._input_table, ("word", "position", "token_type"))

        def network(ids: NDArray[np.int64]) -> Embeddings:
            tokens = words[ids] + positions[: ids.shape[1]] + kinds[0]
            return np.asarray(session.run(None, {TOKENS: tokens})[0])

        return network

    def _build_graph(self) -> list[NDArray[np.uint8]]:
        from safetensors.numpy import load_file

        from webst_core.text.encoders.bert import build_graph

        weights = {k: np.asarray(v, np.float32) for k, v in load_file(self._weights).items()}
        return [np.frombuffer(build_graph(weights, self._config), np.uint8)]

    def _input_table(self, kind: str) -> Embeddings:
        from safetensors import safe_open

        with safe_open(self._weights, "numpy") as weights:
            table = weights.get_tensor(f"embeddings.{kind}_embeddings.weight")
        return np.asarray(table, np.float32)


def own_pooling(name: str, folder: Path) -> Pooling:
    """As sentence-transformers reads it. Layers that Webst cannot run are refused, not skipped."""
    try:
        layers, mode = _layers_in(folder), _pooling_mode_in(folder)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"The {MODULES_FILE} or {POOLING_FILE} of {name} is damaged.") from error
    if unknown := sorted(layers - _KNOWN_MODULES):
        raise InputError(f"{name} has a {unknown[0]} layer, which Webst cannot run.")
    if mode not in _POOLING_MODES:
        raise InputError(f"{name} pools its tokens by {mode}, which Webst cannot do.")
    return _POOLING_MODES[mode]


def _layers_in(folder: Path) -> set[str]:
    if not (folder / MODULES_FILE).is_file():
        return set()
    modules = json.loads((folder / MODULES_FILE).read_bytes())
    return {module["type"].rpartition(".")[2] for module in modules}


def _pooling_mode_in(folder: Path) -> str:
    if not (folder / POOLING_FILE).is_file():
        return "mean"
    config = json.loads((folder / POOLING_FILE).read_bytes())
    # Older files have a switch for each mode.
    switched_on = [
        key.removeprefix("pooling_mode_")
        for key, is_on in config.items()
        if key.startswith("pooling_mode_") and is_on
    ]
    return str(config.get("pooling_mode") or " and ".join(switched_on))


def _pooled(layers: Embeddings, pooling: Pooling) -> Embeddings:
    tokens = layers[0]
    match pooling:
        case "mean":
            return np.asarray(tokens.mean(axis=0))
        case "two_layers":
            last, middle = unit_vectors(layers.mean(axis=1))
            return np.concatenate([last, _MIDDLE_WEIGHT * middle])
        case "max":
            return np.asarray(tokens.max(axis=0))
        case "cls":
            return np.asarray(tokens[0])
        case "last":
            return np.asarray(tokens[-1])
