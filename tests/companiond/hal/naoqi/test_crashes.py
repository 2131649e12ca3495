"""The driver runs in a process of its own, which is killed without warning."""

import asyncio
import multiprocessing
import time
from types import SimpleNamespace

import pytest

from companiond.events import FrameSeen
from tests.companiond.hal.naoqi.bench import drive, until
from tests.conftest import ROOT

HEAVY_IMPORTS = ["companiond.hal.naoqi.body", "cv2", "hypothesis", "pytest"]


def live(body, address, working, travel_m):
    async def script(driven):
        driven.bus.subscribe(FrameSeen)
        await until(lambda: driven.seen(FrameSeen) and not driven.problems())
        working.send(True)
        await driven.base.travel(travel_m, 0, 0)
        await asyncio.sleep(30)

    drive(SimpleNamespace(mechanics=SimpleNamespace(body=body), address=address), script)


@pytest.fixture
def crash(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(HEAVY_IMPORTS)

    def run(robot, travel_m=0, when=lambda: True):
        ours, theirs = context.Pipe()
        arguments = robot.mechanics.body, robot.address, theirs, travel_m
        (process := context.Process(target=live, args=arguments)).start()
        try:
            assert ours.poll(20)
            asyncio.run(until(when))
        finally:
            process.kill()
            process.join()

    return run


def test_ten_kills_in_a_row_leave_it_working_and_life_is_still_restored(nao, crash):
    for _ in range(10):
        crash(nao)
    assert len(nao.video.subscribers) == 1 and nao.audio.subscribers and nao.sonar.subscribers
    assert nao.mechanics.stiffness == 1 and not any(nao.life.abilities.values())

    async def script(driven):
        assert driven.problems() == {}

    drive(nao, script)
    assert not (nao.video.subscribers or nao.audio.subscribers or nao.sonar.subscribers)
    assert all(nao.life.abilities.values())


def test_the_base_stops_by_itself_when_the_daemon_dies(pepper, crash):
    crash(pepper, travel_m=4, when=lambda: pepper.mechanics.tasks)
    killed_at = pepper.mechanics.position[0]
    asyncio.run(until(lambda: not pepper.mechanics.tasks))
    time.sleep(0.1)
    assert not pepper.mechanics.tasks and not pepper.journal.calls("ALMotion.stopMove")
    assert 0 < pepper.mechanics.position[0] - killed_at <= 0.25
