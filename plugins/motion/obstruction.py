"""Notice a joint that does not follow its command: someone may be holding it, or in its way."""

from companiond.hal.motion import Reading
from companiond.hal.motion.pose import Pose
from companiond_plugins.motion.library import is_hand

FAR_BEHIND = 0.35  # radians
PROGRESS = 0.04
STUCK_AFTER_S = 0.4


class ObstructionWatch:
    """Time is that of the readings, so that a slow link is not taken for a stuck joint."""

    def __init__(self) -> None:
        self._behind: dict[str, tuple[float, float]] = {}  # since when, and at what angle

    def is_stuck(self, commanded: Pose, reading: Reading) -> bool:
        behind = {}
        for joint, angle in commanded.items():
            measured = reading.pose.get(joint, angle)
            if abs(measured - angle) > FAR_BEHIND and not is_hand(joint):
                since = self._behind.get(joint)
                stalled = since and abs(measured - since[1]) < PROGRESS
                behind[joint] = since if since and stalled else (reading.time, measured)
        self._behind = behind
        return any(reading.time - time >= STUCK_AFTER_S for time, _ in behind.values())
