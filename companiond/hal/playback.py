"""Sound waiting for a speaker, and the record of it that echo cancellation needs."""

import threading
from collections import deque

import numpy as np
import soxr

from companiond.events import BLOCK, BLOCK_S, SAMPLE_RATE, Samples

# A paused word is picked up from a little earlier, so that none of it is lost.
REWIND_BLOCKS = 20
SILENCE = np.zeros(BLOCK, np.float32)


class Playback:
    """Hands out 10 ms blocks at the device's rate, each with its 16 kHz twin."""

    def __init__(self) -> None:
        self.rate = SAMPLE_RATE
        self._lock = threading.Lock()
        self._waiting: deque[tuple[Samples, Samples]] = deque()
        self._recent: deque[tuple[Samples, Samples]] = deque(maxlen=REWIND_BLOCKS)
        self._fading: tuple[Samples, Samples] | None = None
        self._played = 0
        self._paused = self._sounding = False

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def play(self, samples: Samples, rate: int) -> None:
        count = round(len(samples) / rate / BLOCK_S)
        samples = np.clip(np.nan_to_num(samples), -1, 1)

        def blocks(to_rate: int) -> Samples:
            size = count * round(to_rate * BLOCK_S)
            resampled = soxr.resample(samples, rate, to_rate)[:size]
            return np.pad(resampled, (0, size - len(resampled))).reshape(count, -1)

        if count:
            pairs = list(zip(blocks(self.rate), blocks(SAMPLE_RATE), strict=True))
            with self._lock:
                self._waiting.extend(pairs)

    def set_paused(self, paused: bool) -> None:
        with self._lock:
            if paused and not self._paused and self._waiting:
                self._fade_out()
                self._waiting.extendleft(reversed(self._recent))
                self._played -= len(self._recent)
                self._recent.clear()
            self._paused = paused

    def clear(self) -> float:
        with self._lock:
            self._fade_out()
            self._waiting.clear()
            self._recent.clear()
            played, self._played = self._played, 0
        return played * BLOCK_S

    def next_block(self) -> tuple[Samples, Samples] | None:
        with self._lock:
            if self._fading:
                pair, self._fading = self._fading, None
                return pair
            if self._paused or not self._waiting:
                self._sounding = False
                return None
            pair = self._waiting.popleft()
            self._recent.append(pair)
            self._played += 1
            if not self._sounding:
                self._sounding = True
                return _ramp(pair, 0, 1)
            return pair

    def _fade_out(self) -> None:
        """A sound cut off square clicks."""
        if self._sounding and self._waiting:
            self._fading = _ramp(self._waiting[0], 1, 0)
        self._sounding = False


def _ramp(pair: tuple[Samples, Samples], start: float, end: float) -> tuple[Samples, Samples]:
    device, reference = (b * np.linspace(start, end, len(b), dtype=np.float32) for b in pair)
    return device, reference


class EchoReference:
    """Pairs each microphone block with a speaker block, at a steady offset ahead of its echo."""

    WINDOW_BLOCKS = 50
    SLACK_BLOCKS = 3

    def __init__(self) -> None:
        self._blocks: deque[Samples] = deque(maxlen=100)
        self._backlogs: list[int] = []

    def add(self, block: Samples) -> None:
        self._blocks.append(block)

    def take(self) -> Samples:
        self._backlogs.append(len(self._blocks))
        if len(self._backlogs) == self.WINDOW_BLOCKS:
            # A backlog that never drains would deliver the reference after its own echo.
            if (standing := min(self._backlogs)) > self.SLACK_BLOCKS:
                for _ in range(standing - 1):
                    self._blocks.popleft()
            self._backlogs.clear()
        return self._blocks.popleft() if self._blocks else SILENCE
