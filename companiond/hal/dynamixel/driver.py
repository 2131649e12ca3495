"""The daemon's side of the joint loop: the `joints` capability, and keeping its process alive."""

import asyncio
import bisect
import itertools
import logging
import math
from collections import deque
from collections.abc import Callable, Mapping

from companiond import motion_events as motion
from companiond.events import Event
from companiond.hal.dynamixel.child import Child
from companiond.hal.dynamixel.messages import (
    PERIOD_S,
    Aim,
    Halt,
    Plan,
    Report,
    Show,
    TakeStance,
    Trouble,
)
from companiond.hal.dynamixel.stances import Stances
from companiond.hal.motion import MotionError, Reading
from companiond.hal.motion.pose import Pose, Range

log = logging.getLogger(__name__)

CHECK_S = 0.02
RESTART_AFTER_S = 0.5
SILENT_CHECKS, STARTING_CHECKS = 150, 1500  # counted, so that a stall of the daemon is not blamed
TICKS_REMEMBERED = 6000
LOST = "I have lost touch with my body"


class Driver:
    def __init__(self, plan: Plan, publish: Callable[[Event], None]) -> None:
        self.plan = plan
        self.lateness: deque[float] = deque(maxlen=TICKS_REMEMBERED)
        self.child: Child | None = None
        self._publish = publish
        stances = Stances(plan.description)
        self._absent = Report(
            troubles=(Trouble("the joint loop is starting.", LOST),),
            ranges=stances.ranges[None],
            rest=stances.rest[None],
            board_problem="the joint loop is starting.",
        )
        self.report = self._absent
        self._colour = Show((0, 0, 0))
        self._numbers = itertools.count(1)
        self._realtime = False
        self._silent_checks = 0
        self._charge: float | None = None
        self._logged: frozenset[Trouble] = frozenset()

    @property
    def problem(self) -> str | None:
        return " ".join(each.problem for each in self.report.troubles) or None

    @property
    def refusal(self) -> str | None:
        return next((each.refusal for each in self.report.troubles if each.refusal), None)

    @property
    def ranges(self) -> Mapping[str, Range]:
        return self.report.ranges

    @property
    def rest(self) -> Pose:
        return self.report.rest

    @property
    def stances(self) -> frozenset[str]:
        return frozenset(self.plan.description.stances)

    @property
    def stance(self) -> str | None:
        return self.report.stance

    def details(self) -> dict[str, object]:
        details = {"port": self.plan.settings.port, "realtime": self._realtime}
        if late := sorted(self.lateness):
            # A tick that is a whole period late was skipped.
            details["rate_hz"] = round(bisect.bisect(late, PERIOD_S) / len(late) / PERIOD_S, 1)
            for name, share in (("median", 0.5), ("p99", 0.99), ("worst", 1)):
                rank = math.ceil(share * len(late)) - 1
                details[f"{name}_lateness_ms"] = round(1000 * late[rank], 2)
        return details | self.report.details

    def reading(self) -> Reading | None:
        return self.report.reading

    def aim(self, pose: Pose) -> None:
        self._send(Aim({joint: float(angle) for joint, angle in pose.items()}, self.report.halts))

    def halt(self) -> None:
        self._send(Halt())

    def show(self, colour: tuple[float, float, float]) -> None:
        self._colour = Show(colour)
        self._send(self._colour)

    async def take_stance(self, stance: str) -> None:
        child, number = self.child, next(self._numbers)
        if self.report is self._absent:
            raise MotionError(LOST)
        self._send(TakeStance(stance, number, self.report.halts))
        while self.report.outcome[0] < number:
            await asyncio.sleep(CHECK_S)
            if self.child is not child or self.report is self._absent:
                raise MotionError(LOST)
        ended, failure = self.report.outcome
        if failure or ended != number:
            raise MotionError(failure or "I was stopped")

    async def run(self) -> None:
        """A loop that dies or hangs is replaced, and the new one adopts the pose that it finds."""
        events = asyncio.get_running_loop()
        while True:
            self.child = child = Child("companiond.hal.dynamixel.process", self.plan)
            self._send(self._colour)
            self._silent_checks = SILENT_CHECKS - STARTING_CHECKS
            events.add_reader(child.socket, self._listen, child)
            try:
                while not child.closed and self._silent_checks < SILENT_CHECKS:
                    await asyncio.sleep(CHECK_S)
                    self._silent_checks += 1
                log.warning("joints: the joint loop stopped answering, and is being restarted")
            finally:
                self.child, self.report = None, self._absent
                events.remove_reader(child.socket)
                await child.end()
            await asyncio.sleep(RESTART_AFTER_S)

    def _send(self, command: object) -> None:
        if self.child:
            self.child.send(command)

    def _listen(self, child: Child) -> None:
        for report, lateness, self._realtime in child.receive():
            self._silent_checks = 0
            self.lateness.extend(lateness)
            before, self.report = self.report, report
            self._announce(before, report)

    def _announce(self, before: Report, report: Report) -> None:
        for name, count in report.presses.items():
            for _ in range(count - before.presses.get(name, 0)):
                self._publish(motion.ButtonPressed(name))
        if report.falls > before.falls:
            self._publish(motion.Fell())
        if report.settled:
            # The daemon logs the start and the end of a spell of trouble; this, what joins it.
            for trouble in report.troubles:
                if self._logged and trouble not in self._logged:
                    log.warning("joints: %s", trouble.problem)
            self._logged = self._logged.union(report.troubles) if report.troubles else frozenset()
        if report.volts is not None:
            battery = self.plan.description.battery
            charge = min(1, max(0, (report.volts - battery.empty) / (battery.full - battery.empty)))
            if self._charge is None or abs(charge - self._charge) >= 0.01:
                self._charge = charge
                self._publish(motion.BatteryRead(charge))
