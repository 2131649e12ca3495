"""The `desktop` body: a plain computer's microphone, speaker and camera."""

import asyncio
import threading
from collections.abc import Callable

from companiond.bus import Bus
from companiond.config import Config
from companiond.hal import Device
from companiond.hal.camera import Camera
from companiond.hal.sound import SoundCard

FIRST_TRY_S = 5
CLOSE_S = 1


class Desktop:
    def __init__(self, config: Config, bus: Bus) -> None:
        sound = SoundCard(config.devices.microphone, config.devices.speaker, bus.publish)
        camera = Camera(config.devices.camera, bus)
        self.devices: dict[str, Device] = {
            "microphone": sound.microphone,
            "speaker": sound.speaker,
            "camera": camera,
        }
        self._stopping = threading.Event()
        self._drivers: tuple[SoundCard, Camera] = (sound, camera)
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
