"""From the poses that are asked for to the joints' targets, with harsh steps softened."""

from companiond.hal.dynamixel.glides import PEAK_TO_MEAN_SPEED, eased
from companiond.hal.dynamixel.stances import Stances
from companiond.hal.motion.limiter import Limiter
from companiond.hal.motion.pose import Pose

EASING_SPEED = 0.6  # rad/s at the peak
# Leaning moves the whole weight, and hips and ankles must keep in step: limiting each joint by
# itself lets a plugin rock the robot off its feet.
LEAN_SPEED, LEAN_ACCELERATION = 0.3, 0.6


class Aiming:
    """After trouble, a joint's first target may be far from where it hangs. That gap closes slowly.

    A move that starts from the measured pose has no gap, and passes unchanged.
    """

    def __init__(self, stances: Stances, after_trouble: bool) -> None:
        self._stances, self._after_trouble = stances, after_trouble
        self._targets: dict[str, float] = {}
        self._aimed: set[str] = set()
        self._gaps: dict[str, tuple[float, float]] = {}  # how wide, and since when
        self._leaning: tuple[Limiter, str] | None = None

    def halt(self) -> None:
        self._aimed -= self._gaps.keys()
        self._targets, self._gaps, self._leaning = {}, {}, None

    def aim(self, pose: Pose, stance: str | None, commanded: Pose, now: float) -> None:
        if stance and "lean" in pose:
            if not self._leaning:
                lean = Limiter(self._stances.ranges[stance], LEAN_SPEED, LEAN_ACCELERATION)
                lean.adopt({"lean": self._stances.to_pose(commanded, stance).get("lean", 0)})
                self._leaning = lean, stance
            self._leaning[0].aim({"lean": pose["lean"]})
        upper = {source: angle for source, angle in pose.items() if source != "lean"}
        for joint, target in self._stances.to_joints(upper, stance).items():
            if self._after_trouble and joint not in self._aimed:
                self._aimed.add(joint)
                self._gaps[joint] = commanded[joint] - target, now
            self._targets[joint] = target

    def targets(self, now: float) -> dict[str, float]:
        targets = dict(self._targets)
        for joint, (gap, since) in list(self._gaps.items()):
            covered = (now - since) * EASING_SPEED / PEAK_TO_MEAN_SPEED
            if covered < abs(gap):
                targets[joint] += gap * (1 - eased(covered / abs(gap)))
            else:
                del self._gaps[joint]
        if self._leaning:
            lean, stance = self._leaning
            targets |= self._stances.to_joints(lean.step(now), stance)
        return targets
