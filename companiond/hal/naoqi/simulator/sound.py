"""ALAudioDevice and ALTextToSpeech."""

import re
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import soxr

from companiond.events import BLOCK_S, SAMPLE_RATE, Samples
from companiond.hal.naoqi.simulator.memory import ALMemory, stamp
from companiond.hal.naoqi.simulator.strict import (
    Journal,
    Service,
    one_of,
    qi,
    remote,
    require,
    within,
)
from companiond.hal.playback import SILENCE, Playback

BUFFER_FRAMES = 2_730  # 170 ms
FRONT_ONLY = (SAMPLE_RATE, 3, 0)
HISS = 3  # in steps of a 16-bit sample
MOST_FRAMES, OUTPUT_RATES = 4_096, (16_000, 22_050, 44_100, 48_000)
MOST_QUEUED_S = 2.0
FIND_MS = 2_000
WORD_S = 0.3


class ALAudioDevice(Service):
    def __init__(self, journal: Journal, session: Any, speaker: Playback) -> None:
        super().__init__(journal)
        self.subscribers: dict[str, Any] = {}
        self.volume = 70
        self.dead = False  # a dead microphone gives zeros
        self.buffers_to_drop = 0
        self._session, self._speaker = session, speaker
        self._preferences: dict[str, tuple[int, int, int]] = {}
        self._heard = self._unplayed = SILENCE[:0]
        self._resampler: Any = None
        self._noise = np.random.default_rng(0)
        self._rate, self._rates, self._queued_until = 22_050, (0, 0), 0.0
        self._lock = threading.Lock()

    def close(self) -> None:
        """`qi` keeps its services for ever, and soxr complains at exit of what is still kept."""
        with self._lock:
            self._resampler, self._rates = None, (0, 0)
        self.subscribers.clear()

    def hear(self, sound: Samples) -> None:
        self._heard = np.concatenate([self._heard, sound])
        if len(self._heard) < BUFFER_FRAMES:
            return
        buffer, self._heard = self._heard[:BUFFER_FRAMES], self._heard[BUFFER_FRAMES:]
        if self.buffers_to_drop:
            self.buffers_to_drop -= 1
            return
        noisy = (buffer * 32_767 + self._noise.normal(0, HISS, BUFFER_FRAMES)) * (not self.dead)
        data = bytearray(np.clip(noisy, -32_768, 32_767).astype("<i2"))
        for service in list(self.subscribers.values()):
            # A subscriber that has died stays subscribed, and its calls fail unnoticed.
            service.processRemote(1, BUFFER_FRAMES, stamp(time.monotonic()), data, _async=True)

    @remote("v", "s", "i", "i", "i")
    def setClientPreferences(self, name: str, rate: int, channel: int, apart: int) -> None:
        self._preferences[name] = rate, channel, apart

    @remote("v", "s")
    def subscribe(self, name: str) -> None:
        require(name not in self.subscribers, f"{name} has subscribed already")
        require(self._preferences.get(name) == FRONT_ONLY, "only the front microphone is simulated")
        self.subscribers[name] = self._session.service(name, _async=True).value(FIND_MS)

    @remote("v", "s")
    def unsubscribe(self, name: str) -> None:
        del self.subscribers[name]

    @remote("v", "s", "i")
    def setParameter(self, name: str, rate: int) -> None:
        one_of(name, ["outputSampleRate"])
        one_of(rate, OUTPUT_RATES)
        self._rate = rate

    @remote("i")
    def getOutputVolume(self) -> int:
        return self.volume

    @remote("b", "i", "r")
    def sendRemoteBufferToOutput(self, frames: int, data: bytearray) -> bool:
        within("the number of frames", frames, 1, MOST_FRAMES)
        require(len(data) == 4 * frames, "the buffer must be 16-bit stereo")
        mono = np.frombuffer(data, "<i2").reshape(-1, 2).mean(axis=1, dtype=np.float32) / 32_768
        with self._lock:
            now, speaker = time.monotonic(), self._speaker
            self._queued_until = max(now, self._queued_until) + frames / self._rate
            require(self._queued_until - now < MOST_QUEUED_S, "sound is sent faster than it plays")
            if self._rates != (self._rate, speaker.rate):
                self._rates = self._rate, speaker.rate
                self._resampler = soxr.ResampleStream(*self._rates, 1, quality="LQ")
            sound = np.concatenate([self._unplayed, self._resampler.resample_chunk(mono)])
            whole = len(sound) - len(sound) % round(speaker.rate * BLOCK_S)
            self._unplayed = sound[whole:]
            if not getattr(speaker, "problem", None):
                speaker.play(sound[:whole], speaker.rate)
        return True

    @remote("v")
    def flushAudioOutputs(self) -> None:
        self._queued_until = 0.0
        self._speaker.clear()


def hum(text: str) -> Samples:
    """In place of the robot's voice, which is not ours to ship: a soft note for each word."""
    times = np.arange(round(WORD_S * SAMPLE_RATE), dtype=np.float32) / SAMPLE_RATE
    note = 0.1 * np.sin(2 * np.pi * 220 * times) * np.sin(np.pi * times / WORD_S) ** 2
    return np.tile(note, len(text.split())).astype(np.float32)


class ALTextToSpeech(Service):
    def __init__(self, journal: Journal, speaker: Playback, memory: ALMemory) -> None:
        super().__init__(journal)
        self.voice: Callable[[str], Samples] = hum
        self.languages = ["English"]
        self.speed, self.gain = 100.0, 1.0
        self._speaker, self._memory = speaker, memory
        self._saying: list[tuple[float, Any]] = []  # when each ends, and its promise
        self._lock = threading.Lock()

    def advance(self, stop: bool = False) -> None:
        with self._lock:
            while self._saying and (stop or self._saying[0][0] <= time.monotonic()):
                self._saying.pop(0)[1].setValue(None)
            self._memory.values["ALTextToSpeech/TextDone"] = int(not self._saying)

    @remote("v", "s", "s")
    def say(self, text: str, language: str) -> Any:
        require(not re.search(r"[\\^$\x1b]", text), f"{text!r} holds markup")
        one_of(language, self.languages)
        sound, promise = self.voice(text) * self.gain, qi.Promise()
        with self._lock:
            begins = self._saying[-1][0] if self._saying else time.monotonic()
            self._speaker.play(sound, SAMPLE_RATE)
            self._saying.append((begins + len(sound) / SAMPLE_RATE, promise))
        return promise.future()

    @remote("v")
    def stopAll(self) -> None:
        if self._saying:
            self._speaker.clear()
        self.advance(stop=True)

    @remote("[s]")
    def getAvailableLanguages(self) -> list[str]:
        return self.languages

    @remote("f", "s")
    def getParameter(self, name: str) -> float:
        one_of(name, ["speed"])
        return self.speed

    @remote("v", "s", "f")
    def setParameter(self, name: str, speed: float) -> None:
        one_of(name, ["speed"])
        within("the speed", speed, 50, 400)
        self.speed = speed

    @remote("f")
    def getVolume(self) -> float:
        return self.gain

    @remote("v", "f")
    def setVolume(self, gain: float) -> None:
        within("the gain", gain, 0, 1)
        self.gain = gain
