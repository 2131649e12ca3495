"""Rebuild `weights.npz` from the examples beside it: `python -m companiond_models.harms.train`."""

from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from companiond_models.harms.classifier import WEIGHTS, softmax
from companiond_models.runtime import Floats
from companiond_models.sentences import SENTENCE_MODEL, SentenceEncoder

HEADS = ("requests", "replies")
STEPS, LEARNING_RATE, MOMENTUM, DECAY = 600, 5.0, 0.9, 1e-4
FOLDS = 5


def read_examples(head: str) -> list[tuple[str, str]]:
    """Pairs of label and text. A `[label]` line begins a section, and `|` parts its examples."""
    examples, label = [], ""
    for line in Path(__file__).with_name(f"{head}.txt").read_text().splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            examples += [(label, text.strip()) for text in line.split("|")]
    return examples


def fit(vectors: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Logistic regression, by gradient descent with momentum."""
    inputs = np.pad(vectors, ((0, 0), (0, 1)), constant_values=0.3)
    weights = speed = np.zeros((inputs.shape[1], targets.shape[1]), np.float32)
    for _ in range(STEPS):
        slope = inputs.T @ (softmax(inputs @ weights) - targets) / len(inputs) + DECAY * weights
        speed = MOMENTUM * speed - LEARNING_RATE * slope
        weights = weights + speed
    return weights[:-1], weights[-1] * inputs[0, -1]


def cross_validate(vectors: Floats, targets: Floats) -> float:
    right = 0
    for fold in range(FOLDS):
        held = np.arange(len(vectors)) % FOLDS == fold
        weights, bias = fit(vectors[~held], targets[~held])
        right += int(((vectors[held] @ weights + bias).argmax(1) == targets[held].argmax(1)).sum())
    return right / len(vectors)


def train(out: Path = WEIGHTS) -> None:
    encoder = SentenceEncoder(SENTENCE_MODEL.locate())
    arrays: dict[str, npt.NDArray[Any]] = {}
    for head in HEADS:
        labels, texts = zip(*read_examples(head), strict=True)
        names = np.unique(labels)
        vectors = encoder.encode(texts)
        targets = (np.array(labels)[:, None] == names).astype(np.float32)
        arrays[f"{head}.weights"], arrays[f"{head}.bias"] = fit(vectors, targets)
        arrays[f"{head}.labels"] = names
        right = cross_validate(vectors, targets)
        print(f"{head}: {len(texts)} examples, {right:.0%} right when held out")
    np.savez_compressed(out, allow_pickle=False, **arrays)


if __name__ == "__main__":
    train()
