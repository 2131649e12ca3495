"""A simulated robot in real time, behind a pty that any Dynamixel program can open."""

import contextlib
import os
import select
import time
import tty
from collections.abc import Callable
from pathlib import Path

from companiond.hal.dynamixel.simulator.robot import TICK_S, SimulatedRobot

# On a starved computer the world slows down, rather than leaping ahead of the driver.
MOST_TICKS_MADE_UP = 5


class Terminal:
    """`path` is a link to the pty, so that it keeps its name when it is plugged in again."""

    def __init__(self, robot: SimulatedRobot, path: Path) -> None:
        self.robot, self.path = robot, path
        self.plugged_in = True  # the USB cable; any thread may change it
        self._ends: tuple[int, int] | None = None
        self._follow_cable()

    def run(self, finished: Callable[[], bool]) -> None:
        due = time.monotonic()
        try:
            while not finished():
                self._follow_cable()
                self._serve(max(0, due - time.monotonic()))
                due = max(due, time.monotonic() - MOST_TICKS_MADE_UP * TICK_S)
                if due <= time.monotonic():
                    self.robot.tick()
                    due += TICK_S
        finally:
            self.plugged_in = False
            self._follow_cable()

    def _serve(self, wait_s: float) -> None:
        if select.select(self._ends[:1] if self._ends else [], [], [], wait_s)[0] and self._ends:
            began = time.monotonic()
            reply, takes_s = self.robot.wire.exchange(os.read(self._ends[0], 4096))
            if reply:
                time.sleep(max(0, began + takes_s - time.monotonic()))
                with contextlib.suppress(BlockingIOError):  # nobody is reading
                    os.write(self._ends[0], reply)

    def _follow_cable(self) -> None:
        if self.plugged_in and not self._ends:
            # The far end stays open here too, or the pty would hang up between two drivers.
            self._ends = near, far = os.openpty()
            tty.setraw(far)
            os.set_blocking(near, False)
            self.path.symlink_to(os.ttyname(far))
        elif self._ends and not self.plugged_in:
            self.path.unlink(missing_ok=True)
            for end in self._ends:
                os.close(end)
            self._ends = None
