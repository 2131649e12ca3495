"""Take the robot's own voice out of the microphone's sound.

WebRTC's canceller lets no echo through, but it also mutes much of a person who talks over the
robot, even where there is no echo at all. So the microphone is passed on untouched whenever it is
louder than this room's echo could be, and words are read from a plain subtraction of the echo
where that works well enough.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from pywebrtc_audio import EchoCanceller

from companiond.events import SAMPLE_RATE, Samples
from companiond_plugins.hearing.activity import level
from companiond_plugins.hearing.echo_path import EchoPath

ECHO_BLOCKS = 70  # buffers, a wireless speaker and the room's ring together
PLAYING = 0.003
ON_ITS_WAY_BLOCKS = 20
TRUSTED_AFTER_BLOCKS = 30
# In the first sound after a start, the canceller lets echo through while it finds the delay.
SETTLING_BLOCKS = 140
MARGIN = 8
HOLD_BLOCKS = 15
# With this little coupling, the echo is lost in the microphone's own noise.
NO_ECHO = 0.01
PATH_FITS_BELOW = 0.35
# However well the path fits, a sound that it has not met before leaves this much of its echo.
LEAST_SHARE_LEFT = 0.07


class Cleaned(NamedTuple):
    for_detection: Samples
    for_words: Samples


class EchoRemover:
    def __init__(self) -> None:
        self._canceller = EchoCanceller(SAMPLE_RATE)
        self._played: deque[float] = deque([0.0], maxlen=ECHO_BLOCKS)
        self._ratios: deque[float] = deque(maxlen=300)
        self._path, self._share_left = EchoPath(), 1.0
        self._gains: deque[float] = deque(maxlen=10)
        self._left_over: deque[float] = deque(maxlen=100)
        self._coupling: float | None = None
        self._playing_for = self._played_in_all = self._hold = self._stands_out = 0

    @property
    def _path_fits(self) -> bool:
        return self._share_left < PATH_FITS_BELOW

    def process(self, microphone: Samples, playback: Samples) -> Cleaned:
        cancelled: Samples = self._canceller.process(microphone, playback)
        self._played.append(level(playback))
        loudest = max(self._played)
        if loudest < PLAYING:
            self._playing_for = 0
            return Cleaned(microphone, microphone)
        self._playing_for += 1
        self._played_in_all += 1
        if self._played_in_all < SETTLING_BLOCKS:
            cancelled = np.zeros_like(cancelled)
        heard, subtracted = level(microphone), self._path.subtract(microphone, playback)
        rest = level(subtracted)
        if self._playing_for > ON_ITS_WAY_BLOCKS and self._played[-1] > PLAYING:
            self._learn(heard / loudest, rest / (heard + 1e-9))
        self._gains.append(rest**2 - heard**2)
        # Subtracting along a path that has changed adds sound, and a person's voice does not.
        if self._path_fits and self._coupling and sum(self._gains) < 0:
            echo_left = max(self._share_left, LEAST_SHARE_LEFT) * self._coupling * loudest
            self._stands_out = HOLD_BLOCKS if rest > MARGIN * echo_left else self._stands_out - 1
            if self._stands_out > 0:
                cancelled = subtracted
        if self._coupling is not None and heard > MARGIN * self._coupling * loudest:
            self._hold = HOLD_BLOCKS if self._coupling < NO_ECHO else 1
        self._hold = max(-1, self._hold - 1)
        safe = microphone if self._hold >= 0 else cancelled
        no_echo = self._coupling is not None and self._coupling < NO_ECHO
        return Cleaned(safe, microphone if no_echo else subtracted if self._path_fits else safe)

    def _learn(self, ratio: float, left_over: float) -> None:
        self._ratios.append(ratio)
        self._left_over.append(left_over)
        if len(self._ratios) >= TRUSTED_AFTER_BLOCKS:
            # Not the largest: some of these blocks hold the person's voice.
            self._coupling = sorted(self._ratios)[len(self._ratios) * 7 // 10]
            self._share_left = sorted(self._left_over)[len(self._left_over) // 2]
