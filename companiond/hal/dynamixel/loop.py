"""The joint loop: each tick limits what is wanted, writes it, and reads the robot back.

It takes the time as an argument. Whatever goes wrong, it holds the pose that it has.
"""

import math
from collections import Counter

from companiond.hal.dynamixel.aiming import Aiming
from companiond.hal.dynamixel.board import MOTORS_LED, SILENT, TROUBLE_LED
from companiond.hal.dynamixel.bus import ServoBus
from companiond.hal.dynamixel.chain import ASK
from companiond.hal.dynamixel.changes import StanceChanges, Steps
from companiond.hal.dynamixel.hardware import Hardware
from companiond.hal.dynamixel.messages import (
    Aim,
    Command,
    Halt,
    Plan,
    Report,
    Show,
    TakeStance,
    Trouble,
)
from companiond.hal.dynamixel.stances import Stances
from companiond.hal.motion import MotionError, Reading
from companiond.hal.motion.limiter import Limiter

BLOCKED_BY, BLOCKED_TICKS, BLOCKED_PAUSE_S = 0.3, 10, 3.0
STALE_S = 0.5

AFTER_FALL = Trouble(f"the robot fell, and keeps still. {ASK}", "I fell, so I am keeping still")
FLAT = Trouble("the battery is flat. Let the robot sit, and charge it.", "my battery is flat")


class JointLoop:
    def __init__(self, bus: ServoBus, plan: Plan) -> None:
        description, limits = plan.description, plan.limits
        self.hardware = Hardware(bus, plan)
        self.limiter = Limiter(
            description.limits,
            limits.max_speed,
            limits.max_acceleration,
            {name: joint.max_speed for name, joint in description.joints.items()},
        )
        self._description, self._chain = description, self.hardware.chain
        self._stances = Stances(description)
        self._changes = StanceChanges(
            plan, self.hardware, self._stances, lambda: self._now, lambda: dict(self._goals)
        )
        self._now = 0.0
        self._goals: dict[str, float] = {}  # as last written
        self._change: tuple[int, Steps] | None = None
        self._outcome = (0, "")
        self._stance: str | None = None
        self._troubles: tuple[Trouble, ...] = ()
        self._halts = 0
        self._fell = False
        self._aiming = Aiming(self._stances, after_trouble=True)
        self._lagging: Counter[str] = Counter()
        self._blocked: tuple[Trouble, float] | None = None

    def obey(self, command: Command) -> None:
        match command:
            case Aim() if command.halts == self._halts and not self._change and self._fit():
                self._aiming.aim(command.pose, self._stance, self._goals, self._now)
            case TakeStance():
                self._halt()
                self._change = command.number, self._changes.take(command.stance)
                if command.halts != self._halts:
                    self._halt()
            case Halt():
                self._halt()
            case Show() if self.hardware.board:
                red, green, blue = (min(1, x) if x > 0 else 0 for x in command.colour)
                self.hardware.board.colour = red, green, blue

    def tick(self, now: float) -> None:
        self._now = now
        self._aim()
        self._goals = self.limiter.step(now)
        found = self.hardware.exchange(self._goals, now)
        # A limp joint is wherever it has been put.
        found |= {name: s.angle for name, s in self._chain.found.items() if not s.holding}
        self.limiter.adopt(found)
        self._goals |= found
        self._watch_board()
        self._watch_for_obstacles()
        self._troubles = tuple(self._find_troubles())
        legs_hold = all(self._chain.servos[name].holding for name in self._description.legs)
        known = legs_hold and self._goals and not (self._change or self._fell)
        self._stance = self._stances.recognise(self._goals) if known else None
        if not self._change and not self._fit():
            self._halt()
            self._aiming = Aiming(self._stances, after_trouble=True)

    def report(self) -> Report:
        hardware, board, stance = self.hardware, self.hardware.board, self._stance
        angles = {name: servo.angle for name, servo in self._chain.found.items()}
        read_at, reading = self._chain.read_at, None
        if angles and read_at is not None and self._now - read_at < STALE_S:
            reading = Reading(read_at, self._stances.to_pose(angles, stance), angles)
        troubles = self._troubles
        if not self._fit() and not any(each.refusal for each in troubles):
            troubles += (Trouble("looking for the servos.", "I am checking my motors"),)
        return Report(
            troubles=troubles,
            settled=hardware.settled and not self._change,
            reading=reading,
            stance=stance,
            ranges=self._stances.ranges[stance],
            rest=self._stances.rest[stance],
            presses=dict(board.presses) if board else {},
            falls=board.falls if board else 0,
            outcome=self._outcome,
            volts=hardware.volts,
            board_problem=hardware.link_problem
            or (SILENT.problem if board and board.silent else None),
            details=hardware.details(),
        )

    def _fit(self) -> bool:
        holding = all(servo.holding for servo in self._chain.servos.values())
        return holding and not any(each.refusal for each in self._troubles)

    def _halt(self, reason: str = "I was stopped") -> None:
        self.limiter.halt()
        self._aiming.halt()
        if self._change:
            self._outcome, self._change = (self._change[0], reason), None

    def _aim(self) -> None:
        if self._change:
            try:
                self.limiter.aim(next(self._change[1]))
            except MotionError as error:
                self._halt(str(error))
            except StopIteration:
                self._outcome, self._change = (self._change[0], ""), None
                self._fell, self._aiming = False, Aiming(self._stances, after_trouble=False)
        else:
            self.limiter.aim(self._aiming.targets(self._now))

    def _watch_board(self) -> None:
        if not (board := self.hardware.board):
            return
        # Here, and not by way of the daemon, so that these work however busy or dead it is.
        halts = board.falls + board.presses.total()
        if halts != self._halts:
            self._halts = halts
            self._halt("I have fallen over" if board.lying else "a button was pressed")
        holding = any(servo.holding for servo in self._chain.servos.values())
        if board.lying:
            self._fell |= holding
            for servo in self._chain.servos.values():
                servo.wanted = servo.holding
        board.leds = MOTORS_LED * holding | TROUBLE_LED * bool(self._troubles)

    def _watch_for_obstacles(self) -> None:
        for name, servo in self._chain.servos.items():
            if (
                not servo.holding
                or servo.misses
                or abs(self._goals[name] - servo.angle) < BLOCKED_BY
            ):
                self._lagging.pop(name, None)
                continue
            self._lagging[name] += 1
            if self._lagging[name] >= BLOCKED_TICKS:
                refusal = f"something is in the way of my {servo.joint.part}"
                self._halt(refusal)
                trouble = Trouble(f"{name} is held back or pushed. Free it.", refusal)
                self._blocked = trouble, self._now + BLOCKED_PAUSE_S
                if not servo.joint.bears_load:  # give way, or it would spring when let go
                    self.limiter.adopt({name: servo.angle})

    def _find_troubles(self) -> list[Trouble]:
        troubles = list(self.hardware.troubles())
        if self._fell and not self.hardware.lying:
            troubles.append(AFTER_FALL)
        if self._blocked and self._now < self._blocked[1]:
            troubles.append(self._blocked[0])
        if (self.hardware.volts or math.inf) < self._description.battery.empty:
            troubles.append(FLAT)
        return troubles
