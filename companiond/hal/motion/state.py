"""What a plugin may know of the body, and the rules about when it may move."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from companiond.config.schema import LimitSettings
from companiond.hal.motion import Reading
from companiond.hal.motion.pose import Pose, Range
from companiond.motion_events import MotionHalted

NO_BODY = "I have no body that moves"
BUSY = "I am in the middle of another move"


@dataclass(frozen=True)
class BodyState:
    """Every reason is worded to be spoken after "because"."""

    ranges: Mapping[str, Range] = field(default_factory=dict)
    rest: Pose = field(default_factory=dict)
    stances: frozenset[str] = frozenset()
    stance: str | None = None
    reading: Reading | None = None
    refusal: str | None = NO_BODY  # why no joint would move now
    busy: str | None = None  # while it changes its stance or travels
    base_refusal: str | None = NO_BODY
    asleep: bool = False
    halts: int = 0
    halted: MotionHalted | None = None  # until `Resume`
    limits: LimitSettings = field(default_factory=LimitSettings)

    def objection(self, kind: str, requested: bool) -> str | None:
        """Why it may not now "pose" its joints, "travel", or take the stance that `kind` names."""
        if not self.ranges and self.refusal == NO_BODY:
            return NO_BODY
        if kind in ("stand", "sit") and kind not in self.stances:
            return "my body is not built for it"
        if kind in self.limits.never:
            return "my owner has switched that off"
        if not (requested or kind == "pose" or kind in self.limits.unasked):
            return "nobody asked me to"
        if self.asleep and kind != "limp":
            return "I am asleep"
        if self.halted and not requested:
            return self.halted.reason
        if self.busy:
            return self.busy
        if kind == "travel":
            return self.base_refusal
        # Taking a stance is what turns the motors on, so there the driver has the last word.
        return self.refusal if kind == "pose" else None
