"""ALVideoDevice, whose subscriptions outlive whoever made them."""

import math
import time
from collections import deque
from typing import Any

from companiond.hal.naoqi.simulator.mechanics import Mechanics
from companiond.hal.naoqi.simulator.memory import stamp
from companiond.hal.naoqi.simulator.strict import Journal, Service, one_of, remote, require, within
from companiond.hal.simulated_view import Room

ACROSS = math.radians(56.3)
SIZES = {0: (160, 120), 1: (320, 240), 2: (640, 480), 3: (1280, 960)}
TOP, BGR = 0, 13
MOST_PER_NAME = 6


class ALVideoDevice(Service):
    def __init__(self, journal: Journal, room: Room, mechanics: Mechanics) -> None:
        super().__init__(journal)
        self.subscribers: dict[str, tuple[int, int]] = {}
        self.late_s = 0.0  # how old a picture is when it is handed over
        self.blind = False
        self._room, self._mechanics = room, mechanics
        self._gazes: deque[tuple[float, float, float]] = deque(maxlen=200)
        self.advance()

    def advance(self) -> None:
        angles = self._mechanics.angles
        self._gazes.append((time.monotonic(), angles["HeadYaw"], -angles["HeadPitch"]))

    @remote("s", "s", "i", "i", "i", "i")
    def subscribeCamera(self, name: str, camera: int, size: int, colours: int, fps: int) -> str:
        require((camera, colours) == (TOP, BGR), "only the top camera, in BGR, is simulated")
        one_of(size, SIZES)
        within("the frame rate", fps, 1, 30)
        for number in range(MOST_PER_NAME):
            if (handle := f"{name}_{number}") not in self.subscribers:
                self.subscribers[handle] = SIZES[size]
                return handle
        return ""

    @remote("b", "s")
    def unsubscribe(self, handle: str) -> bool:
        return bool(self.subscribers.pop(handle, None))

    @remote("m")
    def getSubscribers(self) -> list[str]:
        return list(self.subscribers)

    @remote("f", "i")
    def getHorizontalFOV(self, camera: int) -> float:
        return ACROSS

    # Bytes in an untyped slot would arrive as text, so "no picture" is an optional, not a Dynamic.
    @remote("+(iiiiiiriffff)", "s")
    def getImageRemote(self, handle: str) -> Any:
        if self.blind or handle not in self.subscribers:
            return None
        width, height = self.subscribers[handle]
        wanted = time.monotonic() - self.late_s
        taken, yaw, pitch = min(self._gazes.copy(), key=lambda gaze: abs(gaze[0] - wanted))
        pixels = bytearray(self._room.view(yaw, pitch, ACROSS, width, height))
        side, top = ACROSS / 2, ACROSS / 2 * height / width
        return width, height, 3, BGR, *stamp(taken), pixels, TOP, side, -top, -side, top
