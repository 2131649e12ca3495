"""Smooth ways from one pose to another."""

from collections.abc import Iterable

from companiond.hal.motion.pose import Pose

PEAK_TO_MEAN_SPEED = 1.5
EASING_SPEED = 0.6  # rad/s at the peak


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share) if share < 1 else 1


def between(start: Pose, goal: Pose, share: float) -> dict[str, float]:
    """On the straight line, leaving and arriving at no speed."""
    return {joint: start[joint] + _eased(share) * (goal[joint] - start[joint]) for joint in goal}


def seconds_between(start: Pose, goal: Pose, speeds: Pose) -> float:
    """Long enough that no joint is held back, since all must keep in step to keep the balance."""
    return max(
        (PEAK_TO_MEAN_SPEED * abs(goal[joint] - start[joint]) / speeds[joint] for joint in goal),
        default=0,
    )


class Easing:
    """After trouble, a joint's first target may be far from where it hangs. That gap closes slowly.

    A move that starts from the measured pose has no gap, and passes unchanged.
    """

    def __init__(self, joints: Iterable[str]) -> None:
        self._waiting = set(joints)
        self._gaps: dict[str, tuple[float, float]] = {}  # how wide, and since when

    def interrupt(self) -> None:
        self._waiting |= self._gaps.keys()
        self._gaps = {}

    def apply(self, targets: Pose, commanded: Pose, now: float) -> dict[str, float]:
        for joint in self._waiting & targets.keys():
            self._waiting.remove(joint)
            self._gaps[joint] = commanded[joint] - targets[joint], now
        eased = dict(targets)
        for joint, (gap, since) in list(self._gaps.items()):
            covered = (now - since) * EASING_SPEED / PEAK_TO_MEAN_SPEED
            if covered < abs(gap):
                eased[joint] += gap * (1 - _eased(covered / abs(gap)))
            else:
                del self._gaps[joint]
        return eased
