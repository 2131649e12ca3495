"""ALMemory: the sensors' values, and events."""

import time
from collections.abc import Iterable
from typing import Any

from companiond.hal.naoqi.simulator.strict import Journal, Service, qi, remote, require

CLOCK_AHEAD_S = 1_000_000.0  # so that nothing passes by sharing this computer's clock
WALL_M = 2.0


def stamp(moment: float) -> list[int]:
    """Seconds and microseconds on the robot's clock."""
    return list(divmod(round((moment + CLOCK_AHEAD_S) * 1e6), 1_000_000))


def _key(part: str) -> str:
    return f"Device/SubDeviceList/{part}/Sensor/Value"


class Subscriber:
    def __init__(self) -> None:
        self.signal = qi.Signal("(m)")


class ALMemory(Service):
    def __init__(self, journal: Journal, body: str, joints: Iterable[str]) -> None:
        super().__init__(journal)
        self.values: dict[str, Any] = {}
        self._raised_at: dict[str, float] = {}
        self._subscribers: dict[str, Subscriber] = {}
        for joint in joints:
            self.sense(f"{joint}/Temperature", 35.0)
        for pad in ("Head/Touch/Front", "Head/Touch/Middle", "Head/Touch/Rear"):
            self.sense(pad, 0.0)
        for side in "LR":
            self.sense(f"{side}Hand/Touch/Back", 0.0)
        if body == "nao":
            self.sense_sonar(0.0)
            return
        self.values["BatteryTrapIsOpen"] = False
        for side in ("Front", "Back"):
            self.sense(f"Platform/{side}/Sonar", WALL_M)
        for side in ("Front", "Left", "Right"):
            for segment in range(1, 16):
                part = f"Platform/LaserSensor/{side}/Horizontal/Seg{segment:02}"
                self.sense(f"{part}/X", WALL_M)
                self.sense(f"{part}/Y", WALL_M * (8 - segment) / 13)

    def sense(self, part: str, value: float) -> None:
        self.values[_key(part)] = value

    def sense_sonar(self, metres: float) -> None:
        for side in ("Left", "Right"):
            self.sense(f"US/{side}", metres)

    def fire(self, event: str, value: object) -> None:
        self.values[event], self._raised_at[event] = value, time.monotonic()
        if subscriber := self._subscribers.get(event):
            subscriber.signal(value)

    @remote("m", "s")
    def getData(self, key: str) -> Any:
        return self.values[key]

    @remote("m", "m")
    def getListData(self, keys: list[str]) -> list[Any]:
        for key in keys:
            require(key in self.values, f"there is no key {key}")
        return [self.values[key] for key in keys]

    @remote("v", "s", "m")
    def insertData(self, key: str, value: Any) -> None:
        self.values[key] = value

    @remote("v", "s", "m")
    def raiseEvent(self, event: str, value: Any) -> None:
        self.fire(event, value)

    @remote("m", "s")
    def getTimestamp(self, event: str) -> list[Any]:
        return [self.values[event], *stamp(self._raised_at[event])]

    @remote("o", "s")
    def subscriber(self, event: str) -> Subscriber:
        return self._subscribers.setdefault(event, Subscriber())
