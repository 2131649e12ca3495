"""The real loop, the real SDK and the simulated robot, joined with no pty, in virtual time."""

import errno
import functools
import itertools
import threading

from companiond.config.dynamixel import DynamixelSettings
from companiond.config.schema import LimitSettings
from companiond.hal.dynamixel.bus import Port, ServoBus
from companiond.hal.dynamixel.description import load_description
from companiond.hal.dynamixel.loop import JointLoop
from companiond.hal.dynamixel.messages import PERIOD_S, Aim, Plan, TakeStance
from companiond.hal.dynamixel.simulator.robot import SimulatedRobot
from companiond.hal.dynamixel.simulator.terminal import Terminal
from tests.end_to_end.room import wait_for

op3 = functools.cache(lambda: load_description("op3"))


class DirectPort(Port):
    def __init__(self, robot):
        super().__init__("the rig", 2_000_000, 0)
        self.robot, self.plugged_in = robot, True

    def openPort(self):
        if not self.plugged_in:
            raise OSError(errno.ENOENT, "gone")
        self.is_open = True

    def closePort(self):
        self.is_open = False

    def clearPort(self):
        if not self.plugged_in:
            raise OSError(errno.EIO, "gone")
        self._unread = b""

    def writePort(self, packet):
        self._unread, _ = self.robot.wire.exchange(bytes(packet))
        return len(packet)

    def setPacketTimeout(self, packet_length):
        self._expired = True


class Rig:
    def __init__(self, stance=None, switched_on=True, description=None, offsets=None, **limits):
        description = description or op3()
        settings = DynamixelSettings(offsets=offsets or {})
        self.plan = Plan(description, settings, LimitSettings(**limits))
        self.robot = SimulatedRobot(description, stance, switched_on)
        self.servos = self.robot.servos
        for servo in self.servos.values():
            servo.writes = []
        self.port = DirectPort(self.robot)
        self._numbers = itertools.count(1)
        self.restart()
        self.watch()

    def restart(self):
        """As after a kill: nothing is said to the robot first."""
        self.port.is_open = False
        self.loop = JointLoop(ServoBus(self.port), self.plan)

    def watch(self):
        """Measure from now on what the body truly does."""
        self.start = self.angles
        self.top_speed = self.top_tilt = 0
        self.strayed = dict.fromkeys(self.start, 0)

    @property
    def angles(self):
        return self.robot.physics.angles

    @property
    def report(self):
        return self.loop.report()

    @property
    def problem(self):
        return " ".join(each.problem for each in self.report.troubles)

    @property
    def refusal(self):
        return next((each.refusal for each in self.report.troubles if each.refusal), None)

    def run(self, seconds, until=None, driven=True):
        for _ in range(round(seconds / PERIOD_S)):
            before = self.angles
            if driven:
                self.loop.tick(self.robot.time)
            self.robot.tick()
            self.top_tilt = max(self.top_tilt, self.robot.physics.tilt)
            for joint, angle in self.angles.items():
                self.top_speed = max(self.top_speed, abs(angle - before[joint]) / PERIOD_S)
                self.strayed[joint] = max(self.strayed[joint], abs(angle - self.start[joint]))
            if until and until():
                return self
        assert not until, f"not within {seconds} s: {self.problem}"
        return self

    def ready(self):
        self.run(3, until=lambda: not self.report.troubles).watch()
        return self

    def eased(self):
        """Past the gentle start that follows taking the servos over."""
        assert not self.ready().take(self.report.stance)
        self.watch()
        return self

    def aim(self, **pose):
        self.loop.obey(Aim(pose, self.report.halts))

    def begin(self, stance):
        number = next(self._numbers)
        self.loop.obey(TakeStance(stance, number, self.report.halts))
        return number

    def take(self, stance):
        """Why it failed, or nothing."""
        number = self.begin(stance)
        self.run(40, until=lambda: self.report.outcome[0] == number)
        return self.report.outcome[1]

    def writes(self, register):
        return [v for s in self.servos.values() for name, v in s.writes if name == register]


class Bench:
    """The simulated robot behind a real pty, in real time, for a test to tamper with."""

    def __init__(self, folder, **options):
        self.robot = SimulatedRobot(op3(), **options)
        self.path = folder / "servos"
        self.terminal = Terminal(self.robot, self.path)
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self.terminal.run, args=[self._finished.is_set])

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._finished.set()
        self._thread.join()

    def plug(self, plugged_in):
        self.terminal.plugged_in, then = plugged_in, self.robot.time
        wait_for(lambda: self.robot.time > then + 3 * PERIOD_S)
