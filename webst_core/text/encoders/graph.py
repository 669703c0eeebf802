"""Building a transformer's layers as an 8-bit ONNX graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from webst_core.text.encoders.runtime import TOKENS

Weights = Mapping[str, NDArray[np.float32]]

FUSED = "com.microsoft"
_WEIGHT_RANGE = 63  # seven bits, since eight overflow on processors without VNNI


class Graph:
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
        return self.add("DynamicQuantizeMatMul", state, rounded, steps, "", bias, domain=FUSED)

    def exact_dense(self, state: str, name: str) -> str:
        matrix, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self.add("Add", self.add("MatMul", state, matrix.T), bias)

    def normalise(self, state: str, name: str) -> str:
        scale, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self.add("LayerNormalization", state, scale, bias, epsilon=self._epsilon)

    def after_attention(self, state: str, attended: str, layer: str, exact: bool = False) -> str:
        """The rest of a layer: a feed-forward network, and two residual connections.

        What enters those has outliers in some models, which need them to be `exact`.
        """

        def merge(state: str, branch: str, name: str) -> str:
            projected = (self.exact_dense if exact else self.dense)(branch, f"{name}.dense")
            return self.normalise(self.add("Add", state, projected), f"{name}.LayerNorm")

        state = merge(state, attended, f"{layer}.attention.output")
        widened = self.add("Gelu", self.dense(state, f"{layer}.intermediate.dense"), domain=FUSED)
        return merge(state, widened, f"{layer}.output")

    def serialise(self, output: str, *integer_inputs: str) -> bytes:
        inputs = [helper.make_tensor_value_info(TOKENS, TensorProto.FLOAT, None)]
        for name in integer_inputs:
            inputs.append(helper.make_tensor_value_info(name, TensorProto.INT64, None))
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "transformer", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return bytes(model.SerializeToString())
