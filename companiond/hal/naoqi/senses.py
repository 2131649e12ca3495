"""Touch, buttons, range and the battery."""

import functools
import math
from collections.abc import Callable

from companiond.events import Event
from companiond.hal.naoqi.connection import Connection, NaoqiError
from companiond.hal.naoqi.link import Link, Part
from companiond.hal.naoqi.robots import Model, sensor
from companiond.motion_events import BatteryRead, ButtonPressed, RangeMeasured, Touched

SUBSCRIBER = "companiond"
PADS = {
    "Head/Touch/Front": "head",
    "Head/Touch/Middle": "head",
    "Head/Touch/Rear": "head",
    "LHand/Touch/Back": "left_hand",
    "RHand/Touch/Back": "right_hand",
}
LASER_SEGMENTS = range(1, 16)


class Sense(Part):
    def __init__(self, link: Link, model: Model, publish: Callable[[Event], None]) -> None:
        super().__init__(link)
        self._model, self._publish = model, publish


class Touch(Sense):
    """Buttons come as events, for speed. Pads are polled, since events can change places."""

    period_s = 0.05
    _touched: frozenset[str] = frozenset()

    def attach(self, robot: Connection) -> None:
        for event, name in self._model.buttons.items():
            robot.on_event(event, functools.partial(self._press, name))

    def tick(self, robot: Connection) -> None:
        values = robot.call("ALMemory.getListData", [sensor(pad) for pad in PADS])
        pairs = zip(PADS.values(), values, strict=True)
        self._feel(frozenset(place for place, value in pairs if value))

    def detach(self, robot: Connection) -> None:
        self._feel(frozenset())

    def _press(self, name: str, pressed: object) -> None:
        if pressed:
            self._publish(ButtonPressed(name))

    def _feel(self, touched: frozenset[str]) -> None:
        for place in sorted(touched ^ self._touched):
            self._publish(Touched(place, place in touched))
        self._touched = touched


class Ranges(Sense):
    period_s = 0.16  # the laser's own rate

    def attach(self, robot: Connection) -> None:
        if self._model.sonar_needs_subscriber:
            self.detach(robot)  # a crash leaves the subscription behind
            robot.call("ALSonar.subscribe", SUBSCRIBER)
        # Each reading is a direction and the keys of its coordinates: one for sonar, two for laser.
        self._readings = [
            (direction, [sensor(part)])
            for direction, parts in self._model.sonars.items()
            for part in parts
        ] + [
            (direction, [sensor(f"{laser}/Horizontal/Seg{segment:02}/{axis}") for axis in "XY"])
            for direction, side in self._model.lasers.items()
            for laser in [f"Platform/LaserSensor/{side}"]
            for segment in LASER_SEGMENTS
        ]

    def tick(self, robot: Connection) -> None:
        keys = [key for _, keys in self._readings for key in keys]
        values = dict(zip(keys, robot.call("ALMemory.getListData", keys), strict=True))
        nearest: dict[str, float] = {}
        for direction, coordinates in self._readings:
            metres = math.hypot(*(values[key] or 0 for key in coordinates))
            if 0 < metres < nearest.get(direction, math.inf):  # zero means no reading
                nearest[direction] = metres
        if not nearest:
            raise NaoqiError("the range sensors give no readings")
        self._publish(RangeMeasured(nearest))

    def detach(self, robot: Connection) -> None:
        if self._model.sonar_needs_subscriber:
            robot.attempt("ALSonar.unsubscribe", SUBSCRIBER)


class Battery(Sense):
    period_s = 5.0
    _percent: int | None = None

    def details(self) -> dict[str, object]:
        return {"percent": self._percent}

    def tick(self, robot: Connection) -> None:
        percent = robot.call("ALBattery.getBatteryCharge")
        if percent != self._percent:
            self._publish(BatteryRead(percent / 100))
            self._percent = percent
