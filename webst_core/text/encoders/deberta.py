"""A DeBERTa-v3 classifier, built from its safetensors weights.

It is published for torch and transformers, and the latter cannot be installed beside Webst's
tokenizers. He, Liu, Gao and Chen, "DeBERTa: Decoding-enhanced BERT with Disentangled Attention".
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webst_core.text.encoders.graph import FUSED, Graph, Weights
from webst_core.text.encoders.runtime import TOKENS

WORD_TABLE = "embeddings.word_embeddings.weight"
# The distances between one text's tokens, and which of those each pair of tokens has. Up to 128
# tokens, every distance has a vector of its own.
_DISTANCES, _PAIRS = "distances", "pairs"


def inputs_for(word_table: NDArray[Any], ids: list[int], config: Mapping[str, Any]) -> Any:
    places, heads = np.arange(len(ids)), config["num_attention_heads"]
    pairs = np.subtract.outer(places, places) + len(ids) - 1
    return {
        TOKENS: word_table[[ids]].astype(np.float32),
        _DISTANCES: np.arange(1 - len(ids), len(ids)) + config["position_buckets"],
        _PAIRS: np.tile(pairs, (1, heads, 1, 1)),
    }


def build_graph(weights: Weights, config: Mapping[str, Any]) -> bytes:
    """Its output is the logits for one text."""
    graph, heads = Graph(weights, config["layer_norm_eps"]), config["num_attention_heads"]
    head_size = config["hidden_size"] // heads
    scale = 1 / math.sqrt(3 * head_size)
    distances = _distance_vectors(weights, config["layer_norm_eps"])

    def by_head(state: str) -> str:
        split = graph.add("Reshape", state, np.array([1, -1, heads, head_size]))
        return graph.add("Transpose", split, perm=[0, 2, 1, 3])

    def to_distances(state: str, projection: str, rows: str) -> str:
        """Each token's product with the vector for its distance from each other token."""
        vectors = distances @ weights[f"{projection}.weight"].T + weights[f"{projection}.bias"]
        table = scale * vectors.reshape(-1, heads, head_size).transpose(1, 0, 2)
        needed = graph.add("Gather", table, rows, axis=1)
        products = graph.add("FusedMatMul", by_head(state), needed, transB=1, domain=FUSED)
        return graph.add("GatherElements", products, _PAIRS, axis=3)

    # A key sees each distance the other way round.
    backwards = graph.add("Sub", np.array(2 * config["position_buckets"]), _DISTANCES)
    state = graph.normalise(TOKENS, "embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        names = [f"{layer}.attention.self.{part}_proj" for part in ("query", "key", "value")]
        query, key, value = (graph.dense(state, name) for name in names)
        from_keys = graph.add(
            "Transpose", to_distances(key, names[0], backwards), perm=[0, 1, 3, 2]
        )
        bias = graph.add("Add", to_distances(query, names[1], _DISTANCES), from_keys)
        attended = graph.add(
            "MultiHeadAttention",
            *(query, key, value, "", "", bias),
            domain=FUSED,
            num_heads=heads,
            scale=scale,
        )
        state = graph.after_attention(state, attended, layer, exact=True)
    first = graph.add("Gather", state, np.array(0), axis=1)
    pooled = graph.add("Gelu", graph.exact_dense(first, "pooler.dense"), domain=FUSED)
    return graph.serialise(graph.exact_dense(pooled, "classifier"), _DISTANCES, _PAIRS)


def _distance_vectors(weights: Weights, epsilon: float) -> NDArray[np.float32]:
    table = weights["encoder.rel_embeddings.weight"]
    centred = table - table.mean(axis=1, keepdims=True)
    normalised = centred / np.sqrt(centred.var(axis=1, keepdims=True) + epsilon)
    scale, bias = weights["encoder.LayerNorm.weight"], weights["encoder.LayerNorm.bias"]
    return np.asarray(normalised * scale + bias)
