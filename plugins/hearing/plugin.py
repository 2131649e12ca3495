"""The `hearing` plugin."""

import asyncio

import numpy as np
from pydantic import Field

from companiond import events
from companiond.config import Config
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, PluginSettings, on
from companiond.scheduler import Priority
from companiond.sleep import is_asleep
from companiond.store import StoreError
from companiond.turns import Reply, Turn
from companiond_models import catalogue
from companiond_models.intonation import Intonation
from companiond_models.model import Model
from companiond_models.recogniser import Recogniser
from companiond_plugins.hearing import words
from companiond_plugins.hearing.activity import Activity, ActivityDetector
from companiond_plugins.hearing.echo import EchoRemover
from companiond_plugins.hearing.listener import Listener
from companiond_plugins.hearing.patience import Patience
from companiond_plugins.hearing.transcriber import Transcriber

MAX_WAIT_S = 10


class HearingSettings(PluginSettings):
    model: str | None = None
    wait_s: float | None = Field(None, ge=0.2, le=MAX_WAIT_S)
    unfinished_wait_s: float = Field(4, ge=0.5, le=MAX_WAIT_S)
    echo_cancellation: bool = True


class Hearing(Plugin):
    name = "hearing"
    Settings = HearingSettings
    needs = frozenset({"microphone"})
    order = 30
    settings: HearingSettings

    @classmethod
    def assets(cls, config: Config, settings: HearingSettings) -> list[Model]:
        return [catalogue.recogniser(config.models.set, settings.model), catalogue.SMART_TURN]

    async def start(self) -> None:
        scheduler, settings = self.robot.scheduler, self.settings
        whisper, smart_turn = (model.locate() for model in self.assets(self.robot.config, settings))
        recogniser, intonation, self._detector = await scheduler.run(
            lambda _: (
                Recogniser(whisper, scheduler.threads),
                Intonation(smart_turn, scheduler.threads),
                ActivityDetector(),
            ),
            Priority.HEARING,
        )

        async def sounds_finished(sound: events.Samples) -> float:
            return await scheduler.run(lambda _: intonation.finished(sound), Priority.HEARING)

        self._echo = EchoRemover() if settings.echo_cancellation else None
        pauses = self.robot.store.get("hearing", "pauses", [])
        self._patience = Patience(pauses, settings.wait_s, settings.unfinished_wait_s)
        read = Transcriber(recogniser, scheduler).read
        self._listener = Listener(self.robot, read, sounds_finished, self._patience)
        self._listener.asleep = is_asleep(self.robot.store)

    async def stop(self) -> None:
        self.robot.publish(events.SpeechDismissed())  # or a restart would keep the robot waiting

    @on(events.SoundHeard)
    async def hear(self, event: events.SoundHeard) -> None:
        for_detection = for_words = event.samples
        if self._echo:
            for_detection, for_words = self._echo.process(event.samples, event.playback)
        self._listener.hear(for_words, self._detector.classify(for_detection))

    @on(
        events.BackgroundChanged,
        events.SleepChanged,
        events.TurnWeighed,
        events.Play,
        events.ClauseWritten,
        events.ReplySounded,
        events.ReplyEnded,
    )
    async def follow_reply(self, event: events.Event) -> None:
        self._listener.notice(event)

    @on(events.ReplyEnded)
    async def keep_pauses(self, _: events.ReplyEnded) -> None:
        try:
            if self._patience.pauses != self.robot.store.get("hearing", "pauses", []):
                self.robot.store.put("hearing", "pauses", self._patience.pauses)
            self.robot.report(None)
        except StoreError as error:
            self.robot.report(str(error))

    @on(events.DeviceChanged)
    async def watch_microphone(self, event: events.DeviceChanged) -> None:
        if event.device == "microphone" and event.problem:
            self.robot.spawn(self._hear_silence())

    @hookimpl
    async def claim(self, turn: Turn) -> Reply | None:
        if turn.id == self._listener.stop_turn:
            return Reply(private=True)
        if words.is_stop(turn.text, self.robot.config.robot.name):
            return Reply("All right.", private=True)
        return None

    async def _hear_silence(self) -> None:
        """What was said before the microphone failed is still answered."""
        while self._listener.has_floor:
            self._listener.hear(np.zeros(events.BLOCK, np.float32), Activity.QUIET)
            await asyncio.sleep(events.BLOCK_S)
