"""The converted encoder's arithmetic again, in a form that can be trained.

A frozen encoder takes "I fell" and "I never fell" for much the same thing, so each of its matrices
gets a low-rank change (LoRA), which is small enough to ship.
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from companiond_models.concerns.opinion import LABELS
from companiond_models.convert.bert import ADAPTED_LAYERS, MATRICES, Bert

RANK = 8
DROPOUT = 0.1
HEAD_SCALE = 12.0  # the encoder's vectors have unit length, too short for confident scores


class Network:
    def __init__(self, bert: Bert) -> None:
        self._bert = bert
        self._words, self._positions = torch.tensor(bert.words()), torch.tensor(bert.positions())
        self._attention_bias = torch.tensor(bert.attention_bias())
        self._fixed = {"first_norm": [torch.tensor(each) for each in bert.first_norm()]}
        self.head = {"head": torch.zeros(bert.width, len(LABELS)), "bias": torch.zeros(len(LABELS))}
        self.changes: dict[str, Tensor] = {}
        for layer in range(bert.layers):
            for step in ("mix_norm", "narrow_norm"):
                self._fixed[f"{layer}.{step}"] = list(map(torch.tensor, bert.step(layer, step)))
            for step in MATRICES:
                name = f"{layer}.{step}"
                self._fixed[name] = list(map(torch.tensor, bert.step(layer, step)))
                inputs, outputs = self._fixed[name][0].shape
                if layer >= bert.layers - ADAPTED_LAYERS:
                    self.changes[f"{name}.down"] = torch.randn(inputs, RANK) / inputs**0.5
                    self.changes[f"{name}.up"] = torch.zeros(RANK, outputs)
        for tensor in (self.head | self.changes).values():
            tensor.requires_grad = True

    def vectors(self, ids: Tensor) -> Tensor:
        """For sentences of one length, which need no padding."""
        count, length = ids.shape
        x = self._norm((self._words[ids] + self._positions[:length]).flatten(0, 1), "first_norm")
        x = functional.dropout(x, DROPOUT, training=torch.is_grad_enabled())
        bias = self._attention_bias[..., :length, :length]
        for layer in range(self._bert.layers):
            packed = self._dense(x, f"{layer}.attend").view(count, length, 3, self._bert.heads, -1)
            query, key, value = packed.permute(2, 0, 3, 1, 4).contiguous()
            attention = (query @ key.mT / query.shape[-1] ** 0.5 + bias).softmax(-1)
            mixed = (attention @ value).transpose(1, 2).reshape(x.shape)
            x = self._norm(x + self._dense(mixed, f"{layer}.mix"), f"{layer}.mix_norm")
            wide = functional.gelu(self._dense(x, f"{layer}.widen"))
            x = self._norm(x + self._dense(wide, f"{layer}.narrow"), f"{layer}.narrow_norm")
        return functional.normalize(x.view(count, length, -1).mean(1))

    def scores(self, ids: Tensor) -> Tensor:
        vectors = functional.dropout(self.vectors(ids), DROPOUT, training=torch.is_grad_enabled())
        return HEAD_SCALE * vectors @ self.head["head"] + self.head["bias"]

    def save(self, path: Path) -> None:
        learnt = self.changes | self.head | {"head": HEAD_SCALE * self.head["head"]}
        arrays = {name: tensor.detach().half().numpy() for name, tensor in learnt.items()}
        np.savez_compressed(path, allow_pickle=False, **arrays)

    def _dense(self, x: Tensor, name: str) -> Tensor:
        matrix, bias = self._fixed[name]
        fixed = torch.addmm(bias, x, matrix)
        if f"{name}.down" not in self.changes:
            return fixed
        down, up = (self.changes[f"{name}.{part}"] for part in ("down", "up"))
        return torch.addmm(fixed, x @ down, up)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self._fixed[name]
        return functional.layer_norm(x, weight.shape, weight, bias, eps=self._bert.epsilon)
