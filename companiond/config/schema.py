"""The settings of the daemon itself. Each plugin declares its own."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, field_validator, model_validator

from companiond.config.dynamixel import DynamixelSettings
from companiond.config.naoqi import NaoqiSettings
from companiond.config.section import Settings, canonical
from companiond.config.times import HoursOfDay, parse_hours

# Leaves the rest of a tenth of a second for a stop to reach the joint loop.
LONGEST_BRAKING_S = 0.07

Effort = Literal["stand", "sit", "travel"]
Name = Annotated[str, StringConstraints(max_length=60, pattern=r"^[^\n<>]*$")]


def _spoken(phrase: str) -> str:
    if not re.search(r"[^\W\d_]", phrase):
        raise ValueError("this must be words that the person can say")
    return phrase


def _dialled(number: str) -> str:
    if number and not re.fullmatch(r"\+?[0-9][0-9 ()-]{1,19}", number):
        raise ValueError("this must be a telephone number, such as 999, 911 or 112")
    return number


class RobotSettings(Settings):
    name: Annotated[Name, StringConstraints(min_length=1)] = "Robin"
    wake_phrase: Annotated[Name, AfterValidator(_spoken)] = "wake up"


class PersonSettings(Settings):
    name: Name = ""
    profile: Literal["elder", "child", "standard"] = "elder"
    emergency_number: Annotated[str, AfterValidator(_dialled)] = ""


class DeviceSettings(Settings):
    microphone: str = "default"
    speaker: str = "default"
    camera: str = "0"
    camera_degrees: float = Field(default=65, ge=20, le=150)  # across the picture


class ModelSettings(Settings):
    set: Literal["default", "small"] = "default"
    threads: int | None = Field(default=None, ge=1, le=64)


class LimitSettings(Settings):
    max_speed: float = Field(default=2.0, ge=0.2, le=3)  # rad/s
    max_acceleration: float = Field(default=30.0, ge=3, le=60)  # rad/s²
    unasked: tuple[Effort, ...] = ()  # what the robot may do without being asked
    never: tuple[Effort, ...] = ()  # and what it may not do even then

    @field_validator("unasked", "never", mode="before")
    @classmethod
    def _forgive_spelling_of_lists(cls, given: object) -> object:
        names = given.split(",") if isinstance(given, str) else given
        return [canonical(name) for name in names] if isinstance(names, list) else names

    @model_validator(mode="after")
    def _stops_in_time(self) -> Self:
        if self.max_speed > self.max_acceleration * LONGEST_BRAKING_S:
            raise ValueError(
                "a joint could not stop within a tenth of a second. Keep max_speed at or below "
                f"{LONGEST_BRAKING_S} times max_acceleration"
            )
        return self


class Config(Settings):
    body: Annotated[str, StringConstraints(to_lower=True)] = "desktop"
    simulate: bool = False
    robot: RobotSettings = RobotSettings()
    person: PersonSettings = PersonSettings()
    quiet_hours: HoursOfDay = parse_hours("22:00-7:00")
    devices: DeviceSettings = DeviceSettings()
    limits: LimitSettings = LimitSettings()
    dynamixel: DynamixelSettings = DynamixelSettings()
    naoqi: NaoqiSettings = NaoqiSettings()
    models: ModelSettings = ModelSettings()
    plugins: Settings = Settings()  # one field for each installed plugin, added on loading
