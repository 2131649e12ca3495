"""What every section of the config has in common."""

import re
from typing import Any, Literal, get_origin

from pydantic import BaseModel, ConfigDict, model_validator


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
