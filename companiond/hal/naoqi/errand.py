"""Motions that the robot plans and carries out by itself, and how to stop them."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from companiond.hal.motion import MotionError
from companiond.hal.naoqi.connection import Call, Connection, NaoqiError
from companiond.hal.naoqi.link import POLL_S

INSIST_EVERY_S, INSIST_TIMES = 0.05, 100
NO_LINK = "I have lost the connection to my body"


class Errand:
    """One at a time, from the event loop. Its services must have been used before, or it blocks."""

    def __init__(self, stop: Callable[[Connection], object]) -> None:
        self._stop = stop
        self._robot: Connection | None = None
        self._halted = False

    @property
    def running(self) -> bool:
        return self._robot is not None

    @contextlib.contextmanager
    def using(self, robot: Connection) -> Iterator[None]:
        if self.running:
            raise MotionError("I am still moving")
        self._robot, self._halted = robot, False
        try:
            yield
        except NaoqiError as error:
            raise MotionError(NO_LINK if robot.closed.is_set() else f"{error}") from error
        finally:
            self._robot = None

    def halt(self) -> None:
        self._halted = True
        if robot := self._robot:
            with contextlib.suppress(NaoqiError):
                self._stop(robot)

    async def call(self, name: str, *arguments: object, limit_s: float) -> Any:
        robot = self._robot
        assert robot
        self._raise_if_halted()
        call, deadline = robot.start(name, *arguments), time.monotonic() + limit_s
        try:
            while not call.finished:
                self._raise_if_halted()
                if robot.closed.is_set() or time.monotonic() > deadline:
                    raise NaoqiError("my body did not finish the movement")
                await asyncio.sleep(POLL_S)
        finally:
            if not call.finished:
                threading.Thread(target=self._insist, args=(robot, call), daemon=True).start()
        self._raise_if_halted()
        return call.result()

    def _raise_if_halted(self) -> None:
        if self._halted:
            raise MotionError("I was stopped")

    def _insist(self, robot: Connection, call: Call) -> None:
        """The robot runs calls side by side, so a stop can overtake what it was meant to stop."""
        with contextlib.suppress(NaoqiError):
            for _ in range(INSIST_TIMES):
                if call.finished:
                    return
                self._stop(robot)
                robot.closed.wait(INSIST_EVERY_S)
