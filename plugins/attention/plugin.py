"""The `attention` plugin: decide whether speech is meant for the robot, and ignore it if not."""

import asyncio
import contextlib
from dataclasses import dataclass

from companiond import events
from companiond.hooks import hookimpl
from companiond.naming import calls_by_name, words
from companiond.plugin import Plugin, PluginSettings, on
from companiond.store import StoreError
from companiond.turns import Reply, Turn
from companiond_plugins.attention.room import BACKGROUND_AFTER_S, BREATH_S, Mood, Room
from companiond_plugins.attention.timbre import Floats, timbre
from companiond_plugins.attention.voices import Voice, Voices

VOICE_RECORD = ("voiceprint", "person")
# The evidence of the voice that is needed: unprompted, in an open conversation, and with more.
CERTAIN, LIKELY, POSSIBLE = 3.0, 1.5, 0.0
OPEN_FOR_S = 10
SHORT_ANSWER_WORDS = 4
ALONE_AFTER_S = 4
SHORTEST_LISTEN_S = 1.5
# Noise can hold the floor for long with few words in it, and that is not talk.
MOST_S_A_WORD = 0.8


class AttentionSettings(PluginSettings):
    learn_voice: bool = True


@dataclass(frozen=True)
class _Heard:
    event: events.TurnEnded
    start_s: float
    end_s: float


class Attention(Plugin):
    name = "attention"
    order = 20
    Settings = AttentionSettings
    settings: AttentionSettings

    async def start(self) -> None:
        self._time = asyncio.get_running_loop().time
        self._room, self._voices = Room(), Voices()
        if self.settings.learn_voice:
            self._voices.person = Voice.load(self.robot.store.get(*VOICE_RECORD))
        else:
            self.robot.store.delete(*VOICE_RECORD)
        self._floor_taken_s: float | None = None
        self._speech_started_s = self._spoke_s = float("-inf")
        self._speech_started = asyncio.Event()
        self._unsettled: dict[int, _Heard] = {}
        self._replies: dict[int, tuple[float, _Heard | None]] = {}  # and the turn to learn from
        self._talking = False

    async def stop(self) -> None:
        if getattr(self, "_talking", False):
            self.robot.publish(events.BackgroundChanged(False))

    @hookimpl
    async def attend(self, turn: Turn, samples: events.Samples | None) -> bool:
        heard = self._unsettled.get(turn.id)
        start_s = heard.start_s if heard else self._floor_since()
        end_s = heard.end_s if heard else self._time()
        talk_s = _talk_s(turn.text, end_s - start_s)
        mood = self._room.mood(start_s, talk_s)
        if mood is Mood.QUIET or self._is_named(turn.text):
            return True
        evidence = self._voices.evidence(await self._timbre(samples))
        needed = CERTAIN
        if self._replies or start_s - self._spoke_s < OPEN_FOR_S:
            needed = POSSIBLE if len(words(turn.text)) <= SHORT_ANSWER_WORDS else LIKELY
        if evidence >= needed:
            return True
        if talk_s >= BACKGROUND_AFTER_S:  # hearing cut it off, so no silence can be trusted
            return False
        alone = start_s - self._room.last_end_s >= ALONE_AFTER_S
        if mood is Mood.DOUBTFUL or alone or evidence >= POSSIBLE:
            return await self._silence_follows(end_s)
        return False

    @hookimpl
    async def claim(self, turn: Turn) -> Reply | None:
        return None if turn.addressed else Reply(ignore=True)

    @on(events.SpeechStarted, events.SpeechDismissed, events.TurnEnded)
    async def follow_floor(self, event: events.Event) -> None:
        if isinstance(event, events.SpeechStarted):
            self._floor_taken_s, self._speech_started_s = self._floor_since(), self._time()
            self._speech_started.set()
            self._speech_started = asyncio.Event()
            return
        if isinstance(event, events.TurnEnded):
            if event.typed:
                return
            self._unsettled[event.turn] = _Heard(event, self._floor_since(), self._time())
        self._floor_taken_s = None

    @on(events.TurnIgnored)
    async def ignored(self, event: events.TurnIgnored) -> None:
        heard = self._unsettled.pop(event.turn, None)
        # Asleep, the person is ignored too, and must not be taken for the background.
        if heard and self._count(heard) is not Mood.QUIET:
            self._voices.hear_background(await self._timbre(heard.event.samples))

    @on(events.ReplyBegan)
    async def replying(self, began: events.ReplyBegan) -> None:
        heard = self._unsettled.pop(began.turn, None)
        mood = self._count(heard) if heard else None
        learnable = heard if not began.private else None
        self._replies[began.turn] = self._time(), learnable if mood is Mood.QUIET else None
        # Where the television is never off, being called by name is the only chance to learn.
        if learnable and mood is Mood.BACKGROUND and self._is_named(learnable.event.text):
            await self._learn(learnable)

    @on(events.ReplyEnded)
    async def replied(self, ended: events.ReplyEnded) -> None:
        began_s, heard = self._replies.pop(ended.turn, (self._time(), None))
        if ended.text:
            self._spoke_s = self._time()
        # A cough or a clatter during the reply does not count against it.
        undisturbed = (
            self._floor_taken_s is None and not self._unsettled and self._room.last_end_s <= began_s
        )
        if ended.complete and undisturbed and self._time() - began_s >= SHORTEST_LISTEN_S:
            self._room.listened()
            if heard:
                await self._learn(heard)

    def _count(self, heard: _Heard) -> Mood:
        """Add a settled turn to the room's talk, and give the mood that it was heard in."""
        talk_s = _talk_s(heard.event.text, heard.end_s - heard.start_s)
        mood = self._room.mood(heard.start_s, talk_s)
        if mood is Mood.QUIET:
            self._voices.forget_background()
        if talk_s:
            self._room.heard(heard.start_s, heard.end_s, talk_s)
        if self._room.background and not self._talking:
            self._talking = True
            self.robot.spawn(self._announce_background())
        return mood

    async def _announce_background(self) -> None:
        self.robot.publish(events.BackgroundChanged(True))
        while self._room.mood(self._earliest_unsettled()) is Mood.BACKGROUND:  # noqa: ASYNC110
            await asyncio.sleep(1)
        self._talking = False
        self.robot.publish(events.BackgroundChanged(False))

    async def _silence_follows(self, end_s: float) -> bool:
        """Someone who spoke to the robot now waits for it, and a television goes on."""
        if self._speech_started_s < end_s:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(end_s + BREATH_S):
                    await self._speech_started.wait()
        return self._speech_started_s < end_s

    async def _learn(self, heard: _Heard) -> None:
        if self.settings.learn_voice:
            self._voices.hear_person(await self._timbre(heard.event.samples))
            if self._voices.person:
                with contextlib.suppress(StoreError):  # it is still known until the next restart
                    self.robot.store.put(*VOICE_RECORD, self._voices.person.dump())

    async def _timbre(self, samples: events.Samples | None) -> Floats:
        # Not on the scheduler, where it would hold up these events behind a model's job.
        return await asyncio.to_thread(timbre, samples)

    def _is_named(self, text: str) -> bool:
        return calls_by_name(text, self.robot.config.robot.name)

    def _floor_since(self) -> float:
        return self._time() if self._floor_taken_s is None else self._floor_taken_s

    def _earliest_unsettled(self) -> float:
        return min([self._floor_since(), *(each.start_s for each in self._unsettled.values())])


def _talk_s(text: str, floor_s: float) -> float:
    return min(floor_s, MOST_S_A_WORD * len(words(text)))
