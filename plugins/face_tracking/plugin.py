"""The `face_tracking` plugin."""

import asyncio
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from companiond import events
from companiond.config import Config
from companiond.motion_events import FaceSeen, HeadMeasured, LookAt, Perform
from companiond.plugin import Asset, Plugin, PluginSettings, Robot, on
from companiond_models.catalogue import FACE_DETECTOR
from companiond_plugins.face_tracking.arrivals import Arrivals
from companiond_plugins.face_tracking.gaze import AHEAD, Direction, HeadHistory, View
from companiond_plugins.face_tracking.people import People, Sighting
from companiond_plugins.face_tracking.scanner import Scanner
from companiond_plugins.face_tracking.search import PATIENCE_S, search_stop

if TYPE_CHECKING:
    from companiond_models.faces import Face, FaceDetector


class FaceTrackingSettings(PluginSettings):
    greeting: str = Field("Hello! It's nice to see you.", max_length=200)
    wave: bool = True
    away_minutes: float = Field(10, ge=0.5)
    look_around: bool = True
    look_around_every_s: float = Field(60, ge=0)
    camera_on_head: bool = True


class FaceTracking(Plugin):
    name = "face_tracking"
    Settings = FaceTrackingSettings
    needs = frozenset({"camera"})

    def __init__(self, robot: Robot, settings: FaceTrackingSettings) -> None:
        super().__init__(robot, settings)
        self._time = asyncio.get_running_loop().time
        self._head, self._people = HeadHistory(), People()
        self._arrivals = Arrivals(60 * settings.away_minutes)
        self._last_seen, self._alone_since = AHEAD, self._time()
        self._unspoken_greeting: int | None = None
        self._asleep = self._background_talk = False
        # A video's picture does not change as the head turns, so the head would chase it for ever.
        is_video = Path(robot.config.devices.camera).is_file()
        self._camera_turns = settings.camera_on_head and not is_video

    @classmethod
    def assets(cls, config: Config, settings: FaceTrackingSettings) -> Iterable[Asset]:
        return [FACE_DETECTOR]

    async def start(self) -> None:
        self._scanner = Scanner(await asyncio.to_thread(self.load_detector))

    def load_detector(self) -> "FaceDetector":
        from companiond_models.faces import FaceDetector

        return FaceDetector(FACE_DETECTOR.locate())

    @on(HeadMeasured)
    async def note_head(self, head: HeadMeasured) -> None:
        if self._camera_turns:
            self._head.add(head.time, Direction(head.yaw, head.pitch))

    @on(events.FrameSeen)
    async def watch(self, frame: events.FrameSeen) -> None:
        if self._asleep or not self._scanner.admits(self._time(), self._people.anyone):
            return
        # Not on the scheduler, where a few milliseconds would queue behind a second of Whisper.
        following = self._people.followed is not None
        faces = await asyncio.to_thread(self._scanner.scan, frame.image, self._time(), following)
        followed = self._identify(frame, faces)
        order = sorted(range(len(faces)), key=lambda index: index != followed)
        self.robot.publish(FaceSeen(frame.time, tuple(faces[i].box(frame.image) for i in order)))
        if followed is not None and self._people.followed:
            self._last_seen, self._alone_since = self._people.followed.direction, self._time()
            self._look(self._last_seen, hold_s=PATIENCE_S + 1)
            if self._arrivals.saw_face(self._time()):
                self._greet()
        elif self.settings.look_around and not self._is_quiet():
            alone_s = self._time() - self._alone_since
            if stop := search_stop(alone_s, self.settings.look_around_every_s, self._last_seen):
                self._look(stop, hold_s=1)

    @on(events.SpeechStarted, events.SpeechDismissed, events.TurnEnded)
    async def note_sound(self, sound: events.Event) -> None:
        if not self._background_talk:  # a television never leaves a silence to wait for
            self._arrivals.heard(self._time(), going_on=isinstance(sound, events.SpeechStarted))

    @on(events.BackgroundChanged)
    async def note_background(self, change: events.BackgroundChanged) -> None:
        self._background_talk = change.talking
        self._arrivals.heard(self._time(), going_on=False)

    @on(events.ReplyBegan, events.ReplyEnded)
    async def note_reply(self, reply: events.ReplyBegan | events.ReplyEnded) -> None:
        self._arrivals.conversed(self._time())
        # Waiting for the floor, the greeting would otherwise come after the answer.
        if self._unspoken_greeting not in (None, reply.turn):
            self.robot.publish(events.Cancel(self._unspoken_greeting))
            self._unspoken_greeting = None

    @on(events.ReplySounded)
    async def note_sounded(self, reply: events.ReplySounded) -> None:
        if reply.turn == self._unspoken_greeting:
            self._unspoken_greeting = None

    @on(events.SleepChanged)
    async def note_sleep(self, change: events.SleepChanged) -> None:
        self._asleep, self._people, self._alone_since = change.asleep, People(), self._time()
        self._arrivals.conversed(self._time())

    def _identify(self, frame: events.FrameSeen, faces: "list[Face]") -> int | None:
        height, width = frame.image.shape[:2]
        view = View(width, height, frame.field_of_view, self._head.around(frame.time))
        sightings = [
            Sighting(view.directions(face.x, face.y), face.size / view.focal, face.score)
            for face in faces
        ]
        return self._people.update(self._time(), sightings, gaze=view.poses[-1])

    def _look(self, direction: Direction, hold_s: float) -> None:
        if "joints" in self.robot.capabilities:
            self.robot.publish(LookAt(*direction, hold_s))

    def _greet(self) -> None:
        if self._is_quiet():
            return
        if self.settings.greeting:
            greeting = events.Say(self.settings.greeting)
            self._unspoken_greeting = greeting.turn
            self.robot.publish(greeting)
        if self.settings.wave and "joints" in self.robot.capabilities:
            self.robot.publish(Perform("wave"))

    def _is_quiet(self) -> bool:
        return self.robot.now().time() in self.robot.config.quiet_hours
