"""The settings of the daemon itself. Each plugin declares its own."""

import re
from typing import Annotated, Any, Literal, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from companiond.config.times import HoursOfDay, parse_hours

Name = Annotated[str, StringConstraints(max_length=60, pattern=r"^[^\n<>]*$")]


def canonical(key: object) -> str:
    return re.sub(r"[-\s]+", "_", str(key).strip().lower())


class Settings(BaseModel):
    """A section of the config. Letter case is forgiven, and an empty value means the default."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, str_strip_whitespace=True
    )

    @model_validator(mode="before")
    @classmethod
    def _forgive_spelling(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        values = {canonical(key): value for key, value in given.items()}
        for key, field in cls.model_fields.items():
            if key in values and values[key] is None:
                del values[key]
            elif get_origin(field.annotation) is Literal and isinstance(values.get(key), str):
                values[key] = values[key].strip().lower()
        return values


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


class ModelSettings(Settings):
    set: Literal["default", "small"] = "default"
    threads: int | None = Field(default=None, ge=1, le=64)


class Config(Settings):
    body: Annotated[str, StringConstraints(to_lower=True)] = "desktop"
    robot: RobotSettings = RobotSettings()
    person: PersonSettings = PersonSettings()
    quiet_hours: HoursOfDay = parse_hours("22:00-7:00")
    devices: DeviceSettings = DeviceSettings()
    models: ModelSettings = ModelSettings()
    plugins: Settings = Settings()  # one field for each installed plugin, added on loading
