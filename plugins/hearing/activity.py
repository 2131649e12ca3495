"""Say of each 10 ms whether it is speech: webrtcvad finds it, and Silero confirms it."""

import math
from collections import deque
from enum import Enum, auto

import numpy as np
import webrtcvad

from companiond.events import SAMPLE_RATE, Samples
from companiond_models.speech_detector import SpeechDetector

STARTS_AT, ENDS_AT = 0.4, 0.3
AWAKE_BLOCKS = 100
# Both detectors hang on after speech. A drop this far below the recent peak shows its end sooner.
HUSH = 0.02
PEAK_DECAY = 0.99
SUDDEN = 5
SUDDEN_BLOCKS = 3
FAINTEST = 0.004
# A faint microphone is turned up for the detectors, to this peak and by this much at most.
WANTED_PEAK, MAX_GAIN = 0.05, 8


class Activity(Enum):
    QUIET = auto()
    SOUND = auto()  # sudden and voice-like, but not yet known to be speech
    SPEECH = auto()


def level(block: Samples) -> float:
    return math.sqrt(float(block @ block) / len(block))


class ActivityDetector:
    def __init__(self) -> None:
        self._vad = webrtcvad.Vad(1)
        self._silero = SpeechDetector()
        self._levels: deque[float] = deque(maxlen=100)
        self._missed: deque[Samples] = deque(maxlen=10)
        self._peak = 0.0
        self._awake = self._sudden = 0
        self._speaking = False

    def classify(self, block: Samples) -> Activity:
        loudness = level(block)
        self._levels.append(loudness)
        self._peak = max(loudness, self._peak * PEAK_DECAY)
        block = np.clip(block * min(MAX_GAIN, max(1, WANTED_PEAK / (self._peak + 1e-9))), -1, 1)
        voiced = self._vad.is_speech((block * 32_767).astype(np.int16).tobytes(), SAMPLE_RATE)
        self._missed.append(block)
        if voiced and not self._awake:
            self._silero.reset()
        self._awake = AWAKE_BLOCKS if voiced or self._speaking else max(0, self._awake - 1)
        if self._awake:
            probability = self._silero.feed(np.concatenate(self._missed))
            self._missed.clear()
            self._speaking = probability > (ENDS_AT if self._speaking else STARTS_AT)
        if self._speaking and loudness > HUSH * self._peak:
            return Activity.SPEECH
        sudden = voiced and loudness > max(FAINTEST, SUDDEN * min(self._levels))
        self._sudden = self._sudden + 1 if sudden else 0
        return Activity.SOUND if self._sudden >= SUDDEN_BLOCKS else Activity.QUIET
