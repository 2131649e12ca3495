"""The forehead camera. It is subscribed to only while a plugin is asking for pictures."""

import math
import re
import time

import numpy as np

from companiond.bus import Bus
from companiond.config.naoqi import NaoqiSettings
from companiond.events import FrameSeen
from companiond.hal.naoqi.connection import Connection, NaoqiError
from companiond.hal.naoqi.link import Link, Part
from companiond.hal.naoqi.robots import FIELD_OF_VIEW

SUBSCRIBER = "companiond"
TOP, BGR = 0, 13
RESOLUTIONS = {320: 1, 640: 2}
FRAME_S = 3.0
CLOCK_EVENT, CLOCK_EVERY_S = "companiond/Clock", 30
OLDEST_FRAME_S = 2.0


class NaoqiCamera(Part):
    def __init__(self, link: Link, settings: NaoqiSettings, bus: Bus) -> None:
        super().__init__(link)
        self.period_s = 1 / settings.camera_fps
        self._settings, self._bus = settings, bus
        self._handle = ""
        self._frames = 0
        self._stamp = self._clock_ahead_s = math.nan
        self._clock_read_at = -math.inf
        self._blind = False

    @property
    def problem(self) -> str | None:
        blind = "the camera gives no picture" if self._blind else None
        return super().problem or blind

    def details(self) -> dict[str, object]:
        return {"width": self._settings.camera_width, "frames": self._frames}

    def attach(self, robot: Connection) -> None:
        # Subscriptions outlive a crash, and the seventh of one name is refused.
        for handle in robot.call("ALVideoDevice.getSubscribers"):
            if re.fullmatch(rf"{SUBSCRIBER}(_\d+)?", handle):
                robot.call("ALVideoDevice.unsubscribe", handle)
        across = robot.attempt("ALVideoDevice.getHorizontalFOV", TOP)
        self._field_of_view = across or FIELD_OF_VIEW
        self._clock_read_at = -math.inf

    def tick(self, robot: Connection) -> None:
        if not self._bus.is_wanted(FrameSeen):
            return self.detach(robot)
        if not self._handle:
            self._subscribe(robot)
        if time.monotonic() - self._clock_read_at > CLOCK_EVERY_S:
            self._read_clock(robot)
        asked = time.monotonic()
        image = robot.start("ALVideoDevice.getImageRemote", self._handle).result(FRAME_S)
        if image and (stamp := image[4] + image[5] / 1e6) != self._stamp:
            self._stamp, self._frame_at, self._blind = stamp, asked, False
            taken = stamp - self._clock_ahead_s
            if not asked - OLDEST_FRAME_S < taken <= time.monotonic():
                taken = asked
            picture = np.frombuffer(image[6], np.uint8).reshape(image[1], image[0], 3)
            self._frames += 1
            self._bus.publish(FrameSeen(picture, taken, self._field_of_view))
        elif asked - self._frame_at > FRAME_S:
            self._blind = True
            self.detach(robot)

    def detach(self, robot: Connection) -> None:
        if self._handle:
            robot.attempt("ALVideoDevice.unsubscribe", self._handle)
            self._handle = ""

    def _subscribe(self, robot: Connection) -> None:
        resolution, fps = RESOLUTIONS[self._settings.camera_width], self._settings.camera_fps
        call = robot.start("ALVideoDevice.subscribeCamera", SUBSCRIBER, TOP, resolution, BGR, fps)
        self._handle, self._frame_at = call.result(FRAME_S), time.monotonic()
        if not self._handle:
            raise NaoqiError("the robot refused a camera subscription. Restart it.")

    def _read_clock(self, robot: Connection) -> None:
        """Pictures are stamped by the robot's clock, and so is an event that we raise."""
        robot.attempt("ALMemory.raiseEvent", CLOCK_EVENT, 0)  # the first call finds the service
        before = time.monotonic()
        robot.attempt("ALMemory.raiseEvent", CLOCK_EVENT, 1)
        self._clock_read_at = time.monotonic()
        match robot.attempt("ALMemory.getTimestamp", CLOCK_EVENT):
            case [_, seconds, microseconds]:
                halfway = (before + self._clock_read_at) / 2
                self._clock_ahead_s = seconds + microseconds / 1e6 - halfway
