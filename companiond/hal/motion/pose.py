"""The joints that plugins name, whatever the body, and how a body maps them to its own.

At zero the robot is upright and looks straight ahead, with straight arms hanging at its sides and
its palms towards its legs. Left and right are the robot's own, and the same numbers on both sides
give mirror images. Each arm's joints are listed from the torso outwards.
"""

from collections.abc import Mapping
from dataclasses import dataclass

Pose = Mapping[str, float]
Range = tuple[float, float]

ARM_JOINTS = (
    "shoulder_pitch",  # the arm swings forwards and up: at π/2 it points straight ahead
    "shoulder_roll",  # the arm lifts away from the side: at π/2 it points sideways
    "arm_twist",  # the upper arm turns so that a bent forearm swings outwards
    "elbow",  # bends as a person's does: from a hanging arm, the forearm comes forwards
    "elbow_out",  # for an elbow that hinges sideways: the forearm goes on the way the roll went
    "wrist",  # the forearm turns so that a palm held out in front faces up at π/2
    "hand",  # not an angle: 0 is shut and 1 is open
)
JOINTS = (
    "head_yaw",  # to the left
    "head_pitch",  # up
    "lean",  # the torso tips forwards, from wherever the stance holds it
    *(f"{side}_{joint}" for side in ("left", "right") for joint in ARM_JOINTS),
)


@dataclass(frozen=True)
class Link:
    """One of a body's own joints stands at `offset + scale * pose[source]`."""

    source: str
    scale: float = 1.0
    offset: float = 0.0


@dataclass(frozen=True)
class Retargeting:
    """`links` is keyed by the body's own joint names.

    Several may follow one source, as two hips follow `lean`; the first is the one read back.
    Where a stance moves a linked joint, pass that stance's angles as `base`, which is added.
    """

    links: Mapping[str, Link]

    def to_body(self, pose: Pose, base: Pose | None = None) -> dict[str, float]:
        return {
            joint: self._zero(joint, base) + link.scale * pose[link.source]
            for joint, link in self.links.items()
            if link.source in pose
        }

    def from_body(self, angles: Pose, base: Pose | None = None) -> dict[str, float]:
        return {
            link.source: (angles[joint] - self._zero(joint, base)) / link.scale
            for joint, link in reversed(list(self.links.items()))
            if joint in angles
        }

    def ranges(self, limits: Mapping[str, Range], base: Pose | None = None) -> dict[str, Range]:
        """How far each source can go before any joint that follows it meets its limit."""
        found: dict[str, Range] = {}
        for joint, link in self.links.items():
            zero = self._zero(joint, base)
            low, high = sorted((end - zero) / link.scale for end in limits[joint])
            known_low, known_high = found.get(link.source, (low, high))
            found[link.source] = max(low, known_low), min(high, known_high)
        return found

    def _zero(self, joint: str, base: Pose | None) -> float:
        return self.links[joint].offset + (base or {}).get(joint, 0.0)
