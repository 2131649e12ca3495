"""The robot's speakers: sound streamed from here or, failing that, the robot's own voice."""

import logging
import math
import time
from collections import deque

import numpy as np

from companiond.config.naoqi import NaoqiSettings
from companiond.events import BLOCK_S, Samples, Words
from companiond.hal.naoqi.connection import CALL_S, Call, Connection, NaoqiError
from companiond.hal.naoqi.link import Link, Part
from companiond.hal.naoqi.timeline import Timeline, block_at
from companiond.hal.naoqi.voice import OwnVoice
from companiond.hal.playback import SILENCE, Playback

log = logging.getLogger(__name__)

RATE = 48_000
CHUNK_BLOCKS = 4  # 1,920 frames, where the robot takes 4,096
QUIET_BLOCK = np.zeros(round(RATE * BLOCK_S), np.float32)
# Silence is streamed between replies, so that the echo keeps the delay that has been learnt.
LINGER_S = 20
# The two clocks drift apart, so a long stream is let run dry at a quiet moment.
LONGEST_STREAM_S, QUIET_MOMENT_S = 300, 1


class NaoqiSpeaker(Part):
    period_s = BLOCK_S

    def __init__(self, link: Link, timeline: Timeline, settings: NaoqiSettings) -> None:
        super().__init__(link)
        self._timeline, self._settings = timeline, settings
        self._playback, self._voice = Playback(), OwnVoice(timeline)
        self._playback.rate = RATE
        self._reciting = settings.voice == "robot"
        self._takes_sound = False
        self._sending: deque[tuple[float, Call]] = deque()
        self._next = 0  # the number of the first block that the robot has not been sent
        self._began_at = self._sounded_at = -math.inf
        self._glitches = 0

    def details(self) -> dict[str, object]:
        return {"voice": "robot" if self._reciting else "piper", "glitches": self._glitches}

    @property
    def busy(self) -> bool:
        return self._playback.busy or self._voice.busy

    def play(self, samples: Samples, rate: int) -> None:
        self._playback.play(samples, rate)
        self._wake.set()

    def recite(self, words: Words, length_s: float) -> bool:
        if self._reciting:
            self._voice.add(words, length_s)
        return self._reciting

    def set_paused(self, paused: bool) -> None:
        self._playback.set_paused(paused)
        self._voice.paused = paused

    def clear(self) -> float:
        return self._playback.clear() + self._voice.clear()

    def attach(self, robot: Connection) -> None:
        if robot.attempt("ALAudioDevice.getOutputVolume") == 0:
            raise NaoqiError("the robot's volume is at zero. Turn it up on the robot's web page.")
        self._sending.clear()
        robot.attempt("ALAudioDevice.flushAudioOutputs")
        try:
            robot.call("ALAudioDevice.setParameter", "outputSampleRate", RATE)
            self._confirm(self._send(robot, [QUIET_BLOCK]))
            self._takes_sound = True
        except NaoqiError as error:
            robot.check()
            self._takes_sound = False
            if not self._reciting:
                log.warning("speaker: %s, so the robot's own voice is used", error)
        self._reciting = self._settings.voice == "robot" or not self._takes_sound
        if self._reciting:
            self._voice.attach(robot)

    def tick(self, robot: Connection) -> None:
        self._voice.tick(robot)
        now = time.monotonic()
        # Not waited for one by one, in case the robot answers only once it has played them.
        while self._sending and self._sending[0][1].finished:
            self._confirm(self._sending.popleft()[1])
        if self._sending and now - self._sending[0][0] > CALL_S:
            raise NaoqiError("the robot has stopped taking sound")
        if (self._next - block_at(now)) * BLOCK_S < self._settings.sound_buffer_s:
            self._stream(robot, now)

    def detach(self, robot: Connection) -> None:
        self._voice.detach(robot)
        robot.attempt("ALAudioDevice.flushAudioOutputs")

    def _stream(self, robot: Connection, now: float) -> None:
        pairs = [self._playback.next_block() for _ in range(CHUNK_BLOCKS)]
        quiet_s = now - self._sounded_at
        worn = now - self._began_at > LONGEST_STREAM_S and quiet_s > QUIET_MOMENT_S
        if any(pairs):
            self._sounded_at = now
        elif quiet_s > LINGER_S or worn:
            return
        if not self._takes_sound:
            return  # a sound without words is lost
        if self._next < block_at(now):
            self._glitches += quiet_s < QUIET_MOMENT_S
            self._next, self._began_at = block_at(now), now
        blocks = [pair or (QUIET_BLOCK, SILENCE) for pair in pairs]
        for _, reference in blocks:
            self._timeline.add(self._next, reference)
            self._next += 1
        self._sending.append((now, self._send(robot, [sound for sound, _ in blocks])))

    def _send(self, robot: Connection, blocks: list[Samples]) -> Call:
        mono = (np.clip(np.concatenate(blocks), -1, 1) * 32_767).astype("<i2")
        stereo = bytearray(np.repeat(mono, 2).tobytes())
        return robot.start("ALAudioDevice.sendRemoteBufferToOutput", len(mono), stereo)

    def _confirm(self, call: Call) -> None:
        if not call.result():
            raise NaoqiError("the robot refuses streamed sound")
