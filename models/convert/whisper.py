"""Whisper checkpoint to the int8 CTranslate2 folder that faster-whisper loads."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from tokenizers import Tokenizer

from companiond_models.convert.weights import Checkpoint

TIMESTAMP_STEP_S = 0.02


def convert(source: Path, target: Path, report: Callable[[float], None]) -> None:
    weights = Checkpoint(source, "whisper")
    config = weights.config
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    for side in ("encoder", "decoder"):
        _fill_stack(getattr(spec, side), weights, f"model.{side}")
        report(0.3 if side == "encoder" else 0.6)
    _fill_linear(spec.encoder.conv1, weights, "model.encoder.conv1")
    _fill_linear(spec.encoder.conv2, weights, "model.encoder.conv2")
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]

    generation = weights.read_json("generation_config.json")
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    missing = range(config["vocab_size"] - len(tokens))
    spec.register_vocabulary(tokens + [f"<|{i * TIMESTAMP_STEP_S:.2f}|>" for i in missing])
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


def _fill_stack(spec: Any, weights: Checkpoint, stack: str) -> None:
    spec.position_encodings.encodings = weights[f"{stack}.embed_positions.weight"]
    _fill_norm(spec.layer_norm, weights, f"{stack}.layer_norm")
    for index, layer in enumerate(spec.layer):
        name = f"{stack}.layers.{index}"
        _fill_attention(layer.self_attention, weights, f"{name}.self_attn", ("qkv",))
        if hasattr(layer, "attention"):
            _fill_attention(layer.attention, weights, f"{name}.encoder_attn", ("q", "kv"))
        _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")


def _fill_attention(spec: Any, weights: Checkpoint, name: str, fused: tuple[str, ...]) -> None:
    for linear, parts in zip(spec.linear, fused, strict=False):
        _fill_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts))
    _fill_linear(spec.linear[-1], weights, f"{name}.out_proj")
    _fill_norm(spec.layer_norm, weights, f"{name}_layer_norm")


def _fill_linear(spec: Any, weights: Checkpoint, *names: str) -> None:
    matrices = [weights[f"{name}.weight"] for name in names]
    no_bias = np.zeros(len(matrices[0]), np.float32)  # the key projection has none
    spec.weight = np.concatenate(matrices)
    spec.bias = np.concatenate(
        [weights[f"{name}.bias"] if f"{name}.bias" in weights else no_bias for name in names]
    )


def _fill_norm(spec: Any, weights: Checkpoint, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
