"""Keep a connection to the robot up, and run each of its parts on whichever one is current."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable

from companiond.hal import Device
from companiond.hal.naoqi.connection import Connection, NaoqiError

log = logging.getLogger(__name__)

CHECK_EVERY_S = 0.25
RETRY_EVERY_S = 1.0
POLL_S = 0.02
NOTICE_S = 0.1


class Link:
    def __init__(self, connect: Callable[[], Connection]) -> None:
        self.robot: Connection | None = None
        self.problem: str | None = "not connected yet"
        self.tried = threading.Event()
        self._connect = connect

    def run(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            try:
                robot = self._connect()
            except NaoqiError as error:
                self.problem = str(error)
                self.tried.set()
                stopping.wait(RETRY_EVERY_S)
                continue
            self.robot, self.problem = robot, None
            self.tried.set()
            with contextlib.suppress(NaoqiError):
                while not stopping.wait(CHECK_EVERY_S):
                    robot.check()
            self.problem = "lost the connection to the robot. Check its power and the network."
            self.robot = None
            robot.close()


class Part:
    """A device with a thread of its own, so that one that fails or waits holds up no other.

    A `NaoqiError` from `attach` or `tick` becomes its problem, and it is attached afresh.
    """

    period_s: float

    def __init__(self, link: Link) -> None:
        self.tried = threading.Event()
        # What a simulated robot uses for this part. Its problem explains more than ours would.
        self.backing: Device | None = None
        self._link = link
        self._failure: str | None = "not opened yet"
        self._wake = threading.Event()

    @property
    def problem(self) -> str | None:
        return (self.backing and self.backing.problem) or self._link.problem or self._failure

    def details(self) -> dict[str, object]:
        return {}

    def attach(self, robot: Connection) -> None:
        """Set up, on a robot in any state."""

    def tick(self, robot: Connection) -> None:
        raise NotImplementedError

    def detach(self, robot: Connection) -> None:
        """Leave the robot as it was found, if it still answers."""

    def run(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            if (robot := self._link.robot) is None:
                if self._link.tried.is_set() and self._link.problem:
                    self.tried.set()
                stopping.wait(POLL_S)
                continue
            try:
                self._serve(robot, stopping)
            except NaoqiError as error:
                self._failure = str(error)
            except Exception as error:  # such as an answer shaped as no manual says
                log.debug("%s failed", type(self).__name__, exc_info=True)
                self._failure = f"unexpected answer from the robot ({error!r:.200})"
            self.tried.set()
            self.detach(robot)
            if not stopping.is_set():
                stopping.wait(0 if robot.closed.is_set() else RETRY_EVERY_S)

    def _serve(self, robot: Connection, stopping: threading.Event) -> None:
        def over() -> bool:
            return stopping.is_set() or robot.closed.is_set()

        self.attach(robot)
        while not over():
            began = time.monotonic()
            self._wake.clear()
            self.tick(robot)
            self._failure = None
            self.tried.set()
            # In slices, so that a slow part notices the end, or a new connection, at once.
            while (left_s := began + self.period_s - time.monotonic()) > 0:
                if self._wake.wait(min(left_s, NOTICE_S)) or over():
                    break
        self._failure = "reconnecting"
