"""All the servos on the bus: read together, written together, and found again one by one."""

import contextlib
import itertools
import math
import time
from collections import deque
from collections.abc import Iterable, Iterator

from companiond.hal.dynamixel.bus import DeviceError, ServoBus
from companiond.hal.dynamixel.messages import PERIOD_S, Plan, Trouble
from companiond.hal.dynamixel.servo import Servo
from companiond.hal.motion.pose import Pose

MOST_MISSES = 5
RETRY_EVERY_S = 0.3
SLOW_REPLY_S = 0.008
ASK = "Ask it to sit or stand, or run `companiond perform sit`."


class Chain:
    def __init__(self, bus: ServoBus, plan: Plan) -> None:
        self._bus, self._table = bus, plan.description.servo
        self.servos = {
            name: Servo(
                bus,
                self._table,
                joint,
                math.radians(plan.settings.offsets.get(name, 0)),
                min(joint.max_speed, plan.limits.max_speed),
            )
            for name, joint in plan.description.joints.items()
        }
        self.read_at: float | None = None  # when all that are found last answered together
        self._turns = itertools.cycle(self.servos.values())
        self._round_trips: deque[float] = deque(maxlen=len(self.servos))

    @property
    def found(self) -> dict[str, Servo]:
        return {name: servo for name, servo in self.servos.items() if servo.state}

    @property
    def settled(self) -> bool:
        return all(servo.state or servo.failure for servo in self.servos.values())

    @property
    def round_trip_s(self) -> float:
        """The best of late, since a busy computer makes some slow on a sound bus."""
        return min(self._round_trips, default=0)

    def forget(self) -> None:
        for servo in self.servos.values():
            servo.state, servo.failure, servo.retry_at = {}, None, 0

    def command(self, angles: Pose) -> None:
        goals = {s.joint.id: s.to_ticks(angles[n]) for n, s in self.servos.items() if s.holding}
        self._bus.sync_write(self._table["goal_position"], goals)

    def let_be(self) -> None:
        """Before leaving: that a servo keeps its torque when its watchdog trips is unconfirmed."""
        holding = (servo.joint.id for servo in self.servos.values() if servo.holding)
        self._bus.sync_write(self._table["bus_watchdog"], dict.fromkeys(holding, 0))

    def read(self, now: float) -> None:
        found = self.found.values()
        ticks = self._bus.sync_read([s.joint.id for s in found], self._table["present_position"])
        if len(ticks) == len(found):
            self.read_at = now
        for servo in found:
            if servo.joint.id in ticks:
                servo.angle, servo.misses = servo.to_angle(ticks[servo.joint.id]), 0
            else:
                servo.misses += 1
                # A dead one silences those after it, so none is blamed until it is asked alone.
                if servo.misses >= MOST_MISSES:
                    servo.state = {}

    def find_one(self, now: float) -> dict[str, float]:
        """Take over the servo that has waited longest, and give its angle to hold."""
        due = [n for n, s in self.servos.items() if not s.state and s.retry_at <= now]
        if not due:
            return {}
        name = min(due, key=lambda name: self.servos[name].retry_at)
        servo = self.servos[name]
        try:
            return {name: servo.take_over()}
        except DeviceError as error:
            servo.failure, servo.retry_at = str(error), now + RETRY_EVERY_S
            return {}

    def check_one(self) -> None:
        """One that raises its alert flag goes out of turn."""
        alerting = (
            s for s in self.found.values() if s.joint.id in self._bus.alerts and not s.faults
        )
        servo = next(alerting, None) or next(self._turns)
        if servo.state:
            with contextlib.suppress(DeviceError):  # the next Sync Read counts its silence
                began = time.monotonic()
                servo.check_health()
                self._round_trips.append(time.monotonic() - began)

    def troubles(self, names: Iterable[str] | None = None) -> Iterator[Trouble]:
        servos = {name: self.servos[name] for name in (self.servos if names is None else names)}
        if len(servos) > 1 and all(s.failure == "does not answer" for s in self.servos.values()):
            yield Trouble(
                "no servo answers. Check their power and the cable to the first of them.",
                "my motors do not answer",
            )
            return
        for name, servo in servos.items():
            if trouble := _trouble(f"{name} (id {servo.joint.id})", servo):
                yield trouble
        if limp := [n for n, s in servos.items() if s.state and not s.holding and not s.faults]:
            which = "" if len(limp) == len(servos) else f" in {', '.join(limp)}"
            yield Trouble(f"torque is off{which}. {ASK}", "my motors are off")

    def slowness(self) -> Iterator[Trouble]:
        if self.round_trip_s > SLOW_REPLY_S and len(self._round_trips) == len(self.servos):
            yield Trouble(
                "the USB adapter holds replies back, so motion is rough. "
                "Write 1 to /sys/bus/usb-serial/devices/*/latency_timer."
            )
        if sum(s.measured("return_delay") for s in self.found.values() if s.holding) > PERIOD_S / 4:
            yield Trouble(
                "the servos' return delay is long, so motion is rough. It is shortened when "
                "torque next goes on: hold the robot, run `companiond perform limp`, then `sit`."
            )


def _trouble(label: str, servo: Servo) -> Trouble | None:
    part = f"the motor in my {servo.joint.part}"
    if servo.failure:
        advice = "Check its cable." if servo.failure == "does not answer" else ""
        return Trouble(f"{label} {servo.failure}. {advice}".strip(), f"{part} is not responding")
    if servo.faults:
        first = "hold the robot, run `companiond perform limp`, and " * (
            servo.holding and servo.joint.bears_load
        )
        return Trouble(
            f"{label} reports {' and '.join(servo.faults)}. Remove the cause, then {first}"
            "restart that servo with `companiond perform sit`.",
            f"{part} has a fault",
        )
    if servo.hot:
        return Trouble(f"{label} is hot. Let the robot sit and cool.", f"{part} is too hot")
    return None
