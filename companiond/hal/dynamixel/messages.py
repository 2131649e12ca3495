"""What passes between the daemon and the joint loop's process."""

from dataclasses import dataclass, field
from typing import NamedTuple

from companiond.config.dynamixel import DynamixelSettings
from companiond.config.schema import LimitSettings
from companiond.hal.dynamixel.description import Description
from companiond.hal.motion import Reading
from companiond.hal.motion.pose import Pose, Range

PERIOD_S = 0.01
# Longer than the 16 ms that an untuned USB adapter holds a reply, so that it can be diagnosed.
PATIENCE_S = 0.025


@dataclass(frozen=True)
class Plan:
    description: Description
    settings: DynamixelSettings
    limits: LimitSettings
    patience_s: float = PATIENCE_S


class Trouble(NamedTuple):
    problem: str  # for status: the cause, and what to do
    refusal: str | None = None  # to be spoken, if it keeps the robot from moving


@dataclass(frozen=True)
class Aim:
    pose: Pose
    halts: int  # as last reported: an aim that crossed a button press on its way is void


@dataclass(frozen=True)
class TakeStance:
    stance: str
    number: int
    halts: int


@dataclass(frozen=True)
class Halt:
    pass


@dataclass(frozen=True)
class Show:
    colour: tuple[float, float, float]


Command = Aim | TakeStance | Halt | Show


@dataclass(frozen=True)
class Report:
    """The whole state, with counts in place of events, so that a dropped one loses nothing."""

    troubles: tuple[Trouble, ...] = ()
    settled: bool = False  # every device has been tried, and no change of stance is under way
    reading: Reading | None = None
    stance: str | None = None
    ranges: dict[str, Range] = field(default_factory=dict)
    rest: Pose = field(default_factory=dict)
    presses: dict[str, int] = field(default_factory=dict)
    falls: int = 0
    outcome: tuple[int, str] = (0, "")  # the last `TakeStance` to end, and why it failed
    volts: float | None = None
    board_problem: str | None = None
    details: dict[str, object] = field(default_factory=dict)

    @property
    def halts(self) -> int:
        return self.falls + sum(self.presses.values())
