"""A device's control table: where each named value lies, and how it is written."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from companiond.config.section import Settings

# Manuals give masks and model numbers in hexadecimal.
Number = Annotated[
    int, BeforeValidator(lambda text: int(text, 0) if isinstance(text, str) else text)
]


class Register(Settings):
    at: int = Field(ge=0, le=1000)
    size: int = 1
    signed: bool = False
    read_only: bool = False
    default: Number = 0
    max: int | None = None
    unit: float = 1

    @field_validator("size")
    @classmethod
    def _whole_word(cls, size: int) -> int:
        if size not in (1, 2, 4):
            raise ValueError("a register is 1, 2 or 4 bytes long")
        return size

    @field_validator("unit")
    @classmethod
    def _worth_something(cls, unit: float) -> float:
        if not unit:
            raise ValueError("a unit cannot be zero")
        return unit

    @cached_property
    def end(self) -> int:
        return self.at + self.size

    def encode(self, value: int) -> bytes:
        return value.to_bytes(self.size, "little", signed=self.signed)

    def decode(self, block: bytes | bytearray, start: int = 0) -> int:
        """This register's value, out of a block that was read from `start`."""
        return int.from_bytes(
            block[self.at - start : self.end - start], "little", signed=self.signed
        )


class ControlTable(Settings):
    model: Number
    ram_from: int
    registers: dict[str, Register]
    bits: dict[Literal["hardware_error", "buttons"], dict[str, Number]] = Field(
        default_factory=dict
    )

    def __getitem__(self, name: str) -> Register:
        return self.registers[name]

    def span(self, names: Iterable[str]) -> tuple[int, int]:
        """The start and length of the one block that holds all of these."""
        registers = [self.registers[name] for name in names]
        start = min(each.at for each in registers)
        return start, max(each.end for each in registers) - start

    def names_of_bits(
        self, register: Literal["hardware_error", "buttons"], value: int
    ) -> list[str]:
        known = self.bits.get(register, {})
        names = [name for name, bit in known.items() if value & bit]
        if unknown := value & ~sum(known.values()):
            names.append(f"0x{unknown:02x}")
        return names


# What the driver needs each kind of table to hold.
SERVO_HEALTH = ("torque", "hardware_error", "bus_watchdog", "voltage", "temperature")
SERVO_SETUP = (
    "model_number",
    "return_delay",
    "drive_mode",
    "operating_mode",
    "profile_acceleration",
    "profile_velocity",
    "goal_position",
    "present_position",
)
GYRO = ("gyro_x", "gyro_y", "gyro_z")
ACCELERATION = ("acceleration_x", "acceleration_y", "acceleration_z")
BOARD_STATE = ("servo_power", "leds", "rgb", "buttons", "voltage", *GYRO, *ACCELERATION)
