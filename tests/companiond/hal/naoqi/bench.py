"""The production driver, connected over loopback to a stand-in in a room with an echo."""

import asyncio
import contextlib
import threading
import time
from collections import deque

import numpy as np

from companiond.bus import Bus
from companiond.config import load_config
from companiond.events import BLOCK, BLOCK_S, Event
from companiond.hal.naoqi.body import build
from companiond.hal.naoqi.simulator import StandIn
from companiond.hal.playback import SILENCE, Playback
from tests.companiond.hal.naoqi.gateway import Gateway


class Air:
    """Carries the speaker's sound, and a person's, to the microphone in real time."""

    def __init__(self):
        self.speaker, self.person = Playback(), Playback()
        self.echo = 0.0
        self.played = []
        self._on_its_way = deque([SILENCE] * 3)

    def run(self, stopping, hear):
        due = time.monotonic()
        while not stopping.wait((due := due + BLOCK_S) - time.monotonic()):
            played, said = ((each.next_block() or [SILENCE])[0] for each in self._sources())
            self.played.append(played)
            self._on_its_way.append(played)
            hear(said + self.echo * self._on_its_way.popleft())

    def _sources(self):
        return self.speaker, self.person

    def recording(self, since=0):
        return np.concatenate([SILENCE, *self.played[since // BLOCK :]])


@contextlib.contextmanager
def stand_in(body, without=(), **gateway):
    """A running stand-in, with its `air` and `gateway`. Any misuse of it fails the test."""
    air, stopping = Air(), threading.Event()
    robot = StandIn(body, air.speaker, without)
    robot.room.people = ()
    robot.air, robot.gateway = air, Gateway(robot.endpoint.port, **gateway)
    robot.address = f"127.0.0.1:{robot.gateway.port}"
    threads = [
        threading.Thread(target=robot.run, args=(stopping,)),
        threading.Thread(target=air.run, args=(stopping, robot.audio.hear)),
    ]
    for thread in threads:
        thread.start()
    try:
        yield robot
    finally:
        robot.gateway.close()
        stopping.set()
        for thread in threads:
            thread.join()
    assert not robot.journal.misuses


def settings_for(robot):
    return [f"body={robot.mechanics.body}", f"naoqi.address={robot.address}"]


class Driven:
    """The body's devices are attributes."""

    def __init__(self, robot, settings):
        self.bus = Bus()
        self._mailbox, self._seen = self.bus.subscribe(Event), []
        config = load_config(None, [*settings_for(robot), *settings], {}, ["nao", "pepper"])
        self.body = build(config, self.bus)
        vars(self).update(self.body.devices)

    def seen(self, kind):
        return [event for event in self._seen if isinstance(event, kind)]

    def problems(self):
        return {name: each.problem for name, each in self.body.devices.items() if each.problem}

    async def record(self):
        async for event in self._mailbox:
            self._seen.append(event)


def drive(robot, script, *settings):
    async def main():
        driven = Driven(robot, settings)
        recording = asyncio.create_task(driven.record())
        await driven.body.start()
        try:
            return await script(driven)
        finally:
            await driven.body.stop()
            recording.cancel()

    return asyncio.run(main())


async def until(condition, limit_s=10):
    deadline = time.monotonic() + limit_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited {limit_s} s in vain"
        await asyncio.sleep(0.005)
    return result
