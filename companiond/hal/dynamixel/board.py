"""The board beside the servos: their power, its buttons, its lights and the IMU."""

import contextlib
import math
from collections import Counter

from companiond.hal.dynamixel.bus import DeviceError, ServoBus
from companiond.hal.dynamixel.description import BoardAddress
from companiond.hal.dynamixel.messages import Trouble
from companiond.hal.dynamixel.tables import ACCELERATION, BOARD_STATE, GYRO

MOST_MISSES = 5
RETRY_EVERY_S = 0.25
FALLEN, UPRIGHT = math.radians(60), math.radians(30)
SMOOTHING = 0.25  # of gravity's direction, so that a knock on the table is no fall
FULL_COLOUR = 31
MOTORS_LED, TROUBLE_LED = 0b100, 0b001

SILENT = Trouble(
    "the OpenCR board does not answer. Check the robot's power switch and its battery.",
    "I have lost touch with my body",
)
RESET_HELD = "my reset button is held down"


class Board:
    def __init__(self, bus: ServoBus, address: BoardAddress) -> None:
        self.state: dict[str, int] = {}  # empty while it is not answering
        self.presses: Counter[str] = Counter()
        self.falls = 0
        self.lying = False
        self.colour = (0.0, 0.0, 0.0)
        self.leds = 0
        self._bus, self._id, self._table = bus, address.id, address.table
        self._gravity: list[float] = []
        self._held: list[str] = []
        self._misses = 0
        self._retry_at = 0.0

    @property
    def silent(self) -> bool:
        return self._misses >= MOST_MISSES

    @property
    def power_off(self) -> bool:
        return self.state.get("servo_power", 1) != 1

    @property
    def reset_held(self) -> bool:
        return "reset" in self._held

    @property
    def tilt(self) -> float:
        """From gravity alone: the signs of the board's own roll and pitch are not published."""
        x, y, z = self._gravity or (0, 0, 1)
        return math.atan2(math.hypot(x, y), z)

    def measured(self, name: str) -> float:
        return self.state[name] * self._table[name].unit

    def imu(self) -> dict[str, object]:
        return {
            "tilt_degrees": round(math.degrees(self.tilt)),
            "gyro": [round(self.measured(name), 2) for name in GYRO],
            "acceleration": [round(self.measured(name), 2) for name in ACCELERATION],
        }

    def forget(self) -> None:
        self.state, self._misses = {}, 0

    def switch_power_on(self) -> None:
        self._write("servo_power", 1)

    def poll(self, now: float) -> None:
        if self.silent and now < self._retry_at:
            return
        try:
            self.state = self._bus.read(self._id, self._table, BOARD_STATE, tries=1)
        except DeviceError:
            self._misses += 1
            if self.silent:
                self.state, self._retry_at = {}, now + RETRY_EVERY_S
            return
        self._misses = 0
        held = self._table.names_of_bits("buttons", self.state["buttons"])
        self.presses.update(name for name in held if name not in self._held)
        self._held = held
        self._watch_tilt()
        # Compared with what the board shows, so that the lights come back when it does.
        rgb = sum(round(FULL_COLOUR * level) << 5 * i for i, level in enumerate(self.colour))
        for name, value in (("rgb", rgb), ("leds", self.leds)):
            if self.state[name] != value:
                self._write(name, value)

    def _watch_tilt(self) -> None:
        felt = [self.measured(name) for name in ACCELERATION]
        known = self._gravity
        self._gravity = [g + SMOOTHING * (f - g) for g, f in zip(known or felt, felt, strict=True)]
        lying = self.tilt > (UPRIGHT if self.lying else FALLEN)
        if lying and known and not self.lying:  # one that is found lying down has not just fallen
            self.falls += 1
        self.lying = lying

    def _write(self, name: str, value: int) -> None:
        with contextlib.suppress(DeviceError):  # the next poll shows whether it took
            self._bus.write(self._id, self._table[name], value, tries=1)
