"""Everything said on the bus. A fact is named for what happened, an intent for what is wanted."""

import itertools
from dataclasses import dataclass, field
from enum import Enum, auto
from time import monotonic
from typing import ClassVar

import numpy as np
import numpy.typing as npt

Samples = npt.NDArray[np.float32]
SAMPLE_RATE = 16_000
BLOCK_S = 0.01
BLOCK = 160

new_turn = itertools.count(1).__next__


class Delivery(Enum):
    """What happens to an event while its subscriber is behind."""

    STREAM = auto()  # dropped first, and never logged
    LATEST = auto()  # replaced by a newer one, and never logged
    QUEUED = auto()  # dropped, oldest first, once the queue is full
    CERTAIN = auto()  # never dropped


@dataclass(frozen=True)
class Event:
    delivery: ClassVar[Delivery] = Delivery.QUEUED


@dataclass(frozen=True)
class CertainEvent(Event):
    delivery = Delivery.CERTAIN


# Facts from the body


@dataclass(frozen=True, eq=False)
class SoundHeard(Event):
    """10 ms from the microphone, with what the speaker was given at the same moment."""

    delivery = Delivery.STREAM
    samples: Samples
    playback: Samples


@dataclass(frozen=True, eq=False)
class FrameSeen(Event):
    """A camera picture, in OpenCV's BGR order, taken at `time` on `time.monotonic`'s clock."""

    delivery = Delivery.LATEST
    image: npt.NDArray[np.uint8]
    time: float = field(default_factory=monotonic)
    field_of_view: float = 1.13  # radians across the picture, whose pixels are square


@dataclass(frozen=True)
class DeviceChanged(CertainEvent):
    """A device began or ceased to work. `problem` is None while it works."""

    device: str
    problem: str | None


# Facts about the person's turn


@dataclass(frozen=True)
class SpeechStarted(CertainEvent):
    """The person has the floor until `TurnEnded` or `SpeechDismissed`."""


@dataclass(frozen=True)
class SpeechDismissed(CertainEvent):
    """The sound was no turn after all: a cough, an echo, a "mhmm"."""


@dataclass(frozen=True)
class WordsHeard(Event):
    """The words so far, while the person is still talking."""

    text: str


@dataclass(frozen=True)
class TurnDrafted(Event):
    """The person may have finished, `quiet_s` ago. `TurnEnded` or `Cancel` follows."""

    turn: int
    text: str
    quiet_s: float = 0.0
    speech_s: float = 0.0
    samples: Samples | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class TurnWeighed(Event):
    """How likely a language model finds it that a clause ends where this draft does."""

    turn: int
    ending: float


@dataclass(frozen=True)
class TurnEnded(CertainEvent):
    """The person has finished. Empty text is speech that could not be made out."""

    turn: int
    text: str
    speech_s: float = 0.0
    typed: bool = False
    samples: Samples | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class ConversationReset(CertainEvent):
    """What follows is a new conversation."""


@dataclass(frozen=True)
class BackgroundChanged(CertainEvent):
    """Talk that does not stop for the robot, such as a television's, began or ceased."""

    talking: bool


@dataclass(frozen=True)
class SleepChanged(CertainEvent):
    """The robot went to sleep or woke. Asleep, plugins are sent no pictures, sound or speech."""

    asleep: bool


# Facts about the robot's reply


@dataclass(frozen=True)
class ReplyBegan(CertainEvent):
    """`plugin` answers the ended turn, or `heard` is None and it speaks of its own accord."""

    turn: int
    heard: str | None
    plugin: str
    urgent: bool = False
    private: bool = False
    concern: str | None = None
    action: str | None = None


@dataclass(frozen=True)
class TurnIgnored(CertainEvent):
    """The ended turn was not meant for the robot."""

    turn: int


@dataclass(frozen=True)
class ClauseWritten(CertainEvent):
    """Words that the guards let through. Where a clause is split, the rest lies either side."""

    turn: int
    text: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class ReplyWritten(CertainEvent):
    """No more clauses follow."""

    turn: int
    text: str


@dataclass(frozen=True)
class ReplySounded(Event):
    """The reply's first sound went to the speaker."""

    turn: int


@dataclass(frozen=True)
class ReplyEnded(CertainEvent):
    """`text` is what was actually spoken, or shown where there is no voice."""

    turn: int
    text: str
    complete: bool


# Intents


@dataclass(frozen=True)
class Say(CertainEvent):
    """Speak when the floor is free or, if urgent, ahead of everything else."""

    text: str
    urgent: bool = False
    private: bool = False
    turn: int = field(default_factory=new_turn)


@dataclass(frozen=True)
class Words:
    """What a sound says, for a body that would rather use its own voice."""

    text: str
    pace: float = 1.0
    volume: float = 1.0


@dataclass(frozen=True, eq=False)
class Play(CertainEvent):
    """The sound of the turn's next clause. No samples means that it could not be voiced."""

    turn: int
    samples: Samples
    rate: int
    words: Words | None = field(default=None, repr=False)  # None means the clause as written


@dataclass(frozen=True)
class GoToSleep(CertainEvent):
    """Stop watching and listening until the wake phrase."""


@dataclass(frozen=True)
class Cancel(CertainEvent):
    """End all work that belongs to this turn."""

    turn: int


@dataclass(frozen=True)
class Stop(CertainEvent):
    """Fall silent and stop moving, now."""
