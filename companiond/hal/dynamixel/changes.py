"""A change of stance, from switched off if need be, as steps that each take one tick."""

import contextlib
from collections.abc import Callable, Generator

from companiond.hal.dynamixel.board import RESET_HELD
from companiond.hal.dynamixel.bus import DeviceError, LinkLost
from companiond.hal.dynamixel.glides import between, seconds_between
from companiond.hal.dynamixel.hardware import SERVO_BOOT_S, Hardware
from companiond.hal.dynamixel.messages import PERIOD_S, Plan
from companiond.hal.dynamixel.stances import IN_STANCE, Stances
from companiond.hal.motion import MotionError
from companiond.hal.motion.pose import Pose

WAKING_S = 3.0
SETTLING_S = 1.0
SHORTEST_GLIDE_S = 0.3
ARM_SPEED = 1.0  # rad/s
SPEED_MARGIN = 0.8

Steps = Generator[Pose, None, None]  # yields the joints' targets; raises `MotionError`


class StanceChanges:
    def __init__(
        self,
        plan: Plan,
        hardware: Hardware,
        stances: Stances,
        now: Callable[[], float],
        commanded: Callable[[], Pose],
    ) -> None:
        self._description, self._hardware, self._stances = plan.description, hardware, stances
        self._now, self._commanded = now, commanded
        self._chain = hardware.chain
        self._legs = [self._chain.servos[name] for name in plan.description.legs]
        self._speeds = {
            name: SPEED_MARGIN
            * min(joint.max_speed, plan.limits.max_speed, 3 if joint.bears_load else ARM_SPEED)
            for name, joint in plan.description.joints.items()
        }

    def take(self, stance: str) -> Steps:
        if stance == "limp":
            yield from self._go_limp()
        elif stance in self._description.stances:
            yield from self._wake()
            yield from self._glide(stance)
        else:
            raise MotionError("my body cannot do that")

    def _go_limp(self) -> Steps:
        self._need_link()
        yield from self._until(lambda: self._hardware.settled, WAKING_S)
        if any(leg.holding or leg.wanted for leg in self._legs) and not self._hardware.lying:
            self._need_legs_in_place()
            yield from self._glide(self._description.safest_stance)
        for servo in self._chain.servos.values():
            servo.wanted = False
        for servo in self._chain.found.values():
            try:
                servo.release()
            except (DeviceError, LinkLost) as error:
                raise MotionError(f"the motor in my {servo.joint.part} is still on") from error

    def _wake(self) -> Steps:
        hardware, servos = self._hardware, self._chain.servos.values()
        self._need_link()
        if hardware.lying:
            raise MotionError("I am lying down, and someone must set me on my feet")
        if hardware.board and hardware.board.reset_held:
            raise MotionError(RESET_HELD)
        deadline = self._now() + WAKING_S
        while hardware.power_off or not hardware.settled:
            if self._now() > deadline:
                raise MotionError("my motors' power does not come on")
            hardware.switch_power_on()
            yield {}
        # Before anything stiffens, so that the person can still arrange the legs.
        self._need_legs_in_place()
        for servo in servos:
            if servo.faults and not servo.hot and not (servo.holding and servo.joint.bears_load):
                with contextlib.suppress(LinkLost):  # the next turn of the bus reports it
                    servo.restart()
                servo.retry_at = self._now() + SERVO_BOOT_S
            if not servo.holding:
                servo.wanted, servo.state = True, {}
        yield from self._until(lambda: hardware.settled, WAKING_S)
        self._need_legs_in_place()

    def _glide(self, stance: str) -> Steps:
        goal = self._description.angles(stance)
        # Sitting down is the remedy for heat and a flat battery, so only a dead leg prevents it.
        if stance != self._description.safest_stance:
            self._refuse_if_troubled(None)
            if (self._hardware.volts or 99) < self._description.battery.low:
                raise MotionError("my battery is too low")
        start = self._commanded()
        goal = {name: angle for name, angle in goal.items() if name in start}
        seconds = max(SHORTEST_GLIDE_S, seconds_between(start, goal, self._speeds))
        # Timed in ticks, so that a stall delays all joints alike.
        for tick in range(round(seconds / PERIOD_S) + 2):
            self._need_legs_holding()
            # An arm that drops out stays out: on its return the glide would be far ahead of it.
            goal = {name: at for name, at in goal.items() if self._chain.servos[name].holding}
            yield between(start, goal, tick * PERIOD_S / seconds)
        yield from self._until(lambda: self._arrived(goal), SETTLING_S)
        self._need_legs_holding()
        if not self._arrived(goal):
            raise MotionError("something is in my way")

    def _arrived(self, goal: Pose) -> bool:
        servos = self._chain.servos
        return all(abs(servos[n].angle - goal[n]) < IN_STANCE for n in goal if servos[n].holding)

    def _until(self, condition: Callable[[], bool], limit_s: float) -> Steps:
        deadline = self._now() + limit_s
        while not condition() and self._now() < deadline:
            yield {}

    def _need_link(self) -> None:
        if self._hardware.link_problem:
            self._refuse_if_troubled(None)

    def _need_legs_holding(self) -> None:
        if not all(leg.holding for leg in self._legs):
            self._refuse_if_troubled(self._description.legs)
            raise MotionError("I have lost touch with my legs")

    def _need_legs_in_place(self) -> None:
        if not all(leg.state for leg in self._legs):
            self._need_legs_holding()
        if not self._stances.on_the_way({n: s.angle for n, s in self._chain.found.items()}):
            raise MotionError("my legs are out of place, and someone must fold them under me")

    def _refuse_if_troubled(self, joints: list[str] | None) -> None:
        for trouble in self._hardware.troubles(joints):
            if trouble.refusal:
                raise MotionError(trouble.refusal)
