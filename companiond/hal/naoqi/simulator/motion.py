"""ALMotion and ALRobotPosture. Calls that can topple a robot or outlive a caller are absent."""

import math
from typing import Any

from companiond.hal.naoqi.simulator.mechanics import Mechanics
from companiond.hal.naoqi.simulator.memory import ALMemory
from companiond.hal.naoqi.simulator.strict import Journal, Service, one_of, remote, require, within

CHAINS = ("Body", "Legs", "Arms", "LArm", "RArm", "Head")
GAITS = {
    "nao": {"MaxStepX": (0.001, 0.08)},
    "pepper": {"MaxVelXY": (0.1, 0.55), "MaxVelTheta": (0.2, 2), "MaxAccXY": (0.1, 0.55)},
}
STEPS_PER_S = 2.5
OWN_POSTURE_SPEED = 0.25


class ALMotion(Service):
    def __init__(self, journal: Journal, mechanics: Mechanics, memory: ALMemory) -> None:
        super().__init__(journal)
        self.blocked = False  # by something in its way
        self.protected = True
        self.breathing: set[str] = set()
        self.idling = {"Legs"} if mechanics.body == "nao" else set()
        self._mechanics, self._memory = mechanics, memory

    @remote("[s]", "s")
    def getBodyNames(self, name: str) -> list[str]:
        return self._joints(name)

    @remote("m", "s")
    def getLimits(self, name: str) -> list[list[float]]:
        return [[*map(float, self._mechanics.limits[each]), 1.0] for each in self._joints(name)]

    @remote("[f]", "m", "b")
    def getAngles(self, names: Any, use_sensors: bool) -> list[float]:
        measured, commanded = self._mechanics.measured(), self._mechanics.commanded
        return [float(measured[n] if use_sensors else commanded(n)) for n in self._joints(names)]

    @remote("v", "m", "m", "f")
    def setAngles(self, names: Any, angles: Any, fraction: float) -> None:
        joints, angles = self._joints(names), angles if isinstance(angles, list) else [angles]
        require(len(joints) == len(angles), "there must be one angle to a joint")
        within("the speed", fraction, 0.001, 1)
        for name, angle in zip(joints, angles, strict=True):
            within(name, angle, *self._mechanics.limits[name][:2])
        self._mechanics.command(dict(zip(joints, angles, strict=True)), fraction)

    @remote("[f]", "m")
    def getStiffnesses(self, names: Any) -> list[float]:
        return [self._mechanics.stiffness for _ in self._joints(names)]

    @remote("m", "m", "m", "m")
    def stiffnessInterpolation(self, names: Any, stiffness: float, seconds: float) -> Any:
        mechanics, start = self._mechanics, self._mechanics.stiffness
        require(mechanics.body == "nao" and names == "Body", "only a whole NAO is simulated")
        within("the stiffness", stiffness, 0, 1)

        def show(share: float) -> None:
            mechanics.stiffness = start + share * (stiffness - start)

        return mechanics.begin("body", seconds, show)

    @remote("b")
    def robotIsWakeUp(self) -> bool:
        return self._mechanics.stiffness > 0

    @remote("b")
    def wakeUp(self) -> Any:
        self._mechanics.stiffness = 1.0
        return self._mechanics.take_posture("Stand", OWN_POSTURE_SPEED)

    @remote("m")
    def rest(self) -> Any:
        posture = "Sit" if self._mechanics.family == "Sitting" else "Crouch"
        return self._mechanics.take_posture(posture, OWN_POSTURE_SPEED, then_limp=True)

    @remote("v", "[s]")
    def killTasksUsingResources(self, names: list[str]) -> None:
        self._joints(names)
        self._mechanics.interrupt("body")

    @remote("b", "f", "f", "f", "m")
    def moveTo(self, x: float, y: float, theta: float, config: list[list[Any]]) -> Any:
        mechanics, gait = self._mechanics, dict(config)
        require(math.isfinite(x + y), "the distance must be a number")
        within("theta", theta, -math.pi, math.pi)
        for key, value in gait.items():
            one_of(key, GAITS[mechanics.body])
            within(key, value, *GAITS[mechanics.body][key])
        require(mechanics.stiffness and mechanics.family == "Standing", "it is not standing")
        if (self.blocked and self.protected) or self._memory.values.get("BatteryTrapIsOpen"):
            return False
        speed = gait.get("MaxVelXY", 0.35)
        if mechanics.body == "nao":
            speed = gait.get("MaxStepX", 0.04) * STEPS_PER_S
        length_s = max(math.hypot(x, y) / speed, abs(theta) / gait.get("MaxVelTheta", 0.5))
        return mechanics.travel(x, y, theta, length_s)

    @remote("b")
    def moveIsActive(self) -> bool:
        return "base" in self._mechanics.tasks

    @remote("b")
    def stopMove(self) -> bool:
        self._mechanics.interrupt("base")
        return True

    @remote("v", "s", "b")
    def setExternalCollisionProtectionEnabled(self, name: str, on: bool) -> None:
        one_of(name, ["Move"])
        require(on, "this needs the owner's consent")
        self.protected = on

    @remote("b", "s")
    def getBreathEnabled(self, chain: str) -> bool:
        one_of(chain, CHAINS)
        return chain in self.breathing

    @remote("v", "s", "b")
    def setBreathEnabled(self, chain: str, on: bool) -> None:
        _set(self.breathing, chain, on)

    @remote("b", "s")
    def getIdlePostureEnabled(self, chain: str) -> bool:
        one_of(chain, CHAINS)
        return chain in self.idling

    @remote("v", "s", "b")
    def setIdlePostureEnabled(self, chain: str, on: bool) -> None:
        _set(self.idling, chain, on)

    def _joints(self, names: Any) -> list[str]:
        known = self._mechanics.limits
        joints = list(known) if names == "Body" else [names] if isinstance(names, str) else names
        for name in joints:
            require(name in known, f"there is no joint {name}")
        return joints


def _set(chains: set[str], chain: str, on: bool) -> None:
    one_of(chain, CHAINS)
    (chains.add if on else chains.discard)(chain)


class ALRobotPosture(Service):
    def __init__(self, journal: Journal, mechanics: Mechanics) -> None:
        super().__init__(journal)
        self._mechanics = mechanics

    @remote("s")
    def getPostureFamily(self) -> str:
        return self._mechanics.family

    @remote("b", "s", "f")
    def goToPosture(self, name: str, speed: float) -> Any:
        one_of(name, self._mechanics.postures)
        within("the speed", speed, 0.001, 1)
        return bool(self._mechanics.stiffness) and self._mechanics.take_posture(name, speed)

    @remote("v")
    def stopMove(self) -> None:
        self._mechanics.interrupt("body")
