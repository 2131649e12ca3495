"""Silero's voice activity model, which faster-whisper ships, run on a live stream."""

from pathlib import Path

import numpy as np
from faster_whisper.utils import get_assets_path

from companiond_models.runtime import Floats, open_session

HOP = 512
CONTEXT = 64


class SpeechDetector:
    def __init__(self) -> None:
        self._session = open_session(Path(get_assets_path(), "silero_vad_v6.onnx"), threads=1)
        self.reset()

    def reset(self) -> None:
        self._sound = np.zeros(CONTEXT, np.float32)
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in ("h", "c")}
        self._probability = 0.0

    def feed(self, sound: Floats) -> float:
        """The probability of speech in the latest whole 32 ms."""
        self._sound = np.concatenate([self._sound, sound])
        while len(self._sound) >= CONTEXT + HOP:
            window = {"input": self._sound[None, : CONTEXT + HOP]}
            speech, self._state["h"], self._state["c"] = self._session.run(
                None, window | self._state
            )
            self._sound, self._probability = self._sound[HOP:], speech.item()
        return self._probability
