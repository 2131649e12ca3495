"""The real detector and motion plugin, in a drawn room and in virtual time."""

import asyncio
import math
from collections import deque
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import cv2
import pytest

from companiond import events
from companiond.hal.simulated_view import Person, Room
from companiond.hooks import hookimpl
from companiond.motion_events import FaceSeen, LookAt, Perform
from companiond.plugin import Plugin, on
from companiond.testing import START, ScriptedBody, ScriptedRobot, ToneVoice, simulate
from companiond.turns import Reply
from companiond_models.faces import FaceDetector
from companiond_plugins.face_tracking.plugin import FaceTracking
from companiond_plugins.motion.plugin import Motion

HELLO = "Hello! It's nice to see you."
FIELD, FRAME_S = 1.2, 0.05
NIGHT = datetime(2030, 1, 7, 23, tzinfo=UTC)
SEATED = Person(0.4, 0.2)
SOON = "away_minutes=0.5"


class Answering(Plugin):
    name = "answering"

    @hookimpl
    async def claim(self, turn):
        return Reply("I see.")


class SlowVoice(ToneVoice):
    """Leaves time for the person to speak between a greeting's being asked for and its sounding."""

    name = "tts"

    @on(events.ClauseWritten)
    async def speak(self, clause):
        await asyncio.sleep(0.5)
        await super().speak(clause)


class Scene:
    def __init__(self, rig, late_s):
        self.rig, self.room, self.gazes = rig, Room([]), []
        self.turns_with_head = True
        self._late = deque(maxlen=round(late_s / FRAME_S) + 1)

    @property
    def gaze(self):
        joints = self.rig.daemon.devices.get("joints")
        pose = joints.reading().pose if joints else {}
        return pose.get("head_yaw", 0), pose.get("head_pitch", 0)

    async def show(self, seconds, *people):
        """A late picture is stamped on arrival, as a USB camera's is."""
        self.room.people = people
        for _ in range(round(seconds / FRAME_S)):
            self.gazes.append(self.gaze)
            seen_from = self.gaze if self.turns_with_head else (0, 0)
            self._late.append(self.room.view(*seen_from, FIELD, 240, 160))
            now = asyncio.get_running_loop().time()
            self.rig.publish(events.FrameSeen(self._late[0], now, FIELD))
            await asyncio.sleep(FRAME_S)

    def looks_at(self, person, within_degrees=3):
        return math.dist(self.gaze, (person.yaw, person.pitch)) < math.radians(within_degrees)


@pytest.fixture
def play(state):
    def run(script, *settings, body=ScriptedRobot, start=START, late_s=0, config=()):
        settings = [*config, *(f"plugins.face_tracking.{each}" for each in settings)]
        plugins = [FaceTracking, Motion, Answering, SlowVoice]

        async def checked(rig):
            await script(Scene(rig, late_s), rig)
            assert rig.daemon.status()["healthy"]

        simulate(checked, plugins, state, settings, start, body=body)

    return run


@pytest.mark.parametrize("late_s", [0, 0.2, 0.3])
@pytest.mark.parametrize("person", [Person(0.5, 0.2, 1), Person(-0.2, -0.1, 2.5)])
def test_f26_the_head_settles_on_a_still_face_in_late_pictures(play, person, late_s):
    async def script(scene, rig):
        await scene.show(0.5)
        await scene.show(2, person)
        for _ in range(10):
            assert scene.looks_at(person)
            await scene.show(0.2, person)
        assert max(abs(yaw) for yaw, _ in scene.gazes) < abs(person.yaw) + math.radians(3)

    play(script, late_s=late_s)  # greeting and waving meanwhile


def test_it_follows_one_person_past_another_and_beyond_its_first_view(play):
    async def script(scene, rig):
        await scene.show(1, Person(0, 0, 1))
        for step in range(80):
            walker = Person(step * 0.015, 0, 1)
            await scene.show(FRAME_S, walker, Person(0.6, 0.1, 1.8))
        await scene.show(1.5, walker, Person(0.85, 0, 0.7))
        assert scene.looks_at(walker)
        (x, _, width, _), nearer = rig.seen(FaceSeen)[-1].boxes
        assert x < 120 < x + width and nearer[2] > width

    play(script, late_s=0.1)


def test_it_looks_around_cheaply_and_finds_someone_out_of_view(play):
    async def script(scene, rig):
        await scene.show(27)
        yaws = [yaw for yaw, _ in scene.gazes]
        assert max(yaws) > 1 and min(yaws) < -1 and abs(yaws[-1]) < 0.01
        assert len(rig.seen(FaceSeen)) <= 27 * 3 + 1
        assert not rig.spoken
        await scene.show(9, aside := Person(1.3, 0.2))
        assert scene.looks_at(aside) and rig.spoken == [HELLO]

    play(script, "look_around_every_s=5")


