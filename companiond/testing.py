"""Run plugins on the real bus, hooks and arbiter, in virtual time and without devices.

async def script(rig):
    assert (await rig.ask("Hello")).reply == "Hello to you."

simulate(script, [MyPlugin], state=tmp_path)
"""

import asyncio
import selectors
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from companiond import events, typed
from companiond.bus import Bus
from companiond.config import Config, load_config
from companiond.daemon import Daemon
from companiond.hal import BodyFactory, Device
from companiond.hal.motion.scripted import (
    ScriptedBase,
    ScriptedDevice,
    ScriptedJoints,
    ScriptedLights,
)
from companiond.hal.playback import Playback
from companiond.hooks import PROJECT
from companiond.plugin import Plugin, on
from companiond.registry import Installed
from companiond.scheduler import Cancellation, Priority, Scheduler

T = TypeVar("T")
E = TypeVar("E", bound=events.Event)
START = datetime(2030, 1, 7, 10, tzinfo=UTC)
WORD_S = 0.3


class VirtualTimeLoop(asyncio.SelectorEventLoop):
    """Jumps to the next timer whenever it is idle. Time stands still while an executor works."""

    def __init__(self) -> None:
        self._now, self._jobs = 0.0, 0
        loop = self

        class Selector(selectors.DefaultSelector):
            def select(self, timeout: float | None = None) -> Any:
                if timeout is None or (timeout and loop._jobs):
                    return super().select(None)
                if not (ready := super().select(0)):
                    loop._now += timeout
                return ready

        super().__init__(Selector())
        self._clock_resolution = 1e-6  # a nanosecond is lost in a float after some months

    def time(self) -> float:
        return self._now

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> Any:  # type: ignore[override]
        self._jobs += 1
        future = super().run_in_executor(executor, func, *args)
        future.add_done_callback(lambda _: setattr(self, "_jobs", self._jobs - 1))
        return future


class InlineScheduler(Scheduler):
    """Every job takes `job_s` of virtual time."""

    def __init__(self, job_s: float = 0.0) -> None:
        self.threads, self._job_s = 2, job_s

    async def run(self, work: Callable[[Cancellation], T], priority: Priority) -> T:
        await asyncio.sleep(self._job_s)
        return work(Cancellation())

    def close(self) -> None:
        pass


class ScriptedSpeaker(ScriptedDevice, Playback):
    """Plays in virtual time. With a microphone beside it, `Rig.hear` moves the sound instead."""

    def __init__(self) -> None:
        super().__init__()
        self.sounded_at: list[float] = []
        self.driven = False
        self._ticking: asyncio.TimerHandle | None = None

    def play(self, samples: events.Samples, rate: int) -> None:
        super().play(samples, rate)
        if not self._ticking:
            self._tick()

    def step(self) -> events.Samples:
        if pair := self.next_block():
            self.sounded_at.append(asyncio.get_running_loop().time())
        return pair[1] if pair else np.zeros(events.BLOCK, np.float32)

    def _tick(self) -> None:
        if not self.driven:
            self.step()
        later = asyncio.get_running_loop().call_later
        self._ticking = later(events.BLOCK_S, self._tick) if self.busy else None


class ScriptedBody:
    def __init__(self, config: Config, bus: Bus) -> None:
        self.speaker = ScriptedSpeaker()
        self.devices: dict[str, Device] = {
            "microphone": ScriptedDevice(),
            "speaker": self.speaker,
            "camera": ScriptedDevice(),
        }

    async def start(self) -> None:
        pass

    async def stop(self) -> None:
        pass


class ScriptedRobot(ScriptedBody):
    def __init__(self, config: Config, bus: Bus) -> None:
        super().__init__(config, bus)
        self.joints = ScriptedJoints(config.limits)
        self.base, self.lights = ScriptedBase(), ScriptedLights()
        self.devices |= {"joints": self.joints, "base": self.base, "lights": self.lights}
        self.devices |= {"hand": ScriptedDevice(), "touch": ScriptedDevice()}


