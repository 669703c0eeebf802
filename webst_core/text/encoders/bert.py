"""A BERT's layers as an 8-bit ONNX graph, built from its safetensors weights.

The default encoders are published for torch. This runs them on onnxruntime alone.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]

INPUT = "embedded_tokens"
_FUSED = "com.microsoft"
_WEIGHT_RANGE = 63  # seven bits, since eight overflow on processors without VNNI


def embed_tokens(weights: Weights, ids: NDArray[np.int64]) -> NDArray[np.float32]:
    """The graph's input. Looking it up here keeps the largest table out of the graph."""
    return np.asarray(
        weights["embeddings.word_embeddings.weight"][ids]
        + weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )


def build_graph(weights: Weights, config: Mapping[str, Any]) -> bytes:
    """Its output is the last layer's vectors for one text, above those of the middle layer."""
    graph, layers = _Graph(weights, config["layer_norm_eps"]), config["num_hidden_layers"]
    state = middle = graph.normalise(INPUT, "embeddings.LayerNorm")
    for number in range(layers):
        if number == layers // 2:
            middle = state
        layer = f"encoder.layer.{number}"
        parts = (
            graph.dense(state, f"{layer}.attention.self.{p}") for p in ("query", "key", "value")
        )
        attended = graph.add(
            "MultiHeadAttention", *parts, domain=_FUSED, num_heads=config["num_attention_heads"]
        )
        state = graph.merge(state, attended, f"{layer}.attention.output")
        widened = graph.add(
            "Gelu", graph.dense(state, f"{layer}.intermediate.dense"), domain=_FUSED
        )
        state = graph.merge(state, widened, f"{layer}.output")
    return graph.serialise(graph.add("Concat", state, middle, axis=0))


class _Graph:
    def __init__(self, weights: Weights, epsilon: float) -> None:
        self._weights, self._epsilon = weights, epsilon
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)

    def dense(self, state: str, name: str) -> str:
        matrix, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        steps = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / _WEIGHT_RANGE
        rounded = np.round(matrix.T / steps).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", state, rounded, steps, "", bias, domain=_FUSED)

    def normalise(self, state: str, name: str) -> str:
        scale, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self.add("LayerNormalization", state, scale, bias, epsilon=self._epsilon)

    def merge(self, state: str, branch: str, name: str) -> str:
        summed = self.add("Add", state, self.dense(branch, f"{name}.dense"))
        return self.normalise(summed, f"{name}.LayerNorm")

    def serialise(self, output: str) -> bytes:
        first, last = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)]
            for name in (INPUT, output)
        )
        graph = helper.make_graph(self._nodes, "bert", first, last, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return bytes(model.SerializeToString())
