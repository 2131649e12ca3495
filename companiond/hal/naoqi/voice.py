"""The robot's own voice, ALTextToSpeech."""

import math
import re
import threading
import time
import unicodedata
from collections import deque

from companiond.events import Words
from companiond.hal.naoqi.connection import Call, Connection, NaoqiError
from companiond.hal.naoqi.timeline import Timeline

LANGUAGE = "English"
# The microphone is muted while this voice speaks, so each sentence is followed by a chance to
# be heard.
LISTEN_S = 0.8
STOP_EVERY_S = 0.05
_DOLLARS = re.compile(r"\$\s?(\d+(?:[.,]\d+)*)")
_MARKUP = frozenset("\\^$<>¥")  # Japanese engines read a yen sign as a backslash


def plain(text: str) -> str:
    """Text that can only be spoken. NAOqi's markup can play files and call any of its methods."""
    text = _DOLLARS.sub(r"\1 dollars", unicodedata.normalize("NFKC", text))
    kept = (" " if each in _MARKUP or not each.isprintable() else each for each in text)
    return " ".join("".join(kept).split())


class OwnVoice:
    """Clauses are queued from the event loop, and spoken by `tick` on the speaker's thread.

    Each comes with a nominal length, in which progress is reported.
    """

    def __init__(self, timeline: Timeline) -> None:
        self.paused = False
        self._timeline = timeline
        self._lock = threading.Lock()
        self._waiting: deque[tuple[Words, float]] = deque()
        self._saying: tuple[Call, tuple[Words, float]] | None = None
        self._unwanted = False
        self._began_at = self._quiet_until = self._stopped_at = self._spoken_s = 0.0
        self._found: tuple[float, float] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def add(self, words: Words, length_s: float) -> None:
        with self._lock:
            self._waiting.append((words, length_s))

    def clear(self) -> float:
        with self._lock:
            spoken_s, self._spoken_s = self._spoken_s, 0.0
            if self._saying and not self._unwanted:
                spoken_s += min(self._saying[1][1], time.monotonic() - self._began_at)
            self._waiting.clear()
            self._unwanted, self._quiet_until = True, 0.0
        return spoken_s

    def attach(self, robot: Connection) -> None:
        if LANGUAGE not in robot.call("ALTextToSpeech.getAvailableLanguages"):
            raise NaoqiError(f"the robot's own voice has no {LANGUAGE}. Install that language.")
        robot.call("ALTextToSpeech.stopAll")
        self._found = self._found or (
            robot.call("ALTextToSpeech.getParameter", "speed"),
            robot.call("ALTextToSpeech.getVolume"),
        )

    def tick(self, robot: Connection) -> None:
        now = time.monotonic()
        if not self._saying:
            if not self.paused and now >= self._quiet_until:
                self._begin(robot)
            return
        call, (words, length_s) = self._saying
        if call.finished:
            self._finish(call, words, length_s)
        elif now - self._began_at > 3 * length_s + 10:
            raise NaoqiError("the robot's own voice is stuck")
        elif (self._unwanted or self.paused) and now - self._stopped_at > STOP_EVERY_S:
            # Again and again, since a stop can overtake its `say`. A paused clause starts afresh.
            self._unwanted, self._stopped_at = True, now
            robot.call("ALTextToSpeech.stopAll")

    def detach(self, robot: Connection) -> None:
        if self._saying:
            robot.attempt("ALTextToSpeech.stopAll")
            self._timeline.end_recital(time.monotonic())
            self._saying = None
        if self._found:
            robot.attempt("ALTextToSpeech.setParameter", "speed", self._found[0])
            robot.attempt("ALTextToSpeech.setVolume", self._found[1])

    def _begin(self, robot: Connection) -> None:
        with self._lock:
            if not self._waiting:
                return
            clause, self._unwanted = self._waiting[0], False
        words = clause[0]
        # Gains above 1 clip, so the usual one leaves room for "louder".
        gain = min(1.0, 0.7 + 0.27 * math.log(words.volume))
        robot.call("ALTextToSpeech.setParameter", "speed", float(100 * words.pace))
        robot.call("ALTextToSpeech.setVolume", gain)
        self._began_at = time.monotonic()
        self._saying = robot.start("ALTextToSpeech.say", plain(words.text), LANGUAGE), clause
        self._timeline.begin_recital(self._began_at)

    def _finish(self, call: Call, words: Words, length_s: float) -> None:
        call.result()
        now = time.monotonic()
        self._timeline.end_recital(now)
        with self._lock:
            self._saying = None
            if not self._unwanted:
                self._waiting.popleft()
                self._spoken_s += length_s
                if self._waiting and words.text.rstrip("\"'”’ ").endswith((".", "!", "?")):
                    self._quiet_until = now + LISTEN_S
