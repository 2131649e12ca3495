"""Where the legs are with respect to the stances, and what the rest may do there."""

import math

from companiond.hal.dynamixel.description import Description
from companiond.hal.dynamixel.glides import between
from companiond.hal.motion.pose import Pose, Range

IN_STANCE = 0.12
NEAR_THE_WAY = 0.35  # how far a leg joint may be from the line between the stances
PLACES_ON_THE_WAY = 20


class Stances:
    """A stance of None is any other place: there the arms and head move, and the legs do not."""

    def __init__(self, description: Description) -> None:
        self._description = description
        self._retargeting = description.retargeting
        self.legs: dict[str | None, Pose] = {None: {}}
        self.ranges: dict[str | None, dict[str, Range]] = {}
        self.rest: dict[str | None, Pose] = {}
        for name in description.stances:
            self.legs[name] = {leg: description.angles(name)[leg] for leg in description.legs}
        for stance, legs in self.legs.items():
            reach = {"lean": (0.0, 0.0)} | description.stance(stance).reach
            self.ranges[stance] = {
                source: _overlap(ends, reach.get(source, ends))
                for source, ends in self._retargeting.ranges(description.limits, legs).items()
            }
            if not stance and "lean" in self.ranges[stance]:
                self.ranges[stance]["lean"] = 0, 0
            self.rest[stance] = self.to_pose(description.angles(stance), stance)

    def to_pose(self, angles: Pose, stance: str | None) -> dict[str, float]:
        pose = self._retargeting.from_body(angles, self.legs[stance])
        return pose if stance or "lean" not in pose else pose | {"lean": 0.0}

    def to_joints(self, pose: Pose, stance: str | None) -> dict[str, float]:
        ranges = self.ranges[stance]
        within = {
            source: min(ranges[source][1], max(ranges[source][0], angle))
            for source, angle in pose.items()
            if source in ranges and math.isfinite(angle) and (stance or source != "lean")
        }
        return self._retargeting.to_body(within, self.legs[stance])

    def recognise(self, angles: Pose) -> str | None:
        return next(
            (name for name in self._description.stances if self._gap(angles, name) < IN_STANCE),
            None,
        )

    def on_the_way(self, angles: Pose) -> bool:
        """Whether a straight line from here to either stance can be trusted to stay upright."""
        ends = [self.legs[name] for name in self._description.stances]
        return bool(self.recognise(angles)) or any(
            _furthest(between(ends[0], ends[-1], place / PLACES_ON_THE_WAY), angles) < NEAR_THE_WAY
            for place in range(PLACES_ON_THE_WAY + 1)
        )

    def _gap(self, angles: Pose, stance: str) -> float:
        lean = self.to_pose(angles, stance).get("lean", 0)
        leaning = self.to_joints({"lean": lean}, stance)
        return _furthest(
            {leg: leaning.get(leg, at) for leg, at in self.legs[stance].items()}, angles
        )


def _overlap(possible: Range, allowed: Range) -> Range:
    low, high = (min(possible[1], max(possible[0], end)) for end in allowed)
    return low, high


def _furthest(wanted: Pose, angles: Pose) -> float:
    return max((abs(angles.get(joint, math.inf) - wanted[joint]) for joint in wanted), default=0)
