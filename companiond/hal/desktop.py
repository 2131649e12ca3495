"""The `desktop` body: a plain computer's microphone, speaker and camera."""

import asyncio
import math
import threading
from collections.abc import Callable
from typing import Protocol

from companiond.bus import Bus
from companiond.config import Config
from companiond.hal import Device
from companiond.hal.camera import Camera
from companiond.hal.sound import SoundCard

FIRST_TRY_S = 5
CLOSE_S = 1


class CameraDriver(Device, Protocol):
    tried: threading.Event  # set once it knows whether it works

    def run(self, stopping: threading.Event) -> None:
        """Publish pictures, on a thread of its own."""


class Desktop:
    """A robot that uses this computer's sound holds one of these, and may bring its own camera."""

    def __init__(self, config: Config, bus: Bus, camera: CameraDriver | None = None) -> None:
        sound = SoundCard(config.devices.microphone, config.devices.speaker, bus.publish)
        field_of_view = math.radians(config.devices.camera_degrees)
        camera = camera or Camera(config.devices.camera, bus, field_of_view)
        self.devices: dict[str, Device] = {
            "microphone": sound.microphone,
            "speaker": sound.speaker,
            "camera": camera,
        }
        self._stopping = threading.Event()
        self._drivers: tuple[SoundCard, CameraDriver] = (sound, camera)
        self._threads = [
            threading.Thread(target=driver.run, args=(self._stopping,), daemon=True)
            for driver in self._drivers
        ]

    async def start(self) -> None:
        for thread in self._threads:
            thread.start()
        await _until(lambda: all(driver.tried.is_set() for driver in self._drivers), FIRST_TRY_S)

    async def stop(self) -> None:
        self._stopping.set()
        await _until(lambda: not any(thread.is_alive() for thread in self._threads), CLOSE_S)


async def _until(condition: Callable[[], bool], limit_s: float) -> None:
    """A driver can hang inside its library, so nothing waits on one for long."""
    for _ in range(round(limit_s / 0.02)):
        if condition():
            return
        await asyncio.sleep(0.02)