class ToneVoice(Plugin):
    """Stands in for `tts` where a test has none: each word is 0.3 s of a tone."""

    name = "tone_voice"
    needs = frozenset({"speaker"})

    @on(events.ClauseWritten)
    async def speak(self, clause: events.ClauseWritten) -> None:
        times = np.arange(round(len(clause.text.split()) * WORD_S * events.SAMPLE_RATE))
        tone = (0.1 * np.sin(times / 10)).astype(np.float32)
        self.robot.publish(events.Play(clause.turn, tone, events.SAMPLE_RATE))


class Rig:
    def __init__(self, daemon: Daemon) -> None:
        self.daemon = daemon
        self.publish = daemon.bus.publish
        self.log: list[tuple[float, events.Event]] = []
        self._mailbox = daemon.bus.subscribe(events.Event)

    @property
    def speaker(self) -> ScriptedSpeaker:
        assert isinstance(self.daemon.body, ScriptedBody)
        return self.daemon.body.speaker

    @property
    def spoken(self) -> list[str]:
        """What the robot has actually said, one entry to a reply."""
        return [event.text for event in self.seen(events.ReplyEnded) if event.text]

    def seen(self, kind: type[E]) -> list[E]:
        return [event for _, event in self.log if isinstance(event, kind)]

    def times(self, kind: type[events.Event]) -> list[float]:
        return [time for time, event in self.log if isinstance(event, kind)]

    async def ask(self, text: str) -> typed.Answer:
        """Type a turn and wait for the whole reply."""
        answer = await typed.ask(self.daemon.bus, text)
        await asyncio.sleep(events.BLOCK_S)
        return answer

    async def say(self, text: str) -> None:
        """Speak a turn, as `hearing` would report it, without waiting for a reply."""
        speech_s = WORD_S * len(text.split())
        self.publish(events.SpeechStarted())
        await asyncio.sleep(speech_s)
        self.publish(events.TurnEnded(events.new_turn(), text, speech_s))

    async def hear(
        self, sound: events.Samples, echo: Callable[[events.Samples], Any] = lambda _: 0
    ) -> None:
        """Play 16 kHz sound to the microphone, plus the `echo` of each block from the speaker."""
        self.speaker.driven = True
        for block in np.pad(sound, (0, -len(sound) % events.BLOCK)).reshape(-1, events.BLOCK):
            playback = self.speaker.step()
            self.publish(events.SoundHeard((block + echo(playback)).astype(np.float32), playback))
            await asyncio.sleep(events.BLOCK_S)
        self.speaker.driven = False

    async def record(self) -> None:
        async for event in self._mailbox:
            if event.delivery is not events.Delivery.STREAM:
                self.log.append((asyncio.get_running_loop().time(), event))


def simulate(
    script: Callable[[Rig], Awaitable[T]],
    plugins: Iterable[type[Plugin]],
    state: Path,
    settings: Iterable[str] = (),
    start: datetime = START,
    with_body: bool = True,
    job_s: float = 0.0,
    body: BodyFactory = ScriptedBody,
) -> T:
    """Run `script` against a daemon of these plugins. `settings` are written as for `--set`."""
    classes = list(plugins)
    if not any(plugin.name == "tts" for plugin in classes):
        classes.append(ToneVoice)
    config = load_config(None, settings, {p.name: p.Settings for p in classes}, ["desktop"])

    async def main() -> T:
        clock = asyncio.get_running_loop().time

        def now() -> datetime:
            return (start.astimezone(UTC) + timedelta(seconds=clock())).astimezone(start.tzinfo)

        installed = [Installed(plugin, PROJECT) for plugin in classes]
        factory = body if with_body else None
        rig = Rig(Daemon(config, installed, state, factory, None, InlineScheduler(job_s), now))
        recording = asyncio.create_task(rig.record())
        try:
            async with rig.daemon.running():
                return await script(rig)
        finally:
            recording.cancel()

    with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
        return runner.run(main())
