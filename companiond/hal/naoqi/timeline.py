"""What the robot was sounding at each moment, so that it never takes that for the person.

Sound goes both ways in lumps, over a network. Both sides therefore count 10 ms blocks on this
computer's clock, instead of pairing blocks as they come.
"""

import math
import threading
from collections import deque

from companiond.events import BLOCK_S, Samples
from companiond.hal.playback import SILENCE

KEPT_BLOCKS = 500
# The room rings for a moment after the robot's own voice has finished.
RINGING_S = 0.25


def block_at(time: float) -> int:
    return round(time / BLOCK_S)


class Timeline:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._played: dict[int, Samples] = {}
        self._recitals: deque[tuple[float, float]] = deque(maxlen=10)  # first and last blocks
        self._announcement = range(0)

    def add(self, number: int, block: Samples) -> None:
        with self._lock:
            self._played[number] = block
            if len(self._played) > KEPT_BLOCKS:
                del self._played[next(iter(self._played))]

    def played(self, number: int) -> Samples:
        return self._played.get(number, SILENCE)

    def begin_recital(self, time: float) -> None:
        with self._lock:
            self._recitals.append((block_at(time), math.inf))

    def end_recital(self, time: float) -> None:
        with self._lock:
            self._recitals[-1] = self._recitals[-1][0], block_at(time + RINGING_S)

    def announcing(self, since: float, now: float) -> None:
        """NAOqi is speaking of its own accord. Unless this is repeated, it is taken to be over."""
        self._announcement = range(block_at(since), block_at(now + RINGING_S))

    def is_reciting(self, number: int) -> bool:
        with self._lock:
            return any(first <= number <= last for first, last in self._recitals)

    def is_muted(self, number: int) -> bool:
        """The robot's own voice gives the echo canceller nothing to go by."""
        return number in self._announcement or self.is_reciting(number)


class CaptureClock:
    """Numbers the microphone's blocks, going by the recent buffer that was delayed least.

    The numbers run on without a jump for as long as they can, since the echo canceller must
    learn the room again after each. They err late, which puts the reference ahead of its echo.
    """

    WINDOW_S = 1.5
    MARGIN_BLOCKS, SLACK_BLOCKS = 3, 8

    def __init__(self) -> None:
        self._blocks = 0
        self._offset: int | None = None
        self._recent: deque[tuple[float, int]] = deque()

    def number(self, count: int, arrived: float) -> range:
        """The numbers of `count` blocks that have just arrived."""
        self._blocks += count
        self._recent.append((arrived, block_at(arrived) - self._blocks))
        while self._recent[0][0] < arrived - self.WINDOW_S:
            self._recent.popleft()
        least = min(offset for _, offset in self._recent)
        if self._offset is None or not 0 <= self._offset - least <= self.SLACK_BLOCKS:
            self._offset = least + self.MARGIN_BLOCKS
        return range(self._offset + self._blocks - count, self._offset + self._blocks)