def test_it_greets_an_arrival_but_not_someone_who_turned_away(play):
    async def script(scene, rig):
        await scene.show(3, SEATED)
        await scene.show(6)
        assert scene.looks_at(SEATED)
        await scene.show(3, SEATED)
        assert rig.spoken == [HELLO] and [each.move for each in rig.seen(Perform)] == ["wave"]
        await asyncio.sleep(31)
        await scene.show(5, SEATED)
        assert rig.spoken == [HELLO] * 2

    play(script, SOON)


def test_in_the_quiet_hours_it_follows_but_neither_greets_nor_searches(play):
    async def script(scene, rig):
        await scene.show(10)
        assert not rig.seen(LookAt)
        await scene.show(3, SEATED)
        assert scene.looks_at(SEATED) and not rig.spoken and not rig.seen(Perform)

    play(script, start=NIGHT)


def test_asleep_it_sees_nothing_and_whoever_wakes_it_is_no_arrival(play):
    async def script(scene, rig):
        rig.daemon.sleep.change(True)
        await asyncio.sleep(60)
        await scene.show(2, SEATED)
        assert not rig.seen(FaceSeen) and not rig.seen(LookAt)
        rig.daemon.sleep.change(False)
        await scene.show(3, SEATED)
        assert scene.looks_at(SEATED) and not rig.spoken

    play(script, SOON)


@pytest.mark.parametrize("speaks_after_s", [-3, 0.3, 0.9])
def test_no_greeting_comes_into_a_conversation(play, speaks_after_s):
    async def script(scene, rig):
        async def speak():
            await asyncio.sleep(3 + speaks_after_s)
            await rig.say("I have just come in from the garden")

        speaking = asyncio.create_task(speak())
        await asyncio.sleep(3)
        await scene.show(7, SEATED)
        await speaking
        assert rig.spoken == ["I see."]
        assert bool(rig.seen(events.Say)) == (speaks_after_s > 0.7)

    play(script, body=ScriptedBody)


def test_a_cough_only_delays_the_greeting_and_a_television_does_not_prevent_it(play):
    async def script(scene, rig):
        rig.publish(events.SpeechStarted())
        await scene.show(2, SEATED)
        assert not rig.seen(events.Say)
        rig.publish(events.SpeechDismissed())
        await scene.show(6, SEATED)
        assert rig.spoken == [HELLO]
        rig.publish(events.BackgroundChanged(talking=True))
        rig.publish(events.SpeechStarted())
        await asyncio.sleep(40)
        await scene.show(5, SEATED)
        assert rig.spoken == [HELLO] * 2

    play(script, SOON, body=ScriptedBody)


def test_a_computer_greets_and_asks_for_no_motion(play):
    async def script(scene, rig):
        await scene.show(4, SEATED)
        await scene.show(10)
        assert rig.spoken == [HELLO] and not rig.seen(LookAt) and not rig.seen(Perform)

    play(script, body=ScriptedBody)


def test_a_computer_without_a_camera_is_healthy(play):
    async def script(scene, rig):
        rig.daemon.devices["camera"].problem = "no camera"
        await asyncio.sleep(60)
        assert (await rig.ask("Hello")).reply == "I see."

    play(script, body=ScriptedBody)


def test_the_head_does_not_chase_a_video(play):
    async def script(scene, rig):
        scene.turns_with_head = False
        await scene.show(5, SEATED)
        assert scene.looks_at(SEATED)

    Path("visit.mp4").touch()
    play(script, config=["devices.camera=visit.mp4"])


def test_following_keeps_its_rate_with_few_whole_searches_and_no_scheduler(play, monkeypatch):
    searches, find = [], FaceDetector.find
    monkeypatch.setattr(FaceDetector, "find", lambda *given: searches.append(1) or find(*given))
    monkeypatch.delattr("companiond.testing.InlineScheduler.run")
    monkeypatch.delattr("companiond.scheduler.Scheduler.run")

    async def script(scene, rig):
        await scene.show(2, SEATED)
        searches.clear()
        frames = len(rig.seen(FaceSeen))
        await scene.show(3, SEATED)
        assert 33 <= len(rig.seen(FaceSeen)) - frames <= 37 and len(searches) <= 7

    play(script)


@pytest.mark.parametrize("clip", ["two_heads_tilt", "three_people_approach"])
def test_in_a_real_video_it_stays_on_one_person_and_greets_once(play, shared, clip):
    async def script(scene, rig):
        video = cv2.VideoCapture(str(shared / f"data/faces/videos/{clip}.mp4"))
        while (image := video.read()[1]) is not None:
            rig.publish(events.FrameSeen(image, asyncio.get_running_loop().time()))
            await asyncio.sleep(1 / video.get(cv2.CAP_PROP_FPS))
        assert len(rig.seen(events.Say)) == 1
        assert max(len(seen.boxes) for seen in rig.seen(FaceSeen)) > 1
        yaws = [look.yaw for look in rig.seen(LookAt)]
        assert len(yaws) > 10 and max(abs(b - a) for a, b in pairwise(yaws)) < 0.08

    play(script, "camera_on_head=false")
