"""Smooth ways from one pose to another."""

from companiond.hal.motion.pose import Pose

PEAK_TO_MEAN_SPEED = 1.5


def eased(share: float) -> float:
    return share * share * (3 - 2 * share) if share < 1 else 1


def between(start: Pose, goal: Pose, share: float) -> dict[str, float]:
    """On the straight line, leaving and arriving at no speed."""
    return {joint: start[joint] + eased(share) * (goal[joint] - start[joint]) for joint in goal}


def seconds_between(start: Pose, goal: Pose, speeds: Pose) -> float:
    """Long enough that no joint is held back, since all must keep in step to keep the balance."""
    return max(
        (PEAK_TO_MEAN_SPEED * abs(goal[joint] - start[joint]) / speeds[joint] for joint in goal),
        default=0,
    )
