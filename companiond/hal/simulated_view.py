"""What a simulated robot's camera sees: a drawn room, whose picture depends on the head's pose."""

import functools
import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import numpy.typing as npt

from companiond.bus import Bus
from companiond.events import FrameSeen

Image = npt.NDArray[np.uint8]

WALL, FLOOR = (196, 208, 214), (96, 122, 150)
FLOOR_BELOW = -0.3  # radians
PORTRAIT_PX, PORTRAIT_M = 256, 0.5  # the face is a third of that wide, and in the middle
NEAREST_M = 0.05


@dataclass(frozen=True)
class Person:
    """Where a face is, as the head angles that look straight at it."""

    yaw: float = 0.3
    pitch: float = 0.1
    distance_m: float = 1.2


class Room:
    """Replace `people` at any time, from any thread. By default one person sits to the left."""

    def __init__(self, people: Sequence[Person] = (Person(),)) -> None:
        self.people = people

    def view(
        self, yaw: float, pitch: float, field_of_view: float, width: int = 640, height: int = 480
    ) -> Image:
        """In BGR order. `yaw` is to the left, `pitch` is up, and the field is across the width."""
        focal = width / 2 / math.tan(field_of_view / 2)
        image = np.empty((height, width, 3), np.uint8)
        skirting = round(height / 2 + focal * math.tan(min(1.5, max(-1.5, pitch - FLOOR_BELOW))))
        cv2.rectangle(image, (0, 0), (width, height), WALL, cv2.FILLED)
        cv2.rectangle(image, (0, min(skirting, height)), (width, height), FLOOR, cv2.FILLED)
        lens = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
        for person in sorted(self.people, key=lambda each: -each.distance_m):
            turned = _axes(yaw, pitch) @ _axes(person.yaw, person.pitch).T
            _paint(image, lens @ turned, person.distance_m, focal)
        return image


class SimulatedCamera:
    """Shows the room from wherever `head` says that the head points, as yaw and pitch."""

    def __init__(
        self,
        bus: Bus,
        head: Callable[[], tuple[float, float]],
        field_of_view: float,
        frames_per_s: float = 15,
    ) -> None:
        self.problem: str | None = None
        self.tried = threading.Event()
        self.room = Room()
        self._bus, self._head, self._field_of_view = bus, head, field_of_view
        self._period_s = 1 / frames_per_s
        self._frames = 0

    def details(self) -> dict[str, object]:
        return {"name": "simulated", "frames": self._frames}

    def run(self, stopping: threading.Event) -> None:
        self.tried.set()
        while not stopping.wait(self._period_s - time.monotonic() % self._period_s):
            if self._bus.is_wanted(FrameSeen):
                taken = time.monotonic()
                image = self.room.view(*self._head(), self._field_of_view)
                self._frames += 1
                self._bus.publish(FrameSeen(image, taken, self._field_of_view))


def _axes(yaw: float, pitch: float) -> npt.NDArray[np.float64]:
    """Rows of right, down and ahead for this gaze, in a room of x forwards, y left and z up."""
    ahead = np.array(
        [math.cos(pitch) * math.cos(yaw), math.cos(pitch) * math.sin(yaw), math.sin(pitch)]
    )
    right = np.array([math.sin(yaw), -math.cos(yaw), 0])
    return np.array([right, np.cross(ahead, right), ahead])


def _paint(image: Image, camera: npt.NDArray[np.float64], distance_m: float, focal: float) -> None:
    """The portrait is a card that faces the robot."""
    # Shrunk first to about its size in the picture, since a warp does not smooth.
    size = min(PORTRAIT_PX, max(2, round(focal * PORTRAIT_M / distance_m)))
    card = cv2.resize(_portrait(), (size, size), interpolation=cv2.INTER_AREA)
    step, edge = PORTRAIT_M / size, -PORTRAIT_M * (size - 1) / size / 2
    warp = camera @ np.array([[step, 0, edge], [0, step, edge], [0, 0, distance_m]])
    corners = warp @ np.array([[0, size, 0, size], [0, 0, size, size], [1, 1, 1, 1]])
    if corners[2].min() < NEAREST_M:
        return
    pixels = corners[:2] / corners[2]
    left, top = np.clip(pixels.min(axis=1), 0, image.shape[1::-1]).astype(int)
    right, bottom = np.clip(pixels.max(axis=1) + 1, 0, image.shape[1::-1]).astype(int)
    if right > left and bottom > top:
        warp = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ warp
        drawn = cv2.warpPerspective(card, warp, (int(right - left), int(bottom - top)))
        solid = cv2.compare(cv2.extractChannel(drawn, 3), np.array(250.0), cv2.CMP_GT)
        cv2.copyTo(cv2.cvtColor(drawn, cv2.COLOR_BGRA2BGR), solid, image[top:bottom, left:right])


@functools.cache
def _portrait() -> Image:
    """Head and shoulders, in BGR and opacity."""
    card = np.zeros((PORTRAIT_PX, PORTRAIT_PX, 4), np.uint8)
    skin, shade, hair, white = (140, 168, 214), (108, 132, 180), (44, 54, 72), (230, 234, 238)

    def oval(x: int, y: int, wide: int, tall: int, colour: tuple[int, int, int]) -> None:
        for side in {x, -x}:
            centre = PORTRAIT_PX // 2 + side, PORTRAIT_PX // 2 + y
            cv2.ellipse(card, centre, (wide, tall), 0, 0, 360, (*colour, 255), cv2.FILLED)

    oval(0, 130, 108, 66, (128, 92, 56))  # shoulders
    oval(0, 52, 21, 28, shade)  # neck
    oval(0, -24, 46, 50, hair)
    oval(41, -6, 6, 12, shade)  # ears
    oval(0, -4, 40, 53, skin)
    oval(17, -16, 12, 8, shade)  # eye sockets
    oval(18, -26, 12, 2, hair)  # brows
    oval(17, -15, 8, 3, white)
    oval(17, -15, 4, 4, hair)
    oval(0, 8, 9, 5, shade)  # nose
    oval(4, 10, 2, 1, hair)
    oval(0, 26, 14, 5, (104, 104, 178))  # lips
    oval(0, 26, 13, 1, hair)
    return np.asarray(cv2.GaussianBlur(card, (0, 0), 1.0), np.uint8)
