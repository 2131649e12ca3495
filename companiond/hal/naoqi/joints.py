"""The joint loop: every angle that the robot is sent has passed the limiter here."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Mapping

from companiond.config.schema import LimitSettings
from companiond.hal.motion import MotionError, Reading
from companiond.hal.motion.limiter import Limiter
from companiond.hal.motion.pose import Pose, Range
from companiond.hal.naoqi.condition import Condition, body_joints
from companiond.hal.naoqi.connection import Call, Connection
from companiond.hal.naoqi.errand import NO_LINK, Errand
from companiond.hal.naoqi.life import BUSY_STATES, Life
from companiond.hal.naoqi.link import Link, Part
from companiond.hal.naoqi.robots import Model, Stance

# After a wait this long the robot has come to rest, so the limiter must start from rest too.
STALL_S = 0.15
# A joint that we have left alone for this long, and that is told to be elsewhere, has been moved.
SETTLED_S, MOVED = 0.3, 0.02
STIFFEN_S = 1.0
POSTURE_LIMIT_S = 60
MAX_POSTURE_SPEED = 0.5


class NaoqiJoints(Part):
    period_s = 0.02

    def __init__(
        self, link: Link, model: Model, limits: LimitSettings, condition: Condition, life: Life
    ) -> None:
        super().__init__(link)
        self._model, self._limits, self._condition, self._life = model, limits, condition, life
        self._errand = Errand(self._stop_posture)
        self._lock = threading.Lock()
        self._targets: dict[str, float] = {}
        self._reading: Reading | None = None
        self._robot: Connection | None = None

    @property
    def problem(self) -> str | None:
        if problem := super().problem or self._condition.problem or self._life.problem:
            return problem
        if hot := self._condition.hot:
            return f"too hot: {', '.join(hot)}. Let the robot rest with its motors off."
        if self._condition.fallen:
            return "the robot has fallen over. Check it, and set it upright."
        if self._life.state in BUSY_STATES:
            return f"Autonomous Life is in its {self._life.state} state, and has the body."
        return None

    def details(self) -> dict[str, object]:
        return {"stance": self.stance, "motors": self._condition.motors_on} | self._life.details()

    @property
    def ranges(self) -> Mapping[str, Range]:
        return self._stance().ranges

    @property
    def rest(self) -> Pose:
        return self._stance().rest

    @property
    def stances(self) -> frozenset[str]:
        return frozenset(self._model.stances)

    @property
    def stance(self) -> str | None:
        return self._condition.stance

    @property
    def refusal(self) -> str | None:
        condition = self._condition
        if reason := self._unavailable():
            return reason
        if condition.fallen:
            return "I have fallen over"
        if condition.hot:
            return "my motors are too hot"
        if not condition.motors_on:
            return "my motors are off"
        return "I am lying down" if condition.lying else None

    def reading(self) -> Reading | None:
        return None if self._link.problem else self._reading

    def aim(self, pose: Pose) -> None:
        if self.refusal or self._errand.running:
            return
        ranges = self.ranges
        allowed = {
            joint: min(ranges[joint][1], max(ranges[joint][0], angle))
            for joint, angle in pose.items()
            if joint in ranges and math.isfinite(angle)
        }
        with self._lock:
            self._targets = self._targets | self._model.retargeting.to_body(allowed)

    def halt(self) -> None:
        with self._lock:
            self._targets = {}
        self._wake.set()
        self._errand.halt()

    async def take_stance(self, stance: str) -> None:
        if stance != "limp" and stance not in self._model.stances:
            raise MotionError(f"I cannot {stance}")
        if (reason := self._unavailable()) or not (robot := self._robot):
            raise MotionError(reason or NO_LINK)
        if stance == "stand" and self._condition.hot:
            raise MotionError("my motors are too hot")
        with self._errand.using(robot):
            with self._lock:
                self._targets = {}
            if stance == "limp":
                await self._errand.call("ALMotion.rest", limit_s=POSTURE_LIMIT_S)
                arrived = True
            else:
                await self._switch_motors_on()
                arrived = await self._errand.call(
                    "ALRobotPosture.goToPosture",
                    self._model.stances[stance].posture,
                    self._posture_speed,
                    limit_s=POSTURE_LIMIT_S,
                )
            await self._condition.refresh()
        if not arrived:
            raise MotionError(f"I could not {stance}")

    def attach(self, robot: Connection) -> None:
        self._all = body_joints(robot, self._model)
        self._ours = list(self._model.retargeting.links)
        limits = {name: robot.call("ALMotion.getLimits", name)[0] for name in self._ours}
        top_speed, slower = self._limits.max_speed, self._model.slower
        self._limiter = Limiter(
            {name: (low, high) for name, (low, high, *_) in limits.items()},
            top_speed,
            self._limits.max_acceleration,
            slower,
        )
        # The robot is given the limit too, so it holds however late or bunched the commands are.
        self._fractions = {
            name: min(1.0, min(top_speed, slower.get(name, top_speed)) / limit[2])
            for name, limit in limits.items()
        }
        self._posture_speed = min(MAX_POSTURE_SPEED, self._fractions["LShoulderPitch"])
        self._sent: dict[str, float] = {}
        self._sent_at = dict.fromkeys(self._ours, -math.inf)
        self._stepped_at = self._compared_at = time.monotonic()
        self._adopt(self._measure(robot.start("ALMotion.getAngles", self._all, True)))
        self._robot = robot

    def tick(self, robot: Connection) -> None:
        now = time.monotonic()
        if now - self._stepped_at > STALL_S:
            self._limiter.adopt(self._sent)
        self._stepped_at = now
        measuring = robot.start("ALMotion.getAngles", self._all, True)
        if self.refusal or self._errand.running:
            with self._lock:
                self._targets = {}
            self._adopt(self._measure(measuring))
            return
        self._limiter.halt()
        self._limiter.aim(self._targets)
        sending = self._send(robot, self._limiter.step(now))
        self._measure(measuring)
        # Waiting for these keeps a slow network from storing up commands.
        for call in sending:
            call.result()
        if now - self._compared_at > SETTLED_S / 3:
            self._follow_other_writers(robot, now)

    def detach(self, robot: Connection) -> None:
        self._robot = self._reading = None
        self.halt()

    def _stance(self) -> Stance:
        stances = self._model.stances
        # A crouching NAO has its knees where a sitting one does.
        return stances.get(self._condition.stance or "sit", stances["stand"])

    def _unavailable(self) -> str | None:
        if super().problem or self._condition.problem:
            return NO_LINK
        return BUSY_STATES.get(self._life.state or "")

    def _measure(self, measuring: Call) -> Pose:
        asked = time.monotonic()
        angles = dict(zip(self._all, measuring.result(), strict=True))
        halfway = (asked + time.monotonic()) / 2
        self._reading = Reading(halfway, self._model.retargeting.from_body(angles), angles)
        return angles

    def _adopt(self, angles: Pose) -> None:
        self._limiter.adopt(angles)
        self._sent |= {name: angles[name] for name in self._ours if name in angles}

    def _send(self, robot: Connection, commands: Pose) -> list[Call]:
        groups: dict[float, list[str]] = defaultdict(list)
        for name, angle in commands.items():
            if abs(angle - self._sent[name]) > 1e-4:
                groups[self._fractions[name]].append(name)
                self._sent[name], self._sent_at[name] = angle, self._stepped_at
        return [
            robot.start("ALMotion.setAngles", names, [commands[name] for name in names], fraction)
            for fraction, names in groups.items()
        ]

    def _follow_other_writers(self, robot: Connection, now: float) -> None:
        """Walking swings the arms, and a reflex may move anything. Go on from where they are."""
        self._compared_at = now
        told = zip(self._ours, robot.call("ALMotion.getAngles", self._ours, False), strict=True)
        moved = {
            name: angle
            for name, angle in told
            if now - self._sent_at[name] > SETTLED_S and abs(angle - self._sent[name]) > MOVED
        }
        self._adopt(moved)
        with self._lock:
            self._targets = {n: angle for n, angle in self._targets.items() if n not in moved}

    async def _switch_motors_on(self) -> None:
        if self._condition.motors_on:
            return
        if self._model.needs_wake_up:
            await self._errand.call("ALMotion.wakeUp", limit_s=POSTURE_LIMIT_S)
        else:
            await self._errand.call(
                "ALMotion.stiffnessInterpolation", "Body", 1.0, STIFFEN_S, limit_s=POSTURE_LIMIT_S
            )

    def _stop_posture(self, robot: Connection) -> None:
        robot.start("ALRobotPosture.stopMove")
        robot.start("ALMotion.killTasksUsingResources", self._all)
