"""Smart Turn, which judges from the sound alone whether a speaker has finished."""

from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from companiond_models.runtime import SPEECH_RATE, Floats, open_session

WINDOW = 8 * SPEECH_RATE


class Intonation:
    def __init__(self, folder: Path, threads: int) -> None:
        self._session = open_session(next(folder.glob("*.onnx")), threads)
        self._features = FeatureExtractor()

    def finished(self, sound: Floats) -> float:
        window = np.pad(sound[-WINDOW:], (max(0, WINDOW - len(sound)), 0))
        window = (window - window.mean()) / np.sqrt(window.var() + 1e-7)
        features = self._features(window, padding=0)[None]
        return float(self._session.run(None, {"input_features": features})[0].item())
