"""The front microphone, whose sound the robot delivers by calling a service of ours."""

import math
import time
from collections.abc import Callable, Sequence

import numpy as np

from companiond.events import BLOCK, SAMPLE_RATE, Event, Samples, SoundHeard
from companiond.hal.naoqi.connection import Connection, NaoqiError, load_qi
from companiond.hal.naoqi.link import Link, Part
from companiond.hal.naoqi.timeline import CaptureClock, Timeline
from companiond.hal.playback import SILENCE

SERVICE = "companiondMicrophone"
FRONT = 3
STALL_S = 1.5
SUBSCRIBE_S = 3.0
# A real microphone always hisses a little.
DEAD_AFTER_S = 2.5
MOST_LOST_BUFFERS = 5
UNREACHABLE = (
    "The robot must be able to connect back to this computer: check its firewall, and that no "
    "router or container lies between them."
)


class NaoqiMicrophone(Part):
    period_s = 0.05

    def __init__(self, link: Link, timeline: Timeline, publish: Callable[[Event], None]) -> None:
        super().__init__(link)
        self._timeline, self._publish = timeline, publish
        self._heard_at = self._sound_at = -math.inf
        self._lost = 0

    @property
    def problem(self) -> str | None:
        if problem := super().problem:
            return problem
        if self._heard_at - self._sound_at > DEAD_AFTER_S:
            return "the robot's microphone gives only silence. Restart the robot."
        return None

    def details(self) -> dict[str, object]:
        return {"rate": SAMPLE_RATE, "glitches": self._lost}

    def attach(self, robot: Connection) -> None:
        self.detach(robot)  # a crash leaves the subscription behind
        self._clock, self._pending = CaptureClock(), SILENCE[:0]
        self._stamp, self._heard_at = math.inf, -math.inf
        robot.call("ALAudioDevice.setClientPreferences", SERVICE, SAMPLE_RATE, FRONT, 0)
        try:
            robot.offer(SERVICE, _receiver(self._receive))
            robot.start("ALAudioDevice.subscribe", SERVICE).result(SUBSCRIBE_S)
        except NaoqiError as error:
            raise NaoqiError(f"{error}. {UNREACHABLE}") from error
        # It does not count as working before the first sound.
        self._sound_at = began = time.monotonic()
        while self._heard_at < began and time.monotonic() - began < STALL_S:
            if (self.backing and self.backing.problem) or robot.closed.wait(0.02):
                break

    def tick(self, robot: Connection) -> None:
        if time.monotonic() - self._heard_at > STALL_S:
            raise NaoqiError(f"the robot sends no sound. {UNREACHABLE}")

    def detach(self, robot: Connection) -> None:
        robot.attempt("ALAudioDevice.unsubscribe", SERVICE)

    def _receive(self, channels: int, frames: int, stamp: Sequence[int], data: bytearray) -> None:
        if channels != 1 or not frames or len(data) != 2 * frames:
            return  # not what was asked for, so it shows as no sound
        self._heard_at = now = time.monotonic()
        sound: Samples = np.frombuffer(data, "<i2").astype(np.float32) / np.float32(32_768)
        if sound.any():
            self._sound_at = now
        # Buffers that the robot dropped are made up with silence, or every later one would be
        # paired with the wrong moment of the robot's own speech.
        seconds = stamp[0] + stamp[1] / 1e6
        since = max(0, seconds - self._stamp) * SAMPLE_RATE / frames
        lost, self._stamp = max(0, round(since) - 1), seconds
        if lost > MOST_LOST_BUFFERS:
            self._clock, lost = CaptureClock(), 0
        self._lost += lost
        sound = np.concatenate([self._pending, np.zeros(lost * frames, np.float32), sound])
        count = len(sound) // BLOCK
        blocks, self._pending = sound[: count * BLOCK].reshape(-1, BLOCK), sound[count * BLOCK :]
        for number, block in zip(self._clock.number(count, now), blocks, strict=True):
            heard = SILENCE if self._timeline.is_muted(number) else block
            self._publish(SoundHeard(heard, self._timeline.played(number)))


def _receiver(receive: Callable[[int, int, Sequence[int], bytearray], None]) -> object:
    qi = load_qi()

    class Receiver:  # single-threaded, which keeps the buffers in order
        @qi.bind(qi.Void, [qi.Int32, qi.Int32, qi.Dynamic, qi.Buffer])  # type: ignore[untyped-decorator]
        def processRemote(
            self, channels: int, frames: int, stamp: Sequence[int], data: bytearray
        ) -> None:
            receive(channels, frames, stamp, data)

    return Receiver()
