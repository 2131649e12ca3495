"""NAOqi speaks of its own accord, as when its chest button is pressed. That is not the person."""

import math
import time

from companiond.hal.naoqi.connection import Connection
from companiond.hal.naoqi.link import Link, Part
from companiond.hal.naoqi.timeline import Timeline, block_at

# A flag that sticks must not leave the robot deaf.
LONGEST_S = 10


class Announcements(Part):
    period_s = 0.05

    def __init__(self, link: Link, timeline: Timeline) -> None:
        super().__init__(link)
        self._timeline = timeline
        self._done: object = None
        self._began_at = -math.inf

    def tick(self, robot: Connection) -> None:
        asked = time.monotonic()
        done = robot.attempt("ALMemory.getData", "ALTextToSpeech/TextDone")
        now = time.monotonic()
        if done != 0:
            self._began_at = -math.inf
        elif self._done and not self._timeline.is_reciting(block_at(asked)):
            self._began_at = asked - self.period_s
        self._done = done
        if now - self._began_at < LONGEST_S:
            self._timeline.announcing(self._began_at, now)
