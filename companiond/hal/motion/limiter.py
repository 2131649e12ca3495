"""The limits on position, speed and acceleration, which every driver applies below all plugins."""

import math
from collections.abc import Mapping

from companiond.hal.motion.pose import Pose, Range

# A loop that stalled makes up no more than this, or its next command would be a leap.
LONGEST_STEP_S = 0.05


class Limiter:
    """Turns any stream of targets into commands within the limits. It reads no clock.

    Joints go by the body's own names. One that has not been adopted is never commanded.
    """

    def __init__(
        self,
        ranges: Mapping[str, Range],
        max_speed: float,
        max_acceleration: float,
        slower: Mapping[str, float] | None = None,
    ) -> None:
        """`slower` gives a lower top speed to the joints that it names."""
        self._ranges = dict(ranges)
        self._top_speeds = {j: min(max_speed, (slower or {}).get(j, max_speed)) for j in ranges}
        self._acceleration = max_acceleration
        self._positions: dict[str, float] = {}
        self._speeds: dict[str, float] = {}
        self._targets: dict[str, float] = {}  # a joint without one brakes and stays put
        self._time: float | None = None

    @property
    def moving(self) -> bool:
        return bool(self._targets) or any(self._speeds.values())

    def adopt(self, measured: Pose) -> None:
        """Hold these joints where they were found, even out of range: at start and on recovery."""
        for joint, angle in self._usable(measured).items():
            self._positions[joint], self._speeds[joint] = angle, 0.0
            self._targets.pop(joint, None)

    def aim(self, targets: Pose) -> None:
        """Joints not named keep their targets. Unknown joints, NaN and infinity are ignored."""
        for joint, angle in self._usable(targets).items():
            if joint in self._positions:
                low, high = self._ranges[joint]
                self._targets[joint] = min(high, max(low, angle))

    def halt(self) -> None:
        """Brake as hard as the limit allows, and stay there."""
        self._targets.clear()

    def step(self, time: float) -> dict[str, float]:
        """The command for each adopted joint at this time, in seconds."""
        if math.isfinite(time):
            elapsed = 0.0 if self._time is None else min(time - self._time, LONGEST_STEP_S)
            self._time = time
            if elapsed > 0:
                for joint, speed in self._speeds.items():
                    if speed or joint in self._targets:
                        self._advance(joint, elapsed)
        return dict(self._positions)

    def _advance(self, joint: str, elapsed: float) -> None:
        position, speed = self._positions[joint], self._speeds[joint]
        gap = self._targets.get(joint, position) - position
        change = self._acceleration * elapsed
        # The fastest speed from which, after this step, it can still brake short of the target.
        safe = math.sqrt(change**2 + 2 * self._acceleration * abs(gap)) - change
        wanted = math.copysign(min(safe, self._top_speeds[joint]), gap)
        if abs(gap) < 1e-6:
            wanted = 0.0
            if abs(speed) <= change:
                self._targets.pop(joint, None)
        self._speeds[joint] = speed = min(speed + change, max(speed - change, wanted))
        self._positions[joint] = position + speed * elapsed

    def _usable(self, pose: Pose) -> dict[str, float]:
        return {
            joint: float(angle)
            for joint, angle in pose.items()
            if joint in self._ranges and math.isfinite(angle)
        }
