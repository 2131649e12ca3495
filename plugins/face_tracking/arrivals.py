"""When a face is someone arriving, and whether this is a moment to greet them."""

import math

IN_VIEW_S = 0.5  # someone passing the door is not greeted
SILENCE_S = 2  # after a sound, to learn whether it was meant for the robot
TOO_LATE_S = 15


class Arrivals:
    def __init__(self, away_s: float) -> None:
        self._away_s = away_s
        self._company_at = self._sound_at = -math.inf
        self._arrived_at: float | None = None
        self._hearing = False

    def conversed(self, time: float) -> None:
        """The robot spoke, or was spoken to. Whoever is there needs no greeting."""
        self._company_at, self._arrived_at = time, None

    def heard(self, time: float, going_on: bool) -> None:
        """A sound began or ended. It may be a cough or a television, so it only delays."""
        self._hearing, self._sound_at = going_on, time

    def saw_face(self, time: float) -> bool:
        """Whether to greet now. True at most once for each arrival."""
        if self._arrived_at is None or time - self._arrived_at > TOO_LATE_S:
            self._arrived_at = time if time - self._company_at >= self._away_s else None
        if self._arrived_at is None:
            self._company_at = time
            return False
        stayed_s = time - self._arrived_at
        if stayed_s < IN_VIEW_S:
            return False
        self._company_at = time
        if self._hearing or time - self._sound_at < SILENCE_S:
            return False
        self._arrived_at = None
        return True
