"""Rebuild `weights.npz`: `python -m companiond_models.concerns.train`. Needs the `train` extra.

A frozen encoder takes "I fell" and "I never fell" for much the same thing, so each of its matrices
gets a low-rank change (LoRA), which is small enough to ship.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from onnx import numpy_helper
from torch import Tensor
from torch.nn import functional

from companiond_models.concerns.classifier import LABELS, WEIGHTS, dense_layers, read_graph
from companiond_models.concerns.wordings import Pattern, Wordings, read_patterns
from companiond_models.sentences import DIMENSIONS, SENTENCE_MODEL, load_tokenizer, tokenize

LAYERS, HEADS, RANK = 6, 12, 8
SENTENCES, BATCH = 42_000, 32
# The encoder moves slowly. Any faster, it learns the examples by heart and forgets what words mean.
ENCODER_RATE, HEAD_RATE = 7e-4, 1e-2
DROPOUT, SMOOTHING = 0.1, 0.02
HEAD_SCALE = 12.0  # the encoder's vectors have unit length, too short for confident scores
COMMON_WORDS = range(2_000, 12_000)  # the vocabulary lists words by frequency

Batch = tuple[Tensor, Tensor]


class Network:
    """The ONNX encoder's arithmetic again, in a form that can be trained."""

    def __init__(self, folder: Path) -> None:
        model = read_graph(folder)
        matrices = dense_layers(model)
        tensors = {tensor.name: tensor for tensor in model.graph.initializer} | matrices
        self._fixed = {k: torch.tensor(numpy_helper.to_array(v)) for k, v in tensors.items()}
        self.learnt = {
            "head": torch.zeros(DIMENSIONS, len(LABELS)),
            "bias": torch.zeros(len(LABELS)),
        }
        for name in matrices:
            inputs, outputs = self._fixed[name].shape
            self._fixed[name] = self._fixed[name].bfloat16()
            self.learnt[f"{name}.down"] = torch.randn(inputs, RANK) / inputs**0.5
            self.learnt[f"{name}.up"] = torch.zeros(RANK, outputs)
        for tensor in self.learnt.values():
            tensor.requires_grad = True

    def scores(self, ids: Tensor) -> Tensor:
        """For sentences of one length, which need no padding."""
        count, length = ids.shape
        x = self._fixed["embeddings.word_embeddings.weight"][ids]
        x = x + self._fixed["embeddings.position_embeddings.weight"][:length]
        x = x + self._fixed["embeddings.token_type_embeddings.weight"][0]
        x = functional.dropout(self._norm(x.flatten(0, 1), "embeddings"), DROPOUT)
        for index in range(LAYERS):
            layer = f"encoder.layer.{index}"
            query, key, value = (
                self._dense(x, f"{layer}.attention.self.{part}")
                .view(count, length, HEADS, -1)
                .transpose(1, 2)
                .float()
                for part in ("query", "key", "value")
            )
            attention = (query @ key.mT / query.shape[-1] ** 0.5).softmax(-1)
            mixed = (attention @ value).transpose(1, 2).reshape(x.shape)
            x = x + self._dense(mixed, f"{layer}.attention.output.dense")
            x = self._norm(x, f"{layer}.attention.output")
            wide = functional.gelu(self._dense(x, f"{layer}.intermediate.dense"))
            x = self._norm(x + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        pooled = functional.normalize(x.view(count, length, -1).mean(1))
        pooled = functional.dropout(pooled, DROPOUT)
        return HEAD_SCALE * pooled @ self.learnt["head"] + self.learnt["bias"]

    def save(self, path: Path) -> None:
        learnt = self.learnt | {"head": HEAD_SCALE * self.learnt["head"]}
        arrays = {name: tensor.detach().half().numpy() for name, tensor in learnt.items()}
        np.savez_compressed(path, allow_pickle=False, **arrays)

    def _dense(self, x: Tensor, name: str) -> Tensor:
        x = x.bfloat16()
        down, up = (self.learnt[f"{name}.{part}"].bfloat16() for part in ("down", "up"))
        fixed = torch.addmm(self._fixed[f"{name}.bias"].bfloat16(), x, self._fixed[name])
        return torch.addmm(fixed, x @ down, up)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = (self._fixed[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (DIMENSIONS,), weight, bias, eps=1e-12)


def make_batches(folder: Path, patterns: list[Pattern], sentences: int, seed: int) -> list[Batch]:
    tokenizer = load_tokenizer(folder)
    tokens = map(tokenizer.id_to_token, COMMON_WORDS)
    vocabulary = [word for word in tokens if word and word.isalpha()]
    by_length: dict[int, list[tuple[list[int], int]]] = {}
    for text, label in Wordings(patterns, vocabulary, seed).draw(sentences):
        ids = tokenize(tokenizer, text)
        by_length.setdefault(len(ids), []).append((ids, LABELS.index(label)))
    batches = []
    for rows in by_length.values():
        for start in range(0, len(rows), BATCH):
            inputs, labels = zip(*rows[start : start + BATCH], strict=True)
            batches.append((torch.tensor(inputs), torch.tensor(labels)))
    random.Random(seed).shuffle(batches)
    return batches


def train(patterns: list[Pattern], out: Path, sentences: int = SENTENCES, seed: int = 0) -> None:
    torch.manual_seed(seed)
    folder = SENTENCE_MODEL.locate()
    network, batches = Network(folder), make_batches(folder, patterns, sentences, seed)
    head, bias, *changes = network.learnt.values()
    groups = [{"params": [head, bias]}, {"params": changes}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    losses = []
    for step, (ids, labels) in enumerate(batches, start=1):
        done = step / len(batches)
        # The head settles first, so that its early errors do not bend the encoder.
        optimiser.param_groups[0]["lr"] = HEAD_RATE * (1 - done) ** 2
        optimiser.param_groups[1]["lr"] = ENCODER_RATE * min((done / 0.25) ** 2, (1 - done) / 0.75)
        loss = functional.cross_entropy(
            network.scores(ids), labels, reduction="sum", label_smoothing=SMOOTHING
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss / BATCH)
        torch.nn.utils.clip_grad_norm_(network.learnt.values(), 1.0)
        optimiser.step()
        losses.append(loss.item() / len(ids))
        if step % 100 == 0:
            print(f"{done:4.0%}  loss {np.mean(losses[-100:]):.3f}", flush=True)
    network.save(out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the concern classifier.")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--sentences", type=int, default=SENTENCES)
    arguments = parser.parse_args()
    train(read_patterns(), arguments.out, arguments.sentences)
