"""Take the robot's own voice out of the microphone's sound.

WebRTC's canceller lets no echo through, but it also mutes much of a person who talks over the
robot, even where there is no echo at all. So the microphone is passed on untouched whenever it is
louder than this room's echo could be.
"""

from collections import deque

from pywebrtc_audio import EchoCanceller

from companiond.events import SAMPLE_RATE, Samples
from companiond_plugins.hearing.activity import level

ECHO_BLOCKS = 70  # buffers, a wireless speaker and the room's ring together
PLAYING = 0.003
ON_ITS_WAY_BLOCKS = 20
TRUSTED_AFTER_BLOCKS = 30
MARGIN = 8
HOLD_BLOCKS = 15
# With this little coupling, the echo is lost in the microphone's own noise.
NO_ECHO = 0.01


class EchoRemover:
    def __init__(self) -> None:
        self._canceller = EchoCanceller(SAMPLE_RATE)
        self._played: deque[float] = deque([0.0], maxlen=ECHO_BLOCKS)
        self._ratios: deque[float] = deque(maxlen=300)
        self._coupling: float | None = None
        self._playing_for = self._hold = 0

    def process(self, microphone: Samples, playback: Samples) -> Samples:
        cancelled: Samples = self._canceller.process(microphone, playback)
        self._played.append(level(playback))
        loudest = max(self._played)
        if loudest < PLAYING:
            self._playing_for = 0
            return microphone
        self._playing_for += 1
        heard = level(microphone)
        if self._playing_for > ON_ITS_WAY_BLOCKS and self._played[-1] > PLAYING:
            self._learn(heard / loudest)
        if self._coupling is not None and heard > MARGIN * self._coupling * loudest:
            self._hold = HOLD_BLOCKS if self._coupling < NO_ECHO else 1
        if self._hold:
            self._hold -= 1
            return microphone
        return cancelled

    def _learn(self, ratio: float) -> None:
        self._ratios.append(ratio)
        if len(self._ratios) >= TRUSTED_AFTER_BLOCKS:
            # Not the largest: some of these blocks hold the person's voice.
            self._coupling = sorted(self._ratios)[len(self._ratios) * 7 // 10]
