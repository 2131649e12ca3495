"""A body is a set of capabilities. Plugins ask for a capability, never for a robot's name."""

from collections.abc import Callable, Mapping
from typing import Protocol, runtime_checkable

from companiond.bus import Bus
from companiond.config import Config
from companiond.events import Samples, Words


class Device(Protocol):
    """A sensor publishes its readings: `microphone` as `SoundHeard`, `camera` as `FrameSeen`."""

    @property
    def problem(self) -> str | None:
        """What is wrong and what to do about it, or None while the device works."""

    def details(self) -> dict[str, object]:
        """Facts for `status`."""


@runtime_checkable
class Speaker(Device, Protocol):
    @property
    def busy(self) -> bool:
        """Whether any sound is still waiting to be played."""

    def play(self, samples: Samples, rate: int) -> None:
        """Queue mono sound behind what is already waiting."""

    def set_paused(self, paused: bool) -> None: ...

    def clear(self) -> float:
        """Drop what is waiting, and return the seconds played since the last call."""


@runtime_checkable
class Reciter(Protocol):
    """A speaker with a voice of its own."""

    def recite(self, words: Words, length_s: float) -> bool:
        """Queue the words in that voice, or return False to be given their sound instead."""


class Body(Protocol):
    @property
    def devices(self) -> Mapping[str, Device]:
        """By capability name. A device that is missing is listed, with its problem."""

    async def start(self) -> None:
        """Try each device once, and go on retrying those that fail."""

    async def stop(self) -> None: ...


BodyFactory = Callable[[Config, Bus], Body]
