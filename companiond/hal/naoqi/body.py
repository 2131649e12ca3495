"""The `nao` and `pepper` bodies."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from companiond.bus import Bus
from companiond.config import Config
from companiond.config.naoqi import Endpoint
from companiond.errors import CompanionError
from companiond.hal import Device
from companiond.hal.camera import Camera
from companiond.hal.naoqi.announcements import Announcements
from companiond.hal.naoqi.base import NaoqiBase
from companiond.hal.naoqi.camera import NaoqiCamera
from companiond.hal.naoqi.condition import Condition
from companiond.hal.naoqi.connection import Connection, Login, load_qi
from companiond.hal.naoqi.joints import NaoqiJoints
from companiond.hal.naoqi.life import Life
from companiond.hal.naoqi.lights import Eyes
from companiond.hal.naoqi.link import POLL_S, Link
from companiond.hal.naoqi.microphone import NaoqiMicrophone
from companiond.hal.naoqi.robots import MODELS
from companiond.hal.naoqi.senses import Battery, Ranges, Touch
from companiond.hal.naoqi.speaker import NaoqiSpeaker
from companiond.hal.naoqi.timeline import Timeline

if TYPE_CHECKING:
    from companiond.hal.naoqi.simulator import StandIn

FIRST_TRY_S = 5
CLOSE_S = 1


class Worker(Protocol):
    tried: threading.Event

    def run(self, stopping: threading.Event) -> None: ...


class Crew:
    """Threads that start and stop together. Nothing waits for long on one that hangs."""

    def __init__(self, *workers: Worker) -> None:
        self._workers, self._stopping = workers, threading.Event()
        self._threads = [
            threading.Thread(target=worker.run, args=(self._stopping,), daemon=True)
            for worker in workers
        ]

    async def start(self) -> None:
        for thread in self._threads:
            thread.start()
        await _until(lambda: all(worker.tried.is_set() for worker in self._workers), FIRST_TRY_S)

    async def stop(self) -> None:
        self._stopping.set()
        await _until(lambda: not any(thread.is_alive() for thread in self._threads), CLOSE_S)


async def _until(condition: Callable[[], bool], limit_s: float) -> None:
    deadline = time.monotonic() + limit_s
    while not condition() and time.monotonic() < deadline:  # noqa: ASYNC110 - set by threads
        await asyncio.sleep(POLL_S)


class Hand:
    """The hands are joints, and work when those do."""

    def __init__(self, joints: Device) -> None:
        self._joints = joints

    @property
    def problem(self) -> str | None:
        return self._joints.problem

    def details(self) -> dict[str, object]:
        return {}


class NaoqiBody:
    simulator: "StandIn | None" = None

    def __init__(
        self,
        config: Config,
        bus: Bus,
        endpoint: Endpoint,
        login: Login | None = None,
        before: Sequence[Worker] = (),
    ) -> None:
        """The workers in `before` start first and stop last."""
        model, settings, timeline = MODELS[config.body], config.naoqi, Timeline()
        # Pictures have a connection to themselves, or a button press would queue behind them.
        link, picture_link = (Link(lambda: Connection(endpoint, login)) for _ in range(2))
        life, condition = Life(link), Condition(link, model, bus.publish)
        joints = NaoqiJoints(link, model, config.limits, condition, life)
        self.microphone = NaoqiMicrophone(link, timeline, bus.publish)
        self.speaker = NaoqiSpeaker(link, timeline, settings)
        camera: Camera | NaoqiCamera = NaoqiCamera(picture_link, settings, bus)
        if Path(config.devices.camera).is_file():
            field_of_view = math.radians(config.devices.camera_degrees)
            camera = Camera(config.devices.camera, bus, field_of_view)
        parts = {
            "microphone": self.microphone,
            "speaker": self.speaker,
            "joints": joints,
            "base": NaoqiBase(link, model, joints),
            "touch": Touch(link, model, bus.publish),
            "range": Ranges(link, model, bus.publish),
            "battery": Battery(link, model, bus.publish),
            "lights": Eyes(link),
        }
        self.devices: dict[str, Device] = {**parts, "camera": camera, "hand": Hand(joints)}
        self._crews = [
            Crew(*before),
            Crew(link, picture_link),
            Crew(life, condition, Announcements(link, timeline), camera, *parts.values()),
        ]

    async def start(self) -> None:
        for crew in self._crews:
            await crew.start()

    async def stop(self) -> None:
        for crew in reversed(self._crews):
            await crew.stop()


def build(config: Config, bus: Bus) -> NaoqiBody:
    load_qi()
    settings = config.naoqi
    if config.simulate:
        return _simulated(config, bus)
    if (endpoint := settings.endpoint) is None:
        raise CompanionError(
            "naoqi.address is not set. Press the robot's chest button once to hear its address, "
            "or set `simulate: true` to do without a robot."
        )
    login = Login(settings.user, settings.password.get_secret_value()) if endpoint.tls else None
    return NaoqiBody(config, bus, endpoint, login)


def _simulated(config: Config, bus: Bus) -> NaoqiBody:
    """The same driver, connected to a stand-in that hears and speaks through this computer."""
    from companiond.hal.naoqi.simulator import StandIn
    from companiond.hal.sound import SoundCard

    card = SoundCard(
        config.devices.microphone, config.devices.speaker, lambda heard: stand_in.hear(heard)
    )
    stand_in = StandIn(config.body, card.speaker)
    body = NaoqiBody(config, bus, stand_in.endpoint, before=(stand_in, card))
    body.simulator = stand_in
    body.microphone.backing, body.speaker.backing = card.microphone, card.speaker
    return body
