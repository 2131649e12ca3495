"""Registers the built-in bodies, through the same hook as anyone's."""

import importlib
from typing import TYPE_CHECKING

from companiond.hooks import hookimpl

if TYPE_CHECKING:
    from companiond.bus import Bus
    from companiond.config import Config
    from companiond.hal import Body, BodyFactory


@hookimpl
def companiond_bodies() -> "dict[str, BodyFactory]":
    return {
        "desktop": _lazily("desktop", "Desktop"),
        "op3": _lazily("dynamixel.body", "build"),
        "nao": _lazily("naoqi.body", "build"),
        "pepper": _lazily("naoqi.body", "build"),
    }


def _lazily(module: str, name: str) -> "BodyFactory":
    """Only the chosen body's libraries are imported."""

    def build(config: "Config", bus: "Bus") -> "Body":
        factory: BodyFactory = getattr(importlib.import_module(f"companiond.hal.{module}"), name)
        return factory(config, bus)

    return build
