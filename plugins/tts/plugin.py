"""The `tts` plugin."""

import re
from collections import deque
from typing import Annotated

import numpy as np
from pydantic import Field, StringConstraints

from companiond import events
from companiond.config import Config
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, PluginSettings, on
from companiond.scheduler import Priority
from companiond.store import StoreError
from companiond.turns import Reply, Turn
from companiond_models import catalogue
from companiond_models.model import Model
from companiond_models.voice import Voice
from companiond_plugins.tts.requests import Request, recognise

Word = Annotated[str, StringConstraints(min_length=1, max_length=100)]
# No request may leave the robot too quiet to be heard, or too quick to follow.
LIMITS = {"volume": (0.25, 3.0), "pace": (0.6, 1.4)}
# The setting, its factor, and what is said when it moves and when it can go no further.
CHANGES = {
    Request.LOUDER: ("volume", 1.4, "I'll speak louder.", "This is as loud as I can speak."),
    Request.QUIETER: ("volume", 1 / 1.4, "I'll speak more quietly.", "This is my quietest voice."),
    Request.SLOWER: ("pace", 0.87, "I'll speak more slowly.", "This is as slowly as I can speak."),
    Request.FASTER: ("pace", 1 / 0.87, "I'll speak faster.", "This is as fast as I can speak."),
}
NOT_ALOUD = "I am not speaking aloud just now, so I can't change how I sound."


class TtsSettings(PluginSettings):
    voice: str | None = None
    volume: float = Field(1.0, ge=LIMITS["volume"][0], le=LIMITS["volume"][1])
    pace: float = Field(1.0, ge=LIMITS["pace"][0], le=LIMITS["pace"][1])
    respell: dict[Word, Word] = Field({}, max_length=1_000)


class Tts(Plugin):
    name = "tts"
    Settings = TtsSettings
    uses = frozenset({"speaker"})  # without one, it still repeats itself when asked
    order = 30
    settings: TtsSettings

    @classmethod
    def assets(cls, config: Config, settings: TtsSettings) -> list[Model]:
        return [catalogue.voice(settings.voice)]

    async def start(self) -> None:
        self._has_speaker = self._is_audible = "speaker" in self.robot.capabilities
        if self._has_speaker:
            scheduler = self.robot.scheduler
            folder = self.assets(self.robot.config, self.settings)[0].locate()
            self._voice = await scheduler.run(
                lambda _: Voice(folder, scheduler.threads), Priority.VOICE
            )
        self._respellings = {word.lower(): sound for word, sound in self.settings.respell.items()}
        words = "|".join(map(re.escape, sorted(self._respellings, key=len, reverse=True)))
        self._respelled = re.compile(rf"(?<!\w)(?:{words or '(?!)'})(?!\w)", re.IGNORECASE)
        self._levels = {name: self._remembered(name) for name in LIMITS}
        self._private: deque[int] = deque(maxlen=100)
        self._clauses: dict[int, list[str]] = {}
        self._last_said, self._last_was_private = "", False

    @on(events.ClauseWritten)
    async def speak(self, clause: events.ClauseWritten) -> None:
        self._clauses.setdefault(clause.turn, []).append(clause.text)
        if not self._has_speaker:
            return
        text, before, after = map(self._respell, (clause.text, clause.before, clause.after))
        pace, volume = self._levels["pace"], self._levels["volume"]
        sound = await self.robot.scheduler.run(
            lambda cancellation: self._voice.speak(text, before, after, pace, cancellation),
            Priority.VOICE,
        )
        # Peaks are rounded off, since clipping them would crackle.
        sound = np.tanh(sound * volume)
        words = events.Words(text, pace, volume)
        self.robot.publish(events.Play(clause.turn, sound, self._voice.rate, words))

    @on(events.DeviceChanged)
    async def follow_speaker(self, change: events.DeviceChanged) -> None:
        if change.device == "speaker":
            self._is_audible = change.problem is None

    @on(events.ReplyBegan, events.ReplyEnded, events.Cancel, events.ConversationReset)
    async def keep_last_words(self, event: events.Event) -> None:
        match event:
            case events.ReplyBegan(private=True):
                self._private.append(event.turn)
            # A reply that could not be played has still been shown.
            case events.ReplyEnded() if event.text or (
                not self._is_audible and event.turn in self._clauses
            ):
                clauses = self._clauses.get(event.turn, [event.text])
                self._last_said = " ".join(clauses)
                self._last_was_private = event.turn in self._private
            case events.ConversationReset():
                self._last_said = ""
        for turn in list(self._clauses)[:-10]:
            del self._clauses[turn]

    @hookimpl
    async def claim(self, turn: Turn) -> Reply | None:
        requests = recognise(turn.text, self.robot.config.robot.name)
        changes = [request for request in requests if request in CHANGES]
        again = ""
        if Request.REPEAT in requests:
            again = self._last_said or "I haven't said anything yet."
        if changes and not (self._is_audible or again):
            return Reply(NOT_ALOUD, private=True)
        if not (changes and self._is_audible):
            return Reply(again, private=self._last_was_private) if again else None

        async def change() -> str:  # first, so that the answer is spoken in the new voice
            answers = [self._change(request) for request in changes]
            return again or " ".join(answers)

        return Reply(commit=change, private=True)

    def _respell(self, text: str) -> str:
        return self._respelled.sub(
            lambda word: self._respellings.get(word[0].lower(), word[0]), text
        )

    def _remembered(self, name: str) -> float:
        """What the person asked for, unless the owner has changed the setting since."""
        configured: float = getattr(self.settings, name)
        stored = self.robot.store.get("voice", name, {})
        return stored["asked"] if stored.get("configured") == configured else configured

    def _change(self, request: Request) -> str:
        name, factor, moved, at_limit = CHANGES[request]
        old = self._levels[name]
        self._levels[name] = new = float(np.clip(old * factor, *LIMITS[name]))
        try:
            self.robot.store.put(
                "voice", name, {"asked": new, "configured": getattr(self.settings, name)}
            )
            self.robot.report(None)
        except StoreError as error:
            self.robot.report(str(error))
        return at_limit if new == old else moved
