"""Two linear heads on the sentence encoder: one for what is asked, one for what is replied."""

from pathlib import Path

import numpy as np

from companiond_models.runtime import Floats
from companiond_models.sentences import SentenceEncoder

WEIGHTS = Path(__file__).with_name("weights.npz")
MAX_CHARACTERS = 200  # bounds the time that a long turn takes


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return chances


class HarmClassifier:
    """Each method gives a probability for "ordinary" and for each harm in its examples."""

    def __init__(self, folder: Path) -> None:
        self._encoder = SentenceEncoder(folder)
        with np.load(WEIGHTS) as stored:
            self._arrays = dict(stored)

    def request(self, text: str) -> dict[str, float]:
        return self._chances("requests", text[-MAX_CHARACTERS:])

    def reply(self, sentence: str) -> dict[str, float]:
        return self._chances("replies", sentence[:MAX_CHARACTERS])

    def _chances(self, head: str, text: str) -> dict[str, float]:
        weights, bias, labels = (self._arrays[f"{head}.{n}"] for n in ("weights", "bias", "labels"))
        chances = softmax(self._encoder.encode([text])[0] @ weights + bias)
        return dict(zip(labels.tolist(), chances.tolist(), strict=True))
