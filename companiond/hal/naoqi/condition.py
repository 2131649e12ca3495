"""Watch whether the robot is fit to move: its motors, its posture and their heat."""

import asyncio
import math
import time
from collections.abc import Callable

from companiond.events import Event
from companiond.hal.naoqi.connection import Connection, NaoqiError
from companiond.hal.naoqi.link import Link, Part
from companiond.hal.naoqi.robots import Model, sensor
from companiond.motion_events import Fell

HOT_CELSIUS, COOLED_CELSIUS = 75, 70
LIMP_BELOW = 0.1
# The reported posture may lag behind a fall.
FALL_LASTS_S = 3.0
LYING = ("Lying", "Belly", "Back", "Left", "Right", "UpsideDown")  # how those families begin


def body_joints(robot: Connection, model: Model) -> list[str]:
    names: list[str] = robot.call("ALMotion.getBodyNames", "Body")
    if model.own_joint not in names:
        raise NaoqiError(f"this robot is not a {model.name}. Check the body setting.")
    return [name for name in names if not name.startswith("Wheel")]


class Condition(Part):
    period_s = 0.25

    def __init__(self, link: Link, model: Model, publish: Callable[[Event], None]) -> None:
        super().__init__(link)
        self.motors_on = self.lying = False
        self.stance: str | None = None
        self.hot: list[str] = []
        self.checked_at = -math.inf  # when the answers above were asked for
        self._fell_at: float | None = None
        self._model, self._publish = model, publish
        # NAOqi slackens idle hands and wrists by itself.
        self._arms_and_head = [
            name for name in model.retargeting.links if not name.endswith(("Hand", "WristYaw"))
        ]

    @property
    def fallen(self) -> bool:
        return self._fell_at is not None

    async def refresh(self) -> None:
        """Wait for answers newer than this call, or for a failure to get them."""
        asked = time.monotonic()
        while self.checked_at < asked and not self.problem:
            self._wake.set()
            await asyncio.sleep(0.01)

    def attach(self, robot: Connection) -> None:
        # NAO's hips share one motor, which goes by the left one's name.
        self._joints = [name for name in body_joints(robot, self._model) if name != "RHipYawPitch"]
        robot.on_event("robotHasFallen", self._fall)

    def tick(self, robot: Connection) -> None:
        asked = time.monotonic()
        calls = [
            robot.start("ALMotion.robotIsWakeUp"),
            robot.start("ALMotion.getStiffnesses", self._arms_and_head),
            robot.start("ALRobotPosture.getPostureFamily"),
            robot.start("ALMemory.getListData", [sensor(f"{j}/Temperature") for j in self._joints]),
        ]
        awake, stiffnesses, family, temperatures = (call.result() for call in calls)
        self.motors_on = awake and min(stiffnesses) >= LIMP_BELOW
        stances = self._model.stances.items()
        self.stance = next((name for name, each in stances if each.family == family), None)
        self.lying = family.startswith(LYING)
        self.hot = [
            joint
            for joint, celsius in zip(self._joints, temperatures, strict=True)
            if (celsius or 0) >= (COOLED_CELSIUS if joint in self.hot else HOT_CELSIUS)
        ]
        if not self.lying and asked > (self._fell_at or math.inf) + FALL_LASTS_S:
            self._fell_at = None
        self.checked_at = asked

    def _fall(self, _: object) -> None:
        self._fell_at = time.monotonic()
        self._publish(Fell())
        self._wake.set()
