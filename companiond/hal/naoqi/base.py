"""Walking or rolling, in steps that end by themselves.

A speed given to `moveToward` would outlive this process, so only short `moveTo` calls are used.
"""

import math

from companiond.hal.motion import Joints, MotionError
from companiond.hal.naoqi.connection import CALL_S, Connection, NaoqiError
from companiond.hal.naoqi.errand import NO_LINK, Errand
from companiond.hal.naoqi.link import Link, Part
from companiond.hal.naoqi.robots import Model

FARTHEST_M, WIDEST_TURN = 5.0, math.tau
STEP_LIMIT_S = 15


class NaoqiBase(Part):
    period_s = 0.25

    def __init__(self, link: Link, model: Model, joints: Joints) -> None:
        super().__init__(link)
        self._model, self._joints = model, joints
        # Never `killMove`, which can topple a NAO.
        self._errand = Errand(lambda robot: robot.start("ALMotion.stopMove"))
        self._robot: Connection | None = None

    async def travel(self, forward_m: float, left_m: float, turn: float) -> None:
        distance = math.hypot(forward_m, left_m)
        if not (distance <= FARTHEST_M and abs(turn) <= WIDEST_TURN):
            raise MotionError("that is too far for me")
        if (reason := self._joints.refusal) or not (robot := self._robot):
            raise MotionError(reason or NO_LINK)
        if self._joints.stance != "stand":
            raise MotionError("I am not standing")
        strides = math.ceil(distance / self._model.step_m)
        turns = math.ceil(abs(turn) / self._model.step_turn)
        steps = [(forward_m / strides, left_m / strides, 0.0) for _ in range(strides)]
        steps += [(0.0, 0.0, turn / turns) for _ in range(turns)]
        gait = [list(pair) for pair in self._model.gait.items()]
        with self._errand.using(robot):
            await self._errand.call(
                "ALMotion.setExternalCollisionProtectionEnabled", "Move", True, limit_s=CALL_S
            )
            for step in steps:
                arguments = (*map(float, step), gait)
                if not await self._errand.call("ALMotion.moveTo", *arguments, limit_s=STEP_LIMIT_S):
                    raise MotionError(await self._hindrance())

    def halt(self) -> None:
        self._errand.halt()

    def attach(self, robot: Connection) -> None:
        if robot.call("ALMotion.moveIsActive"):  # from before a crash or a lost connection
            robot.start("ALMotion.stopMove")
        self._robot = robot

    def tick(self, robot: Connection) -> None:
        pass

    def detach(self, robot: Connection) -> None:
        self._robot = None
        if self._errand.running:
            self._errand.halt()
            robot.attempt("ALMotion.stopMove")  # and wait for it, before the session closes

    async def _hindrance(self) -> str:
        try:
            if await self._errand.call("ALMemory.getData", "BatteryTrapIsOpen", limit_s=CALL_S):
                return "my charging hatch is open"
        except NaoqiError:
            pass  # NAO has no hatch
        return "something is in my way"
