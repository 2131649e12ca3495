"""A sentence encoder's checkpoint to an 8-bit ONNX graph from one text's tokens to its vector.

The low-rank change to each matrix is an input, so retraining needs no new conversion.
"""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import onnx
from onnx import TensorProto, helper, numpy_helper

from companiond_models.convert.bert import ADAPTED_LAYERS, Bert
from companiond_models.sentences import GRAPH, TOKENIZER

# Without VNNI, a processor sums pairs of products in 16 bits, which larger weights would overflow.
LEVELS = 63
MICROSOFT = "com.microsoft"


def convert(source: Path, target: Path, report: Callable[[float], None]) -> None:
    bert = Bert(source)
    graph = _Graph(bert)
    state, bias = graph.embed()
    for layer in range(bert.layers):
        state = graph.layer(state, layer, bias)
        report((layer + 1) / (bert.layers + 1))
    # Stored apart, the table of words stays on disk and only the rows in use become resident.
    onnx.save(graph.model(state), target / GRAPH, save_as_external_data=True, location="weights")
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)


class _Graph:
    def __init__(self, bert: Bert) -> None:
        self._bert = bert
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: list[TensorProto] = []
        self._inputs = [helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"])]

    def embed(self) -> tuple[str, str]:
        """The first layer's input, and the attention bias for this many tokens."""
        bert, add = self._bert, self._add
        count = add("Shape", "ids", start=1)
        words = add("Cast", add("Gather", bert.words().astype(np.float16), "ids"), to=1)
        positions = add("Slice", bert.positions(), np.array([0]), count)
        square = add("Concat", count, count, axis=0)
        bias = add("Slice", bert.attention_bias(), np.array([0, 0]), square, np.array([2, 3]))
        return self._normalise(words, positions, *bert.first_norm()), bias

    def layer(self, state: str, layer: int, bias: str) -> str:
        bert, parts = self._bert, [f"{part}{layer}" for part in ("query", "key", "value")]
        packed = self._project(state, layer, "attend")
        self._nodes.append(helper.make_node("Split", [packed], parts, axis=2, num_outputs=3))
        attended = self._add(
            "MultiHeadAttention", *parts, "", "", bias, domain=MICROSOFT, num_heads=bert.heads
        )
        mixed = self._project(attended, layer, "mix")
        state = self._normalise(state, mixed, *bert.step(layer, "mix_norm"))
        wide = self._add("Gelu", self._project(state, layer, "widen"), domain=MICROSOFT)
        narrow = self._project(wide, layer, "narrow")
        return self._normalise(state, narrow, *bert.step(layer, "narrow_norm"))

    def model(self, state: str) -> onnx.ModelProto:
        mean = self._add("ReduceMean", state, np.array([0, 1]), keepdims=0)
        vector = self._add("LpNormalization", mean)
        output = helper.make_tensor_value_info(vector, TensorProto.FLOAT, [self._bert.width])
        return helper.make_model(
            helper.make_graph(self._nodes, "encoder", self._inputs, [output], self._tensors),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(MICROSOFT, 1)],
            ir_version=10,
        )

    def _project(self, value: str, layer: int, name: str) -> str:
        matrix, bias = self._bert.step(layer, name)
        scales = np.abs(matrix).max(axis=0).clip(min=1e-9) / LEVELS
        codes = np.rint(matrix / scales).astype(np.int8)
        # A few tokens are far larger than the rest, which would round to nothing on their scale.
        add = self._add
        peaks = add("ReduceMax", add("Abs", value), np.array([2]))
        level = add("Div", value, peaks)
        product = add("DynamicQuantizeMatMul", level, codes, scales, domain=MICROSOFT)
        fixed = add("Add", add("Mul", product, peaks), bias)
        if layer < self._bert.layers - ADAPTED_LAYERS:
            return fixed
        down, up = f"{layer}.{name}.down", f"{layer}.{name}.up"
        for part, shape in ((down, (len(matrix), "rank")), (up, ("rank", len(bias)))):
            self._inputs.append(helper.make_tensor_value_info(part, TensorProto.FLOAT, shape))
        return add("Add", fixed, add("MatMul", add("MatMul", value, down), up))

    def _normalise(self, first: str, second: str, *weights: npt.NDArray[Any]) -> str:
        total = self._add("Add", first, second)
        return self._add("LayerNormalization", total, *weights, epsilon=self._bert.epsilon)

    def _add(self, kind: str, *inputs: str | npt.NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._store(each) for each in inputs]
        output = f"result{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _store(self, array: npt.NDArray[Any]) -> str:
        self._tensors.append(numpy_helper.from_array(array, f"constant{len(self._tensors)}"))
        return self._tensors[-1].name
