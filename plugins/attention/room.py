"""Tell a room with a television in it from one with a person, by the timing of the talk alone.

A person stops to hear the answer. A television never does.
"""

from dataclasses import dataclass
from enum import Enum, auto

BREATH_S = 2.0  # a silence no longer than this does not break the talk
TURN_GAP_S = 3.0  # and one this long ends it, unless it has already run on
SILENCE_WEIGHT = 4  # each further second of silence cancels this many of talk
LISTENED_S = 60  # as does a reply that was heard out in silence
DOUBT_AFTER_TURNS = 3
DOUBT_AFTER_S = 6
LONGEST_TURN_S = 75
BACKGROUND_AFTER_S = 85
MOST_S = 110


class Mood(Enum):
    QUIET = auto()
    DOUBTFUL = auto()  # a television just switched on, or a person telling a long story
    BACKGROUND = auto()


@dataclass
class Room:
    unbroken_s: float = 0.0  # talk that no silence has yet cancelled
    turns: int = 0  # in that talk
    last_end_s: float = float("-inf")
    background: bool = False

    def mood(self, start_s: float, talk_s: float = 0.0) -> Mood:
        """For a turn that began at this time and holds this much talk."""
        unbroken_s = self._left_at(start_s)
        if unbroken_s and self.background:
            return Mood.BACKGROUND
        runs_on = self.turns >= DOUBT_AFTER_TURNS and unbroken_s >= DOUBT_AFTER_S
        return Mood.DOUBTFUL if runs_on or talk_s >= LONGEST_TURN_S else Mood.QUIET

    def heard(self, start_s: float, end_s: float, talk_s: float) -> None:
        self._fall_to(self._left_at(start_s))
        self.unbroken_s = min(MOST_S, self.unbroken_s + talk_s)
        self.turns += 1
        self.last_end_s = end_s
        self.background |= self.unbroken_s >= BACKGROUND_AFTER_S

    def listened(self) -> None:
        """The robot spoke to the end, and nobody talked over it."""
        self._fall_to(max(0.0, self.unbroken_s - LISTENED_S))

    def _left_at(self, time_s: float) -> float:
        gap_s = time_s - self.last_end_s
        if gap_s >= TURN_GAP_S and self.turns < DOUBT_AFTER_TURNS and not self.background:
            return 0.0
        return max(0.0, self.unbroken_s - SILENCE_WEIGHT * max(0.0, gap_s - BREATH_S))

    def _fall_to(self, unbroken_s: float) -> None:
        self.unbroken_s = unbroken_s
        if not unbroken_s:
            self.turns, self.background = 0, False
