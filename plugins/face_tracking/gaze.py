"""From a place in a picture to the head angles that look at it."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

# A picture may be older than its timestamp by this much: cameras and networks both buffer.
UNKNOWN_DELAY_S = 0.3
HISTORY_S = 3


class Direction(NamedTuple):
    yaw: float  # to the left
    pitch: float  # up


AHEAD = Direction(0, 0)


def nearest(to: Direction, among: list[Direction], slack: float = 0.0) -> Direction:
    """The direction nearest `to` in the span of these, widened by `slack`."""
    axes = zip(to, zip(*among, strict=True), strict=True)
    return Direction(*(min(max(ends) + slack, max(min(ends) - slack, at)) for at, ends in axes))


@dataclass(frozen=True)
class View:
    """One picture's lens, and every pose that the head may have had when it was taken."""

    width: int
    height: int
    field_of_view: float
    poses: list[Direction]

    @property
    def focal(self) -> float:
        return self.width / 2 / math.tan(self.field_of_view / 2)

    def directions(self, x: float, y: float) -> list[Direction]:
        """Where this pixel lies, for each of the poses."""
        left, up = (self.width / 2 - x) / self.focal, (self.height / 2 - y) / self.focal
        directions = []
        for yaw, pitch in self.poses:
            ahead = math.cos(pitch) - up * math.sin(pitch)
            rise = math.sin(pitch) + up * math.cos(pitch)
            elevation = math.atan2(rise, math.hypot(ahead, left))
            directions.append(Direction(yaw + math.atan2(left, ahead), elevation))
        return directions


class HeadHistory:
    def __init__(self) -> None:
        self._poses: deque[tuple[float, Direction]] = deque()

    def add(self, time: float, pose: Direction) -> None:
        self._poses.append((time, pose))
        while self._poses[0][0] < time - HISTORY_S:
            self._poses.popleft()

    def around(self, time: float) -> list[Direction]:
        """The poses, oldest first, that a picture stamped with this time may have been taken at."""
        since = time - UNKNOWN_DELAY_S
        before = [pose for at, pose in self._poses if at < since][-1:]
        during = [pose for at, pose in self._poses if since <= at <= time]
        after = [pose for at, pose in self._poses if at > time][:1]
        return before + during + after or [AHEAD]
