"""This computer's microphone and speaker, through PortAudio, reopened whenever they fail."""

import contextlib
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import soxr

from companiond.errors import describe
from companiond.events import BLOCK, BLOCK_S, SAMPLE_RATE, Event, Samples, SoundHeard
from companiond.hal.playback import SILENCE, EchoReference, Playback

STALL_S = 1.5
CHECK_EVERY_S = 0.25
RETRY_EVERY_S = 1.0
NO_PORTAUDIO = "PortAudio is not installed. On Debian: sudo apt-get install libportaudio2"


class _Stream:
    """What a microphone and a speaker share: opening at whatever rate works, and health."""

    kind: str
    direction: str
    rates: tuple[int, ...]
    latency_s: float

    def __init__(self, name: str) -> None:
        self.rate = SAMPLE_RATE
        self.stream: Any = None
        self._name = name
        self._failure: str | None = "not opened yet"
        self._last_callback = 0.0
        self._glitches = 0

    @property
    def problem(self) -> str | None:
        if self._failure is None and time.monotonic() - self._last_callback > STALL_S:
            return f"the {self.kind} has stopped. Check that it is plugged in."
        return self._failure

    def details(self) -> dict[str, object]:
        return {"name": self._name, "rate": self.rate, "glitches": self._glitches}

    def fail(self, reason: str) -> None:
        self._failure = reason

    def open(self, sounddevice: Any) -> None:
        device = int(self._name) if self._name.isdigit() else self._name
        try:
            info = sounddevice.query_devices(
                None if device == "default" else device, self.direction
            )
            self._start(sounddevice, info)
        except (ValueError, sounddevice.PortAudioError) as error:
            self.close()
            reason = " ".join(describe(error).split())
            reason = "none found" if "device -1" in reason else reason
            self.fail(
                f"no {self.kind} ({reason}). Plug one in, check that the sound server is running, "
                f"or name one in devices.{self.kind}."
            )

    def close(self) -> None:
        self._failure = self.problem
        if stream := self.stream:
            self.stream = None
            stream.close(ignore_errors=True)

    def _start(self, sounddevice: Any, info: dict[str, Any]) -> None:
        kind = sounddevice.InputStream if self.direction == "input" else sounddevice.OutputStream
        layouts = dict.fromkeys((1, 2, info[f"max_{self.direction}_channels"]))
        attempts = [(rate, channels) for channels in layouts for rate in self.rates]
        for rate, channels in attempts:
            try:
                self.stream = kind(
                    device=info["index"],
                    samplerate=rate,
                    channels=channels,
                    dtype="float32",
                    blocksize=round(rate * BLOCK_S),
                    latency=self.latency_s,
                    callback=self._callback,
                )
                break
            except sounddevice.PortAudioError:
                if (rate, channels) == attempts[-1]:
                    raise
        self._prepare(rate)
        self._last_callback = time.monotonic()
        self.stream.start()
        self._failure = None

    def _prepare(self, rate: int) -> None:
        self.rate = rate

    def _callback(self, buffer: Samples, _frames: int, _time: object, status: object) -> None:
        self._last_callback = time.monotonic()
        self._glitches += bool(status)
        self._exchange(buffer)

    def _exchange(self, buffer: Samples) -> None:
        raise NotImplementedError


class Microphone(_Stream):
    kind, direction = "microphone", "input"
    rates = (SAMPLE_RATE, 48_000, 44_100, 32_000, 96_000, 8_000)
    latency_s = 0.02

    def __init__(
        self, name: str, reference: EchoReference, publish: Callable[[Event], None]
    ) -> None:
        super().__init__(name)
        self._reference, self._publish = reference, publish

    def _prepare(self, rate: int) -> None:
        super()._prepare(rate)
        # The better filters hold sound back for tens of milliseconds.
        self._resampler = soxr.ResampleStream(rate, SAMPLE_RATE, 1, quality="LQ")
        self._pending = SILENCE[:0]

    def _exchange(self, buffer: Samples) -> None:
        sound = buffer.mean(axis=1)
        if self.rate != SAMPLE_RATE:
            sound = self._resampler.resample_chunk(sound)
        self._pending = np.concatenate([self._pending, sound])
        while len(self._pending) >= BLOCK:
            block, self._pending = self._pending[:BLOCK], self._pending[BLOCK:]
            self._publish(SoundHeard(block, self._reference.take()))


class Loudspeaker(_Stream, Playback):
    kind, direction = "speaker", "output"
    rates = (48_000, 44_100, 32_000, SAMPLE_RATE, 96_000, 8_000)
    latency_s = 0.04

    def __init__(self, name: str, reference: EchoReference) -> None:
        _Stream.__init__(self, name)
        Playback.__init__(self)
        self._reference = reference

    def _exchange(self, buffer: Samples) -> None:
        pair = self.next_block()
        # A block queued before the device came back at another rate cannot be played.
        if pair and len(pair[0]) == len(buffer):
            buffer[:] = pair[0][:, None]
            self._reference.add(pair[1])
        else:
            buffer.fill(0)
            self._reference.add(SILENCE)


class SoundCard:
    """Owns PortAudio from one thread, since its calls can block for seconds."""

    def __init__(self, microphone: str, speaker: str, publish: Callable[[Event], None]) -> None:
        reference = EchoReference()
        self.microphone = Microphone(microphone, reference, publish)
        self.speaker = Loudspeaker(speaker, reference)
        self.tried = threading.Event()
        self._streams = (self.speaker, self.microphone)

    def run(self, stopping: threading.Event) -> None:
        try:
            import sounddevice
        except OSError:
            for stream in self._streams:
                stream.fail(NO_PORTAUDIO)
            self.tried.set()
            return
        cards = _cards()
        while not stopping.is_set():
            if failed := [stream for stream in self._streams if stream.problem]:
                for stream in failed:
                    stream.close()
                # PortAudio sees new devices only on a restart, which ends the working stream too.
                if self.tried.is_set() and (len(failed) == 2 or cards != _cards()):
                    cards, failed = _cards(), list(self._streams)
                    self._restart(sounddevice)
                for stream in failed:
                    stream.open(sounddevice)
                self.tried.set()
            stopping.wait(RETRY_EVERY_S if failed else CHECK_EVERY_S)
        for stream in self._streams:
            stream.close()

    def _restart(self, sounddevice: Any) -> None:
        for stream in self._streams:
            stream.close()
        for step in (sounddevice._terminate, sounddevice._initialize):
            with contextlib.suppress(sounddevice.PortAudioError):
                step()


def _cards() -> set[Path]:
    return set(Path("/dev/snd").glob("*"))
