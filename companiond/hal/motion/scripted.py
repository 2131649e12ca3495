"""Joints, a base and lights for scripted tests. They run on the event loop's time."""

import asyncio

from companiond.config.schema import LimitSettings
from companiond.hal.motion import Reading
from companiond.hal.motion.limiter import Limiter
from companiond.hal.motion.pose import JOINTS, Pose, Range

STEP_S = 0.01
EFFORT_S = 3


class ScriptedDevice:
    problem: str | None = None

    def details(self) -> dict[str, object]:
        return {}


class ScriptedJoints(ScriptedDevice):
    """Perfect motors behind the real limiter. A test may set any attribute."""

    def __init__(self, limits: LimitSettings) -> None:
        self.ranges: dict[str, Range] = {
            joint: (0.0, 1.0) if joint.endswith("hand") else (-2.6, 2.6)
            for joint in JOINTS
            if not joint.endswith("elbow_out")
        }
        self.rest = dict.fromkeys(self.ranges, 0.0)
        self.stances = frozenset({"stand", "sit"})
        self.stance: str | None = "stand"
        self.refusal: str | None = None
        self.gripped: dict[str, float] = {}  # joints that someone is holding at these angles
        self.history: list[Reading] = []
        self.commanded: Pose = self.rest
        self.aims = 0
        self.limiter = Limiter(self.ranges, limits.max_speed, limits.max_acceleration)
        self.limiter.adopt(self.rest)
        self._step()

    def reading(self) -> Reading | None:
        return None if self.problem else self.history[-1]

    def aim(self, pose: Pose) -> None:
        self.aims += 1
        if not self.refusal:
            self.limiter.aim(pose)

    async def take_stance(self, stance: str) -> None:
        self.stance = self.refusal = None
        self.limiter.aim(self.rest)
        await asyncio.sleep(EFFORT_S)
        self.stance = "sit" if stance == "limp" else stance
        self.refusal = "my motors are off" if stance == "limp" else None

    def halt(self) -> None:
        self.limiter.halt()

    def _step(self) -> None:
        loop = asyncio.get_running_loop()
        self.commanded = self.limiter.step(loop.time())
        measured = {**self.commanded, **self.gripped}
        pose = {joint: measured[joint] for joint in self.ranges}
        self.history.append(Reading(loop.time(), pose, pose))
        loop.call_later(STEP_S, self._step)


class ScriptedBase(ScriptedDevice):
    def __init__(self) -> None:
        self.rolling = False
        self.journeys: list[tuple[float, float, float]] = []

    async def travel(self, forward_m: float, left_m: float, turn: float) -> None:
        self.rolling = True
        await asyncio.sleep(EFFORT_S)
        self.rolling = False
        self.journeys.append((forward_m, left_m, turn))

    def halt(self) -> None:
        self.rolling = False


class ScriptedLights(ScriptedDevice):
    def __init__(self) -> None:
        self.shown: list[tuple[float, float, float]] = []

    def show(self, colour: tuple[float, float, float]) -> None:
        self.shown.append(colour)
