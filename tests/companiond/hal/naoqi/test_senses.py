import asyncio
import time

import pytest

from companiond.events import FrameSeen
from companiond.hal.simulated_view import Person
from companiond.motion_events import BatteryRead, ButtonPressed, RangeMeasured, Touched
from tests.companiond.hal.naoqi.bench import drive, until


def test_touch_buttons_battery_sonar_and_lights_on_nao(nao):
    async def script(driven):
        nao.memory.sense("Head/Touch/Front", 1.0)
        nao.memory.sense("Head/Touch/Rear", 1.0)
        await until(lambda: driven.seen(Touched))
        nao.memory.sense("Head/Touch/Front", 0.0)
        nao.memory.sense("RHand/Touch/Back", 1.0)
        await until(lambda: driven.seen(Touched)[1:])
        nao.memory.sense("Head/Touch/Rear", 0.0)
        await until(lambda: driven.seen(Touched)[2:])
        touches = [Touched("head"), Touched("right_hand"), Touched("head", False)]
        assert driven.seen(Touched) == touches
        nao.memory.fire("LeftBumperPressed", 0.0)
        nao.memory.fire("RightBumperPressed", 1.0)
        assert await until(lambda: driven.seen(ButtonPressed)) == [ButtonPressed("right_bumper")]
        assert driven.seen(BatteryRead) == [BatteryRead(0.87)]
        nao.memory.sense("US/Right", 0.25)
        await until(lambda: driven.seen(RangeMeasured)[-1].metres == {"front": 0.25})
        driven.lights.show((float("nan"), 0.5, 7))
        assert await until(lambda: nao.leds.colours) == {"FaceLeds": (0, 0.5, 1)}

    drive(nao, script)
    assert not nao.leds.colours and not nao.sonar.subscribers


def test_peppers_range_is_the_nearest_of_sonar_and_laser(pepper):
    pepper.memory.sense("Platform/Front/Sonar", 0.75)
    pepper.memory.sense("Platform/LaserSensor/Left/Horizontal/Seg03/X", 0.4)
    pepper.memory.sense("Platform/LaserSensor/Left/Horizontal/Seg03/Y", -0.3)

    async def script(driven):
        metres = (await until(lambda: driven.seen(RangeMeasured)))[0].metres
        assert metres == pytest.approx({"front": 0.75, "left": 0.5, "right": 2, "back": 2})

    drive(pepper, script)


def test_pictures_are_taken_only_when_wanted_and_say_when_they_were_taken(nao):
    nao.awareness.enabled = False
    nao.room.people = [Person(yaw=0.3, pitch=0)]
    nao.video.late_s = 0.3
    nao.video.subscribers["another_app_0"] = (320, 240)

    async def script(driven):
        await asyncio.sleep(0.3)
        assert not nao.journal.calls("ALVideoDevice.subscribeCamera")
        with driven.bus.listening(FrameSeen) as frames:
            frame = await anext(frames)
            assert 0.25 < time.monotonic() - frame.time < 1.5
            assert (frame.image == nao.room.view(0, 0, frame.field_of_view)).mean() > 0.99
            driven.bus.asleep = True
            await until(lambda: list(nao.video.subscribers) == ["another_app_0"])

    drive(nao, script, "naoqi.camera_width=640")


def test_a_camera_that_gives_nothing_says_so_and_recovers(nao, monkeypatch):
    monkeypatch.setattr("companiond.hal.naoqi.camera.FRAME_S", 0.3)
    nao.video.blind = True

    async def script(driven):
        driven.bus.subscribe(FrameSeen)
        await until(lambda: "no picture" in (driven.camera.problem or ""))
        nao.video.blind = False
        await until(lambda: driven.seen(FrameSeen) and not driven.camera.problem)

    drive(nao, script)
