"""The one writer to the speaker. It decides whose words are heard, and a stop always wins."""

import asyncio
import contextlib
from collections import deque
from dataclasses import dataclass, field

from companiond import events
from companiond.bus import Bus
from companiond.hal import Reciter, Speaker

TICK_S = 0.02
VOICE_DEADLINE_S = 15
# Urgent words give way to the person too, but not to a television that never stops.
URGENT_PATIENCE_S = 4.0
FLOOR_DEADLINE_S = 150.0
# With a television on the floor is never free, so words wait only this long for a gap.
BACKGROUND_PATIENCE_S = 1.5
MAX_WAITING = 50


@dataclass
class _Speech:
    turn: int
    began: events.ReplyBegan | None = None  # None while the turn is a draft
    clauses: list[str] = field(default_factory=list)
    sounds: list[events.Play] = field(default_factory=list)
    written: bool = False
    sent: int = 0  # sounds given to the speaker
    progress_time: float = 0.0
    waited_s: float = 0.0  # for the floor, in all
    waiting_at: float | None = None

    @property
    def rank(self) -> tuple[bool, bool]:
        assert self.began
        return not self.began.urgent, self.began.heard is None

    def spoken(self, played_s: float) -> str:
        """The words that this many seconds of the sound hold."""
        words: list[str] = []
        for clause, sound in zip(self.clauses, self.sounds, strict=False):
            length_s = len(sound.samples) / sound.rate
            share = min(1, max(0, played_s / length_s)) if length_s else 0
            words += clause.split()[: round(share * len(clause.split()))]
            played_s -= length_s
        return " ".join(words)


class Arbiter:
    def __init__(self, bus: Bus, speaker: Speaker | None) -> None:
        self._bus, self._speaker = bus, speaker
        self._reciter = speaker if isinstance(speaker, Reciter) else None
        self._mailbox = bus.subscribe(
            events.BackgroundChanged,
            events.SpeechStarted,
            events.SpeechDismissed,
            events.TurnEnded,
            events.TurnIgnored,
            events.ReplyBegan,
            events.ClauseWritten,
            events.ReplyWritten,
            events.Play,
            events.Cancel,
            events.Stop,
        )
        self._time = asyncio.get_running_loop().time
        self._speeches: dict[int, _Speech] = {}
        self._over: deque[int] = deque(maxlen=1_000)  # sound for these may still be on its way
        self._current: _Speech | None = None
        self._floor_taken = False
        self._unclaimed: set[int] = set()
        self._background = False

    async def run(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(TICK_S if self._queue() else None):
                    self._handle(await anext(self._mailbox))
            if not self._mailbox:
                self._advance()

    def _handle(self, event: events.Event) -> None:
        match event:
            case events.BackgroundChanged():
                self._background = event.talking
            case events.SpeechStarted():
                self._floor_taken = True
            case events.SpeechDismissed():
                self._floor_taken = False
            case events.TurnEnded():
                self._floor_taken = False
                self._unclaimed.add(event.turn)
            case events.TurnIgnored():
                self._unclaimed.discard(event.turn)
                self._end(self._speech(event.turn))
            case events.ReplyBegan():
                self._begin(event)
            case events.ClauseWritten():
                speech = self._speech(event.turn)
                speech.clauses.append(event.text)
                speech.progress_time = self._time()
            case events.Play():
                self._speech(event.turn).sounds.append(event)
            case events.ReplyWritten():
                self._speech(event.turn).written = True
            case events.Cancel() if event.turn not in self._over:
                self._end(self._speech(event.turn))
            case events.Stop():
                for speech in self._queue():
                    self._end(speech)

    def _speech(self, turn: int) -> _Speech:
        if turn not in self._speeches and turn in self._over:
            return _Speech(turn)
        return self._speeches.setdefault(turn, _Speech(turn))

    def _queue(self) -> list[_Speech]:
        return sorted((s for s in self._speeches.values() if s.began), key=lambda s: s.rank)

    def _begin(self, began: events.ReplyBegan) -> None:
        self._unclaimed.discard(began.turn)
        for other in self._queue():
            assert other.began
            is_current = other is self._current
            if began.heard is not None:
                # The person has moved on, but urgent words that they have not heard still count.
                stale = other.sent > 0 or (other.began.heard is not None and not other.began.urgent)
            else:
                stale = is_current and began.urgent and not other.began.urgent
            if stale:
                self._end(other)
        speech = self._speech(began.turn)
        speech.began, speech.progress_time = began, self._time()
        if began.turn in self._over:
            self._bus.publish(events.ReplyEnded(began.turn, "", complete=False))
        for surplus in self._queue()[MAX_WAITING:]:
            self._end(surplus)

    def _advance(self) -> None:
        while speech := self._current or next(iter(self._queue()), None):
            if self._speaker is None or self._speaker.problem:
                if not speech.written:
                    return
                # Without a speaker the words are only shown, which is all that typed chat needs.
                shown = bool(speech.began and self._speaker is None)
                self._end(speech, " ".join(speech.clauses) if shown else None, complete=shown)
            elif not self._play(speech, self._speaker):
                return

    def _play(self, speech: _Speech, speaker: Speaker) -> bool:
        """Move one speech along, and say whether it is over."""
        waiting = self._must_wait(speech)
        speaker.set_paused(waiting)
        if waiting:
            speech.progress_time = self._time()
            return False
        for sound in speech.sounds[speech.sent :]:
            if not speech.sent:
                self._current = speech
                self._bus.publish(events.ReplySounded(speech.turn))
            words = sound.words or events.Words("".join(speech.clauses[speech.sent :][:1]))
            length_s = len(sound.samples) / sound.rate
            if not (self._reciter and words.text and self._reciter.recite(words, length_s)):
                speaker.play(sound.samples, sound.rate)
            speech.sent += 1
        if speaker.busy:
            speech.progress_time = self._time()
        elif speech.sent < len(speech.clauses):
            if self._time() - speech.progress_time > VOICE_DEADLINE_S:
                self._end(speech)
                return True
        elif speech.written:
            self._end(speech, complete=all(len(sound.samples) for sound in speech.sounds))
            return True
        return False

    def _must_wait(self, speech: _Speech) -> bool:
        # Counted over all its waits, or talk with short gaps would hold it back for ever.
        if speech.waiting_at is not None:
            speech.waited_s += self._time() - speech.waiting_at
        patience_s = URGENT_PATIENCE_S if speech.began and speech.began.urgent else FLOOR_DEADLINE_S
        if self._background:
            patience_s = BACKGROUND_PATIENCE_S
        waiting = bool(self._floor_taken or self._unclaimed) and speech.waited_s < patience_s
        speech.waiting_at = self._time() if waiting else None
        return waiting

    def _end(self, speech: _Speech, text: str | None = None, complete: bool = False) -> None:
        played_s = 0.0
        if speech is self._current and self._speaker:
            played_s, self._current = self._speaker.clear(), None
        self._speeches.pop(speech.turn, None)
        self._over.append(speech.turn)
        if not complete:
            self._bus.publish(events.Cancel(speech.turn))
        if speech.began:
            text = speech.spoken(float("inf") if complete else played_s) if text is None else text
            self._bus.publish(events.ReplyEnded(speech.turn, text, complete))
