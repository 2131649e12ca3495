import asyncio
import logging
import threading
import time

import cv2
import numpy as np
import pytest

from companiond import events
from companiond.bus import Bus
from companiond.eventlog import EventLog
from companiond.hal.camera import Camera
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, on
from companiond.sleep import set_asleep
from companiond.store import Store
from companiond.testing import simulate
from companiond.turns import Reply
from companiond_plugins.attention.plugin import Attention
from companiond_plugins.privacy.sleep import SleepPlugin, asks_for_sleep
from companiond_plugins.privacy.transcripts import Transcripts


class Net(Plugin):
    name = "safety"
    order = 10

    @hookimpl
    async def claim(self, turn):
        return Reply("Do you need help?") if "help" in turn.text else None


class Spy(Plugin):
    """Answers everything, and notes all that it is given."""

    name = "spy"
    order = 100

    async def start(self):
        self.given = []

    @on(events.Event)
    async def event(self, event):
        self.given.append(event)

    @hookimpl
    async def attend(self, turn):
        self.given.append(turn)

    @hookimpl
    async def claim(self, turn):
        self.given.append(turn)
        return Reply("I heard you.")

    @hookimpl
    async def guard(self, clause):
        self.given.append(clause)


PLUGINS = [Net, Attention, SleepPlugin, Transcripts, Spy]


async def say(rig, text):
    await rig.say(text)
    await asyncio.sleep(10)


@pytest.mark.parametrize(
    "text",
    [
        "Go to sleep.",
        "robin go to sleep now please",
        "Thank you. You can go to sleep now, Robin.",
        "Could you stop listening?",
        "Good night, go to sleep",
        "We'd like some privacy.",
    ],
)
def test_requests_for_sleep(text):
    assert asks_for_sleep(text, "Robin")


@pytest.mark.parametrize(
    "text",
    [
        "I can't go to sleep",
        "I want to go to sleep",
        "Don't go to sleep",
        "Do you go to sleep?",
        "When do owls go to sleep?",
        "Mum said, go to sleep",
        "They don't listen to me",
    ],
)
def test_talk_about_sleep(text):
    assert not asks_for_sleep(text, "Robin")


def test_asleep_nothing_is_passed_on_logged_or_stored(state, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)

    async def script(rig):
        logging_events = asyncio.create_task(EventLog(tmp_path / "events", rig.daemon.bus).run())
        await say(rig, "Go to sleep")
        assert rig.daemon.status()["asleep"]
        given = rig.daemon.host.supervisors["spy"].plugin.given
        given.clear()
        rig.publish(events.FrameSeen(np.zeros((2, 2, 3), np.uint8)))
        await rig.hear(np.ones(320, np.float32))
        rig.publish(events.WordsHeard("marmalade"))
        rig.publish(events.TurnDrafted(turn := events.new_turn(), "marmalade"))
        rig.publish(events.TurnEnded(turn, "marmalade", samples=np.ones(320, np.float32)))
        await say(rig, "I always wake up wanting marmalade")
        await say(rig, "help me with the marmalade")
        await rig.ask("typed marmalade")
        rig.publish(events.Say("Time for your tablets."))
        await asyncio.sleep(5)
        assert rig.spoken[1:] == [
            "Do you need help?",
            "I'm asleep. To wake me, say: wake up.",
            "Time for your tablets.",
        ]
        assert "marmalade" not in repr(given)
        assert not any(isinstance(each, events.SoundHeard | events.FrameSeen) for each in given)
        await say(rig, "Robin, wake up")
        await say(rig, "Good morning")
        assert (rig.spoken[-1], rig.daemon.status()["asleep"]) == ("I heard you.", False)
        logging_events.cancel()

    simulate(script, PLUGINS, state)
    written = b"".join(path.read_bytes() for path in (tmp_path / "events", *state.iterdir()))
    assert b"Good morning" in written
    assert b"marmalade" not in written
    assert "marmalade" not in caplog.text and "Good morning" not in caplog.text


@pytest.mark.parametrize("with_body", [True, False])
def test_sleep_survives_a_restart_for_that_person_and_waking_needs_no_plugin(state, with_body):
    def ask(text, person="Ada", plugins=PLUGINS):
        settings = [f"person.name={person}", "robot.wake_phrase=Rise and shine!"]
        return simulate(lambda rig: rig.ask(text), plugins, state, settings, with_body=with_body)

    assert "Rise and shine" in ask("go to sleep").reply
    assert "asleep" in ask("wake up").reply
    assert ask("Hello", person="Ben").reply == "I heard you."
    assert "awake" in ask("Hey Robin, rise and shine", plugins=[]).reply
    assert ask("Hello").reply == "I heard you."


def test_the_television_neither_wakes_it_nor_sends_it_to_sleep(state):
    async def broadcast(rig, line):
        for text in ["And now the rest of the news from where you are"] * 40 + [line, "she said"]:
            await rig.say(text)
            await asyncio.sleep(0.5)

    async def script(rig):
        await broadcast(rig, "Go to sleep.")
        assert not rig.daemon.status()["asleep"]
        await rig.say("Robin, go to sleep.")
        await broadcast(rig, "Wake up!")
        assert rig.daemon.status()["asleep"]
        await say(rig, "Robin, wake up!")
        assert not rig.daemon.status()["asleep"]

    simulate(script, PLUGINS, state)


def test_the_daemon_follows_a_chat_beside_it(state):
    async def script(rig):
        for asleep in (True, False):
            set_asleep(Store(state, ""), asleep)
            await asyncio.sleep(1.1)
            assert rig.daemon.status()["asleep"] == asleep

    simulate(script, [], state)


def test_the_camera_takes_no_frames_asleep(tmp_path):
    video = cv2.VideoWriter(tmp_path / "a.avi", cv2.VideoWriter.fourcc(*"MJPG"), 100, (16, 16))
    for _ in range(5):
        video.write(np.zeros((16, 16, 3), np.uint8))
    video.release()

    async def frames(asleep):
        bus, stopping = Bus(), threading.Event()
        bus.subscribe(events.FrameSeen)
        bus.asleep = asleep
        camera = Camera(str(tmp_path / "a.avi"), bus, field_of_view=1.0)
        running = asyncio.create_task(asyncio.to_thread(camera.run, stopping))
        await asyncio.to_thread(lambda: camera.tried.wait(10) and time.sleep(0.3))
        stopping.set()
        await running
        return camera.details()["frames"]

    assert asyncio.run(frames(asleep=False)) > 0
    assert asyncio.run(frames(asleep=True)) == 0
