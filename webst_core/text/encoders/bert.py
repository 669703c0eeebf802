"""A BERT's layers, built from its safetensors weights.

The default encoders are published for torch. This runs them on onnxruntime alone.
"""

from collections.abc import Mapping
from typing import Any

from webst_core.text.encoders.graph import FUSED, Graph, Weights
from webst_core.text.encoders.runtime import TOKENS


def build_graph(weights: Weights, config: Mapping[str, Any]) -> bytes:
    """Its output is the last layer's vectors for one text, above those of the middle layer."""
    graph, layers = Graph(weights, config["layer_norm_eps"]), config["num_hidden_layers"]
    state = middle = graph.normalise(TOKENS, "embeddings.LayerNorm")
    for number in range(layers):
        if number == layers // 2:
            middle = state
        layer = f"encoder.layer.{number}"
        parts = (
            graph.dense(state, f"{layer}.attention.self.{p}") for p in ("query", "key", "value")
        )
        attended = graph.add(
            "MultiHeadAttention", *parts, domain=FUSED, num_heads=config["num_attention_heads"]
        )
        state = graph.after_attention(state, attended, layer)
    return graph.serialise(graph.add("Concat", state, middle, axis=0))
