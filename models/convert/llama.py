"""Llama-shaped checkpoint to a quantised ONNX graph whose cache can be rewound.

The graph takes embeddings, not token ids, so the table stays on disk and only the rows in use
become resident.
"""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import numpy.typing as npt
import onnx
from onnx import TensorProto, helper

from companiond_models.convert.weights import Checkpoint
from companiond_models.errors import ModelError
from companiond_models.runtime import Floats

BLOCK = 64
PAGE = 4096
POSITIONS = 2048
# Narrower models lose too much at 4 bits, and are quick enough at 8.
FOUR_BIT_FROM_WIDTH = 2048
WEIGHTS_FILE = "model.weights"


def convert(source: Path, target: Path, report: Callable[[float], None]) -> None:
    weights = Checkpoint(source, "llama")
    config = weights.config
    if config.get("rope_scaling") or config.get("attention_bias"):
        raise ModelError("it uses scaled positions or attention biases; use it through a server")
    chat = weights.read_json("tokenizer_config.json")
    if (template := source / "chat_template.jinja").exists():
        chat["chat_template"] = template.read_text()
    if not isinstance(chat.get("chat_template"), str):
        raise ModelError("it has no chat template; choose an instruction-tuned model")
    layers, heads = config["num_hidden_layers"], config["num_attention_heads"]
    width = config["hidden_size"]
    bits = 4 if width >= FOUR_BIT_FROM_WIDTH else 8
    embeddings = weights["model.embed_tokens.weight"]
    np.save(target / "embeddings.npy", embeddings.astype(np.float16))

    with (target / WEIGHTS_FILE).open("wb") as file:
        graph = _Graph(file, weights)
        head_size = width // heads
        speeds = config["rope_theta"] ** (-np.arange(0, head_size, 2) / head_size)
        angles = np.outer(np.arange(POSITIONS), speeds)
        rotation = [graph.store(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]
        state = "embeddings"
        for layer in range(layers):
            state = graph.layer(state, layer, rotation, bits)
            report((layer + 1) / (layers + 1))
        output = weights["lm_head.weight"] if "lm_head.weight" in weights else embeddings
        logits = graph.project(graph.normalise(state, "model.norm"), output, bits=8)
        graph.nodes.append(helper.make_node("Identity", [logits], ["logits"]))
    onnx.save(graph.model(layers), target / "model.onnx")
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, target / name)
    (target / "chat.json").write_text(json.dumps(chat))


def quantise(matrix: Floats, bits: int) -> tuple[npt.NDArray[np.uint8], Floats]:
    """Blocks of signed levels, with each block's scale refitted by least squares."""
    blocks = matrix.reshape(len(matrix), -1, BLOCK)
    half = 2 ** (bits - 1)
    peaks = np.take_along_axis(blocks, np.abs(blocks).argmax(-1)[..., None], -1)
    levels = blocks * (-half / np.where(peaks == 0, 1, peaks))
    np.clip(np.rint(levels, out=levels), -half, half - 1, out=levels)
    energy = np.einsum("rbw,rbw->rb", levels, levels)
    scales = np.einsum("rbw,rbw->rb", levels, blocks) / np.maximum(energy, 1)
    codes = (levels + half).astype(np.uint8)
    if bits == 4:
        codes = codes[..., ::2] | codes[..., 1::2] << 4
    return codes, scales


class _Graph:
    def __init__(self, file: BinaryIO, weights: Checkpoint) -> None:
        self.file, self.weights = file, weights
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []

    def store(self, array: npt.NDArray[Any]) -> str:
        """Write a constant straight to disk, so that conversion never holds the whole model."""
        self.file.write(bytes(-self.file.tell() % PAGE))
        tensor = TensorProto(
            name=f"constant{len(self.tensors)}",
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": WEIGHTS_FILE, "offset": self.file.tell(), "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self.file.write(array.tobytes())
        self.tensors.append(tensor)
        return tensor.name

    def add(self, kind: str, inputs: list[str], *more_outputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output, *more_outputs], **attributes))
        return output

    def project(self, value: str, matrix: Floats, bits: int) -> str:
        codes, scales = quantise(matrix, bits)
        return self.add(
            "MatMulNBits",
            [value, self.store(codes), self.store(scales)],
            domain="com.microsoft",
            N=matrix.shape[0],
            K=matrix.shape[1],
            bits=bits,
            block_size=BLOCK,
            accuracy_level=4,
        )

    def normalise(self, value: str, name: str) -> str:
        gain = self.store(self.weights[f"{name}.weight"])
        epsilon = self.weights.config["rms_norm_eps"]
        return self.add("SimplifiedLayerNormalization", [value, gain], epsilon=epsilon)

    def layer(self, state: str, index: int, rotation: list[str], bits: int) -> str:
        name = f"model.layers.{index}"

        def linear(value: str, *parts: str) -> str:
            matrices = [self.weights[f"{name}.{part}_proj.weight"] for part in parts]
            return self.project(value, np.concatenate(matrices), bits)

        normal = self.normalise(state, f"{name}.input_layernorm")
        packed = linear(normal, "self_attn.q", "self_attn.k", "self_attn.v")
        past = [f"past.{index}.key", f"past.{index}.value"]
        attended = self.add(
            "GroupQueryAttention",
            [packed, "", "", *past, "last_position", "length", *rotation],
            f"present.{index}.key",
            f"present.{index}.value",
            domain="com.microsoft",
            num_heads=self.weights.config["num_attention_heads"],
            kv_num_heads=self.weights.config["num_key_value_heads"],
            do_rotary=1,
        )
        state = self.add("Add", [state, linear(attended, "self_attn.o")])
        normal = self.normalise(state, f"{name}.post_attention_layernorm")
        gate = linear(normal, "mlp.gate")
        gate = self.add("Mul", [gate, self.add("Sigmoid", [gate])])
        gated = self.add("Mul", [gate, linear(normal, "mlp.up")])
        return self.add("Add", [state, linear(gated, "mlp.down")])

    def model(self, layers: int) -> onnx.ModelProto:
        config = self.weights.config
        head_size = config["hidden_size"] // config["num_attention_heads"]
        describe, real = helper.make_tensor_value_info, TensorProto.FLOAT

        def caches(tense: str) -> list[onnx.ValueInfoProto]:
            shape = [1, config["num_key_value_heads"], "capacity", head_size]
            return [
                describe(f"{tense}.{layer}.{part}", real, shape)
                for layer in range(layers)
                for part in ("key", "value")
            ]

        inputs = [
            describe("embeddings", real, [1, "tokens", config["hidden_size"]]),
            describe("last_position", TensorProto.INT32, [1]),
            describe("length", TensorProto.INT32, []),
            *caches("past"),
        ]
        outputs = [describe("logits", real, [1, "tokens", "vocabulary"]), *caches("present")]
        return helper.make_model(
            helper.make_graph(self.nodes, "llama", inputs, outputs, self.tensors),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)],
            ir_version=10,
        )
