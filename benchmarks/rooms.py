"""A simulated path from the speaker back to the microphone."""

import numpy as np

DELAY_SAMPLES = 1_600
RING_SAMPLES = 2_000


class Echo:
    """Call it with each block that is played, for the block of echo that is heard."""

    def __init__(self, gain: float) -> None:
        ring = np.random.default_rng(1).normal(size=RING_SAMPLES)
        ring *= np.geomspace(1, 1e-3, RING_SAMPLES)
        ring[0] = 6
        self._response = gain * ring / np.linalg.norm(ring)
        self._ahead = np.zeros(DELAY_SAMPLES + RING_SAMPLES + 159)

    def __call__(self, block: np.ndarray) -> np.ndarray:
        if block.any():
            self._ahead[DELAY_SAMPLES:] += np.convolve(block, self._response)
        heard, self._ahead = self._ahead[:160], np.pad(self._ahead[160:], (0, 160))
        return heard
