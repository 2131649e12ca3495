"""How the stand-in moves: joints that follow at a given speed. It has no balance and no mass."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from companiond.hal.naoqi.simulator.anatomy import FAMILIES, LIMITS, POSTURES
from companiond.hal.naoqi.simulator.strict import qi

# Awareness yields to a command, and takes the head back this long after the last one.
YIELD_S = 0.5
GLANCE_SPEED = 4.0


@dataclass
class Task:
    """A call that blocks its caller. `show` is given the share that is done."""

    began: float
    length_s: float
    show: Callable[[float], None]
    promise: Any


class Mechanics:
    def __init__(self, body: str) -> None:
        self.body, self.limits, self.postures = body, LIMITS[body], POSTURES[body]
        self.angles = {name: self.postures["Stand"][name] for name in self.limits}
        self.family, self.stiffness = "Standing", 1.0
        self.position = (0.0, 0.0, 0.0)  # x, y and heading
        self.tasks: dict[str, Task] = {}  # by what they move: "body" or "base"
        self._goals: dict[str, tuple[float, float]] = {}  # an angle and a speed
        self._lock = threading.RLock()
        self._time = time.monotonic()
        self._head_told_at = -math.inf

    def commanded(self, name: str) -> float:
        return self._goals.get(name, (self.angles[name],))[0]

    def measured(self) -> dict[str, float]:
        with self._lock:
            self.advance(time.monotonic())
            return dict(self.angles)

    def command(self, goals: Mapping[str, float], fraction: float) -> None:
        with self._lock:
            self.advance(time.monotonic())
            if self.stiffness:
                self._goals |= {n: (a, fraction * self.limits[n][2]) for n, a in goals.items()}
            if "HeadYaw" in goals:
                self._head_told_at = self._time

    def glance(self, yaw: float) -> None:
        with self._lock:
            if self.stiffness and self._time - self._head_told_at > YIELD_S:
                self._goals["HeadYaw"] = yaw, GLANCE_SPEED

    def take_posture(self, name: str, fraction: float, then_limp: bool = False) -> Any:
        start, goal = self.measured(), self.postures[name]
        # Smoothed, so its peak is half as fast again as its mean.
        slowest = max(1.5 * abs(goal[n] - start[n]) / self.limits[n][2] for n in start)

        def show(share: float) -> None:
            eased = share * share * (3 - 2 * share)
            self.angles.update({n: start[n] + eased * (goal[n] - start[n]) for n in start})
            self._goals.clear()
            if share > 0.5:
                self.family = FAMILIES[name]
            if share == 1 and then_limp:
                self.stiffness = 0.0

        return self.begin("body", slowest / fraction, show)

    def travel(self, forward: float, left: float, turn: float, length_s: float) -> Any:
        x, y, heading = self.position
        cos, sin = math.cos(heading), math.sin(heading)

        def show(share: float) -> None:
            self.position = (
                x + share * (forward * cos - left * sin),
                y + share * (forward * sin + left * cos),
                heading + share * turn,
            )

        return self.begin("base", length_s, show)

    def begin(self, resource: str, length_s: float, show: Callable[[float], None]) -> Any:
        """Returns a future, so that a blocked caller does not take up one of qi's few threads."""
        with self._lock:
            self.interrupt(resource)
            task = Task(time.monotonic(), max(length_s, 0.05), show, qi.Promise())
            self.tasks[resource] = task
            return task.promise.future()

    def interrupt(self, resource: str) -> None:
        with self._lock:
            if task := self.tasks.pop(resource, None):
                task.promise.setValue(False)

    def fall(self) -> None:
        with self._lock:
            for resource in list(self.tasks):
                self.interrupt(resource)
            self._goals.clear()
            self.family, self.stiffness = "LyingBelly", 0.0

    def advance(self, now: float) -> None:
        with self._lock:
            elapsed, self._time = max(0, now - self._time), max(now, self._time)
            for name, (goal, speed) in list(self._goals.items()):
                gap = goal - self.angles[name]
                if abs(gap) <= speed * elapsed:
                    del self._goals[name]
                self.angles[name] += math.copysign(min(abs(gap), speed * elapsed), gap)
            for resource, task in list(self.tasks.items()):
                task.show(share := min(1, max(0, now - task.began) / task.length_s))
                if share == 1:
                    del self.tasks[resource]
                    task.promise.setValue(True)
