"""Servos and a board on one wire, moving one body. Time passes only when it is told to."""

import math

from companiond.hal.dynamixel.description import Description
from companiond.hal.dynamixel.simulator.devices import BOOT_S, Board, Servo
from companiond.hal.dynamixel.simulator.physics import STEP_S, Physics
from companiond.hal.dynamixel.simulator.wire import Wire
from companiond.hal.dynamixel.tables import ACCELERATION, GYRO

STEPS_A_TICK = 5
TICK_S = STEPS_A_TICK * STEP_S


class SimulatedRobot:
    """Starts as a driver would have left it or, if not `switched_on`, as after a power cut."""

    def __init__(
        self, description: Description, stance: str | None = None, switched_on: bool = True
    ) -> None:
        self.physics = Physics(description)
        self.servos = {n: Servo(description.servo, j.id) for n, j in description.joints.items()}
        address = description.board
        self.board = Board(address.table, address.id) if address else None
        devices = [each for each in (*self.servos.values(), self.board) if each]
        self.wire = Wire(devices, description.baud)
        self.volts = (description.battery.low + 3 * description.battery.full) / 4
        self.unplugged: set[str] = set()  # servos whose cable is out: no power and no data
        self.time = 0.0
        self._unit = description.servo["goal_position"].unit
        stance = stance or ("stand" if "stand" in description.stances else "sit")
        self.physics.place(description.angles(stance))
        if self.board:
            self.board["servo_power"] = switched_on
        self._sense(2 * BOOT_S)
        for servo in self.servos.values():
            servo["return_delay"] = 1
            servo["torque"] = switched_on

    def hold_button(self, name: str | None) -> None:
        assert self.board
        self.board["buttons"] = self.board.table.bits["buttons"][name] if name else 0

    def tick(self) -> None:
        self.time += TICK_S
        self.physics.advance(
            STEPS_A_TICK,
            [
                s.setpoint * self._unit - math.pi if s.holding else None
                for s in self.servos.values()
            ],
        )
        self._sense(TICK_S)

    def _sense(self, seconds: float) -> None:
        if board := self.board:
            board.advance(seconds)
            board.sense("voltage", self.volts)
            for name, amount in zip(GYRO + ACCELERATION, self.physics.imu, strict=True):
                board.sense(name, amount)
        powered = not board or board["servo_power"] == 1
        for name, angle in self.physics.angles.items():
            servo = self.servos[name]
            servo.set_power(powered and name not in self.unplugged)
            servo.advance(seconds, round((angle + math.pi) / self._unit), self.volts)
