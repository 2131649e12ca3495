"""A servo and a board: memory laid out by a control table, and what the firmware does with it."""

from companiond.hal.dynamixel.simulator.packets import Error
from companiond.hal.dynamixel.tables import ControlTable

NO_LOAD_SPEED = 4.8  # rad/s: 46 rpm
BOOT_S = 0.08
RESET_HOLD_S = 0.1
TRIPPED = -1
GOAL_ENABLES_TORQUE = 0x08


class Device:
    def __init__(self, table: ControlTable, device: int) -> None:
        self.table, self.id = table, device
        self.memory = bytearray(max(each.end for each in table.registers.values()))
        self.writes: list[tuple[str, int]] | None = None  # set to a list to have them recorded
        self.registered: tuple[int, bytes] | None = None
        self._names = {each.at: name for name, each in table.registers.items()}
        self._values: dict[str, int] = {}  # the memory, decoded
        self._restore_defaults(0)
        self["id"] = device

    def __getitem__(self, name: str) -> int:
        return self._values[name]

    def __setitem__(self, name: str, value: int) -> None:
        if self._values.get(name) != value:
            register = self.table[name]
            self.memory[register.at : register.end] = register.encode(value)
            self._values[name] = value

    def sense(self, name: str, amount: float) -> None:
        register = self.table[name]
        most = (1 << 8 * register.size - register.signed) - 1
        self[name] = max(-most * register.signed, min(most, round(amount / register.unit)))

    @property
    def listening(self) -> bool:
        return True

    @property
    def alert(self) -> bool:
        return False

    @property
    def return_delay_s(self) -> float:
        return 0.0

    def answers(self, level: int) -> bool:
        """Level 1 is a read and 2 any other instruction."""
        return True

    def heard_instruction(self) -> None:
        pass

    def reboot(self) -> None:
        self.registered = None
        self._restore_defaults(self.table.ram_from)

    def read(self, start: int, length: int) -> tuple[Error, bytes]:
        if start + length > len(self.memory):
            return Error.ACCESS, b""
        return Error.NONE, bytes(self.memory[start : start + length])

    def write(self, start: int, data: bytes) -> Error:
        values, at = {}, start
        while at < start + len(data):
            if not (name := self._names.get(at)) or self.table[name].read_only:
                return Error.ACCESS
            register = self.table[name]
            if register.end > start + len(data):
                return Error.LENGTH
            values[name] = value = register.decode(data, start)
            if register.max is not None and value > register.max:
                return Error.RANGE
            if error := self._refusal(name, value):
                return error
            at = register.end
        for name, value in values.items():
            self._store(name, value)
            if self.writes is not None:
                self.writes.append((name, value))
        return Error.NONE

    def _refusal(self, name: str, value: int) -> Error:
        return Error.NONE

    def _store(self, name: str, value: int) -> None:
        self[name] = value

    def _restore_defaults(self, start: int) -> None:
        for name, register in self.table.registers.items():
            if register.at >= start:
                self[name] = register.default


class Servo(Device):
    def __init__(self, table: ControlTable, device: int) -> None:
        super().__init__(table, device)
        self.powered = False
        self.temperature = 35.0
        self.setpoint = 0.0  # where its profile has got to, in ticks
        self._booting_s = self._quiet_s = 0.0
        self._felt: tuple[float, float] | None = None

    @property
    def listening(self) -> bool:
        return self.powered and self._booting_s <= 0

    @property
    def alert(self) -> bool:
        return bool(self["hardware_error"])

    @property
    def return_delay_s(self) -> float:
        return self["return_delay"] * self.table["return_delay"].unit

    @property
    def holding(self) -> bool:
        return self.listening and bool(self["torque"])

    def answers(self, level: int) -> bool:
        return self["status_return_level"] >= level

    def heard_instruction(self) -> None:
        self._quiet_s = 0

    def reboot(self) -> None:
        super().reboot()
        self._booting_s, self._felt = BOOT_S, None

    def set_power(self, on: bool) -> None:
        if on != self.powered:
            self.powered = on
            self.reboot()

    def raise_fault(self, bits: int) -> None:
        self["hardware_error"] |= bits
        if bits & self["shutdown"]:
            self["torque"] = 0

    def advance(self, seconds: float, position: int, volts: float) -> None:
        self["present_position"] = position
        if self._booting_s > 0:
            self._booting_s -= seconds
            self["goal_position"] = position
        if self._felt != (volts, self.temperature):
            self._felt = volts, self.temperature
            self.sense("voltage", volts)
            self.sense("temperature", self.temperature)
        faults = self.table.bits["hardware_error"]
        if self.temperature > self["temperature_limit"]:
            self.raise_fault(faults["overheating"])
        if not self["min_voltage"] <= self["voltage"] <= self["max_voltage"]:
            self.raise_fault(faults["voltage out of range"])
        if not self["torque"]:
            self.setpoint, self._quiet_s = position, 0
            return
        self._quiet_s += seconds
        if 0 < self["bus_watchdog"] * self.table["bus_watchdog"].unit < self._quiet_s:
            self["bus_watchdog"] = TRIPPED
        if self["bus_watchdog"] != TRIPPED:
            speed = self["profile_velocity"] * self.table["profile_velocity"].unit or NO_LOAD_SPEED
            reach = min(speed, NO_LOAD_SPEED) * seconds / self.table["goal_position"].unit
            self.setpoint += max(-reach, min(reach, self["goal_position"] - self.setpoint))

    def _refusal(self, name: str, value: int) -> Error:
        if self.table[name].at < self.table.ram_from and self["torque"]:
            return Error.ACCESS
        if name in ("goal_position", "bus_watchdog") and self["bus_watchdog"] == TRIPPED:
            return Error.NONE if (name, value) == ("bus_watchdog", 0) else Error.RANGE
        if name == "goal_position" and not self["min_position"] <= value <= self["max_position"]:
            return Error.LIMIT
        return Error.NONE

    def _store(self, name: str, value: int) -> None:
        self[name] = value
        if name == "operating_mode":
            self["profile_velocity"] = self["profile_acceleration"] = 0
        if name == "goal_position" and self["drive_mode"] & GOAL_ENABLES_TORQUE:
            self["torque"] = 1
        if self["hardware_error"] & self["shutdown"]:
            self["torque"] = 0


class Board(Device):
    def __init__(self, table: ControlTable, device: int) -> None:
        super().__init__(table, device)
        self._reset_held_s = 0.0

    def advance(self, seconds: float) -> None:
        held = self["buttons"] & self.table.bits["buttons"]["reset"]
        self._reset_held_s = self._reset_held_s + seconds if held else 0
        if self._reset_held_s >= RESET_HOLD_S:
            self["servo_power"] = 0
