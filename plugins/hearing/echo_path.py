"""Learn the path from speaker to microphone, and subtract what travels along it.

This is a partitioned frequency-domain Kalman filter. It leaves more echo than WebRTC's canceller,
but it never touches the person's voice.
"""

import numpy as np

from companiond.events import BLOCK, Samples

PARTITIONS = 45
FIRST_UNCERTAINTY = 0.05
KEEP = 0.999  # the rest is how much the path may drift in a block
SMOOTHING = 0.5


class EchoPath:
    def __init__(self) -> None:
        shape = (PARTITIONS, BLOCK + 1)
        self._played = np.zeros(shape, np.complex64)
        self._weights = np.zeros(shape, np.complex64)
        self._uncertainty = np.full(shape, FIRST_UNCERTAINTY, np.float32)
        self._near_power = np.zeros(BLOCK + 1, np.float32)
        self._previous: Samples = np.zeros(BLOCK, np.float32)

    def subtract(self, microphone: Samples, playback: Samples) -> Samples:
        played = self._played = np.roll(self._played, 1, axis=0)
        played[0] = np.fft.rfft(np.concatenate([self._previous, playback]))
        self._previous = playback
        echo = np.fft.irfft((self._weights * played).sum(0))[BLOCK:]
        rest: Samples = (microphone - echo).astype(np.float32)

        error = np.fft.rfft(np.concatenate([np.zeros_like(rest), rest]))
        self._near_power += SMOOTHING * (np.abs(error) ** 2 - self._near_power)
        doubt = self._uncertainty * np.abs(played) ** 2
        total = doubt.sum(0) + 2 * self._near_power + 1e-9
        step = np.fft.irfft(self._uncertainty * played.conj() * (error / total))
        self._weights += np.fft.rfft(step[:, :BLOCK], 2 * BLOCK)
        self._uncertainty *= KEEP * (1 - 0.5 * doubt / total)
        self._uncertainty += (1 - KEEP) * (np.abs(self._weights) ** 2 + FIRST_UNCERTAINTY / 100)
        return rest
