"""Events about the robot's body. Angles are radians, as `hal.motion.pose` defines them.

Every `time` is on the clock of `time.monotonic`, which is also the event loop's.
"""

from dataclasses import dataclass, field
from typing import Literal

from companiond.events import CertainEvent, Delivery, Event, new_turn
from companiond.hal.motion.pose import Pose

Side = Literal["left", "right"]
Colour = tuple[float, float, float]  # red, green and blue, from 0 to 1


# Facts from the body


@dataclass(frozen=True)
class Touched(CertainEvent):
    """A touch began or ended. `place` is head, left_hand or right_hand."""

    place: str
    touching: bool = True


@dataclass(frozen=True)
class ButtonPressed(CertainEvent):
    """Any button or bumper. It halts all motion."""

    name: str


@dataclass(frozen=True)
class Fell(CertainEvent):
    """The robot has fallen over. It halts all motion."""


@dataclass(frozen=True)
class RangeMeasured(Event):
    """Metres to the nearest thing, by direction: front, back, left or right."""

    delivery = Delivery.LATEST
    metres: dict[str, float]


@dataclass(frozen=True)
class BatteryRead(Event):
    """Sent when the charge, from 0 to 1, has changed by a hundredth or more."""

    charge: float


@dataclass(frozen=True)
class HeadMeasured(Event):
    """Where the head was at `time`. Sent for each new reading, while anyone listens for it."""

    delivery = Delivery.STREAM
    time: float
    yaw: float
    pitch: float


# Facts from plugins


@dataclass(frozen=True)
class FaceSeen(Event):
    """The faces in the picture taken at `time`, as x, y, width and height in pixels.

    The person being followed comes first. No boxes means that nobody is in view.
    """

    delivery = Delivery.LATEST
    time: float
    boxes: tuple[tuple[int, int, int, int], ...]


@dataclass(frozen=True)
class MoveEnded(CertainEvent):
    """Answers the intent with this `id`. `reason` says why it was not done, in plain words."""

    id: int
    outcome: Literal["done", "refused", "stopped", "failed"]
    reason: str = ""


@dataclass(frozen=True)
class MotionHalted(CertainEvent):
    """A stop, a button or a fall halted the body, which keeps still until `Resume`.

    Poses from before halt `number` are void. Only a request to move ends a `lasting` halt.
    """

    number: int
    reason: str
    lasting: bool


# Intents for any plugin. `requested` means that a person asked for this just now: without it
# the robot does not stand up, sit down or travel, unless the owner has allowed that.


@dataclass(frozen=True)
class Perform(CertainEvent):
    """Play a move from the library. `MoveEnded` follows."""

    move: str
    requested: bool = False
    id: int = field(default_factory=new_turn)


@dataclass(frozen=True)
class LookAt(Event):
    """Turn the head to these angles from the torso. It drifts back `hold_s` after the last one."""

    delivery = Delivery.LATEST
    yaw: float
    pitch: float
    hold_s: float = 3.0


@dataclass(frozen=True)
class Drive(CertainEvent):
    """Walk or roll this far from here, and turn anticlockwise. `MoveEnded` follows."""

    forward_m: float = 0.0
    left_m: float = 0.0
    turn: float = 0.0
    requested: bool = False
    id: int = field(default_factory=new_turn)


@dataclass(frozen=True)
class Grasp(CertainEvent):
    """Close a hand, or open it, and keep it so. `MoveEnded` follows."""

    side: Side
    closed: bool = True
    id: int = field(default_factory=new_turn)


@dataclass(frozen=True)
class ShowLight(Event):
    delivery = Delivery.LATEST
    colour: Colour


@dataclass(frozen=True)
class Halt(CertainEvent):
    """Stop moving, but go on speaking. `Stop` ends both."""

    lasting: bool = True


# Intents of the motion plugin, which turns those above into these


@dataclass(frozen=True)
class Aim(Event):
    """Head for this pose. `halts` is the number of the last `MotionHalted` that the sender saw."""

    delivery = Delivery.LATEST
    pose: Pose
    halts: int


@dataclass(frozen=True)
class Resume(CertainEvent):
    """End the stillness that followed this halt."""

    halts: int


@dataclass(frozen=True)
class TakeStance(CertainEvent):
    """Stand or sit or, with "limp", rest and turn the motors off. `MoveEnded` follows."""

    stance: str
    halts: int
    requested: bool = False
    id: int = field(default_factory=new_turn)
