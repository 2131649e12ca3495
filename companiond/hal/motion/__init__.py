"""The capabilities of a body that moves. `MotionArbiter` is their only caller, on the event loop.

So no plain method or property here may block, and each must be harmless while the device is
failing. These capabilities have no methods of their own, and are plain `Device`s:

- `touch` publishes `Touched` and `ButtonPressed`;
- `range` publishes `RangeMeasured`;
- `battery` publishes `BatteryRead`;
- `hand` says that the body can grasp, through `left_hand` and `right_hand` among its joints.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from companiond.errors import CompanionError
from companiond.hal import Device
from companiond.hal.motion.pose import Pose, Range


class MotionError(CompanionError):
    """Why the body did not do it, worded as `Joints.refusal` is."""


@dataclass(frozen=True)
class Reading:
    """What the joints measured at `time`, on the clock of `time.monotonic`."""

    time: float
    pose: Pose  # by the names in `pose.JOINTS`
    joints: Pose  # every joint, legs too, by the body's own names and signs


@runtime_checkable
class Joints(Device, Protocol):
    """Every command passes a `Limiter` in the driver's own loop. The driver publishes `Fell`.

    Starting, stopping and recovering never move the robot or change its torque: it adopts the
    pose that it finds, and forgets its targets. A simulated robot starts standing, motors on.
    """

    @property
    def ranges(self) -> Mapping[str, Range]:
        """Those of `pose.JOINTS` that this body has, and how far each may go in this stance."""

    @property
    def rest(self) -> Pose:
        """Where each of them is when the robot is at ease, in this stance."""

    @property
    def stances(self) -> frozenset[str]:
        """Which of "stand" and "sit" it can take."""

    @property
    def stance(self) -> str | None:
        """The one that it is in, or None if it is in neither."""

    @property
    def refusal(self) -> str | None:
        """Why `aim` would move nothing now, to be spoken: "my motors are off". Otherwise None."""

    def reading(self) -> Reading | None:
        """The newest one, or None if there has been none or the link is lost."""

    def aim(self, pose: Pose) -> None:
        """Head for this pose. Called up to 50 times a second, and not at all while it is still.

        Joints not named keep their targets. Never called while a stance is being taken.
        """

    async def take_stance(self, stance: str) -> None:
        """Turn the motors on if they are off, and return once in the stance, at rest.

        "limp" goes to the body's safest stance and then turns the motors off.
        Raises `MotionError`. To stop it, the caller calls `halt` and then cancels it.
        """

    def halt(self) -> None:
        """Brake at once and hold, a change of stance included. A later `aim` moves it again."""


@runtime_checkable
class Base(Device, Protocol):
    """Legs that walk, or wheels."""

    async def travel(self, forward_m: float, left_m: float, turn: float) -> None:
        """Return on arrival. Go in steps so short that it soon stops if this process dies.

        Raises `MotionError`. To stop it, the caller calls `halt` and then cancels it.
        """

    def halt(self) -> None: ...


@runtime_checkable
class Lights(Device, Protocol):
    def show(self, colour: tuple[float, float, float]) -> None:
        """Red, green and blue, from 0 to 1. Shown again after a reconnection."""
