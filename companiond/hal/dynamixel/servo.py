"""One servo: finding it, taking it over as it is, turning it on and off, and judging its health."""

import math

from companiond.hal.dynamixel.bus import DeviceError, ServoBus
from companiond.hal.dynamixel.description import Joint
from companiond.hal.dynamixel.tables import SERVO_HEALTH, SERVO_SETUP, ControlTable

POSITION_MODE = 3
REVERSED = 0x01  # the one bit of the drive mode that is the builder's to choose
SHORT_RETURN_DELAY = 1
WATCHDOG_S = 1.0
WAKING_SPEED = 0.3  # rad/s
# A loaded joint sags a little below its goal. Taking the sag for the goal would add to it on
# every restart.
MOST_SAG = 0.1
HOT_C, COOL_C, TOO_HOT_C = 70, 62, 78


class Servo:
    def __init__(
        self, bus: ServoBus, table: ControlTable, joint: Joint, offset: float, top_speed: float
    ) -> None:
        self.joint = joint
        self.state: dict[str, int] = {}  # empty until it is found, and again once it is lost
        self.angle = 0.0
        self.wanted = False  # whether it should be holding
        self.hot = False
        self.failure: str | None = None  # why the last attempt to take it over failed
        self.misses = 0
        self.retry_at = 0.0
        self._bus, self._table = bus, table
        self._offset, self._top_speed = offset, top_speed
        self._unit = table["goal_position"].unit
        self._turn = round(math.tau / self._unit)

    @property
    def holding(self) -> bool:
        return bool(self.state.get("torque"))

    @property
    def faults(self) -> list[str]:
        bits = self.state.get("hardware_error")
        return self._table.names_of_bits("hardware_error", bits) if bits else []

    def measured(self, name: str) -> float:
        return self.state[name] * self._table[name].unit

    def to_angle(self, ticks: int) -> float:
        # A limp servo counts on past a whole turn.
        return ticks % self._turn * self._unit - math.pi - self._offset

    def to_ticks(self, angle: float) -> int:
        return min(self._turn - 1, max(0, round((angle + self._offset + math.pi) / self._unit)))

    def take_over(self) -> float:
        """Return the angle to hold. Torque goes on only if it is `wanted`, and never off."""
        state = self._survey()
        present = state["present_position"] % self._turn
        if state["model_number"] != self._table.model:
            raise DeviceError(f"is model {state['model_number']}, not {self._table.model}")
        eeprom = {
            "operating_mode": POSITION_MODE,
            "drive_mode": state["drive_mode"] & REVERSED,
        }
        goal = present
        if state["torque"]:
            if any(state[name] != value for name, value in eeprom.items()):
                raise DeviceError("is holding in the wrong mode. Hold the robot and press reset")
            if abs(state["goal_position"] - present) * self._unit < MOST_SAG:
                goal = state["goal_position"]
            state = self._hold(goal)
        elif self.wanted and not state["hardware_error"] and not self.hot:
            for name, value in (eeprom | {"return_delay": SHORT_RETURN_DELAY}).items():
                if state[name] != value:  # EEPROM wears out
                    self._write(name, value)
            state = self._hold(goal, energise=True)
        self.state, self.angle = state, self.to_angle(present)
        self.wanted, self.failure, self.misses = self.holding, None, 0
        return self.to_angle(goal)

    def check_health(self) -> None:
        """Forgets a servo that has restarted or stopped obeying, so that it is taken over anew."""
        health = self._bus.read(self.joint.id, self._table, SERVO_HEALTH, tries=1)
        if (
            health["torque"] != self.state["torque"]
            or health["bus_watchdog"] < 0 < health["torque"]
        ):
            self.state = {}
            return
        self.state |= health
        self._feel(health)
        # The maker sets the arms to ignore their own overheating. A leg must never let go.
        if self.measured("temperature") >= TOO_HOT_C and self.holding and not self.joint.bears_load:
            self.release()

    def release(self) -> None:
        self.wanted = False
        self._write("torque", 0)
        self.state["torque"] = 0

    def restart(self) -> None:
        """Clears a latched fault, and with it the torque."""
        self._bus.reboot(self.joint.id)
        self.state = {}

    def _survey(self) -> dict[str, int]:
        tries = 1 if self.failure else 3
        state = self._bus.read(self.joint.id, self._table, SERVO_SETUP + SERVO_HEALTH, tries)
        self._feel(state)
        return state

    def _feel(self, state: dict[str, int]) -> None:
        celsius = state["temperature"] * self._table["temperature"].unit
        self.hot = celsius >= (COOL_C if self.hot else HOT_C)

    def _hold(self, goal: int, energise: bool = False) -> dict[str, int]:
        # The profile is slow until the goal is known to be here. Afterwards it is a second speed
        # limit, for when a lost packet makes the next goal a longer step.
        self._write("bus_watchdog", 0)
        self._write("profile_velocity", self._steps("profile_velocity", WAKING_SPEED))
        self._write("profile_acceleration", 0)
        self._write("goal_position", goal)
        if energise:
            self._write("torque", 1)
        self._write("bus_watchdog", self._steps("bus_watchdog", WATCHDOG_S))
        self._write("profile_velocity", self._steps("profile_velocity", self._top_speed))
        state = self._survey()
        if not state["torque"] and not state["hardware_error"]:
            raise DeviceError("does not turn its torque on")
        return state

    def _steps(self, name: str, amount: float) -> int:
        return max(1, int(amount / self._table[name].unit))  # 0 would mean no limit

    def _write(self, name: str, value: int) -> None:
        self._bus.write(self.joint.id, self._table[name], value)
