"""Everything on the bus as one thing, which goes on looking for whatever it has lost."""

from collections.abc import Iterable, Iterator

from companiond.hal.dynamixel import board
from companiond.hal.dynamixel.board import Board
from companiond.hal.dynamixel.bus import LinkLost, ServoBus
from companiond.hal.dynamixel.chain import ASK, Chain
from companiond.hal.dynamixel.messages import Plan, Trouble
from companiond.hal.motion.pose import Pose

REOPEN_EVERY_S = 0.5
SERVO_BOOT_S = 0.15
VOLTS_SMOOTHING = 0.003  # each tick: a battery sags for a moment whenever the legs push

POWER_OFF = Trouble(
    f"the servos' power is off, as it is at start-up and after the reset button. {ASK}",
    "my motors are off",
)
LYING = Trouble(f"the robot is lying down. Set it upright on its feet. {ASK}", "I have fallen over")


class Hardware:
    def __init__(self, bus: ServoBus, plan: Plan) -> None:
        self.chain = Chain(bus, plan)
        self.board = Board(bus, plan.description.board) if plan.description.board else None
        self.link_problem: str | None = None
        self.volts: float | None = None
        self._bus = bus
        self._reopen_at = self._booted_at = 0.0
        self._power_asked = False
        self._ticks = 0

    @property
    def power_off(self) -> bool:
        return bool(self.board and self.board.power_off)

    @property
    def lying(self) -> bool:
        return bool(self.board and self.board.lying)

    @property
    def settled(self) -> bool:
        board_tried = not self.board or bool(self.board.state) or self.board.silent
        return bool(self.link_problem) or self.power_off or (board_tried and self.chain.settled)

    def switch_power_on(self) -> None:
        self._power_asked = True

    def exchange(self, goals: Pose, now: float) -> dict[str, float]:
        """One turn of the bus. Returns the angles to hold for servos that were just taken over."""
        try:
            if not self._bus.port.is_open:
                if now < self._reopen_at:
                    return {}
                self._bus.open()
                self.link_problem = None
            return self._exchange(goals, now)
        except LinkLost as error:
            self.link_problem, self._reopen_at = str(error), now + REOPEN_EVERY_S
            self.volts = None
            self.chain.forget()
            if self.board:
                self.board.forget()
            return {}
        finally:
            self._power_asked = False

    def troubles(self, joints: Iterable[str] | None = None) -> Iterator[Trouble]:
        """Of the whole robot, or of only these joints and what they depend on."""
        if self.link_problem:
            yield Trouble(self.link_problem, board.SILENT.refusal)
            return
        if self.lying:
            yield LYING
        if self.board and self.board.silent:
            yield board.SILENT
        if self.power_off:
            yield POWER_OFF
        else:
            yield from self.chain.troubles(joints)
            yield from self.chain.slowness()

    def details(self) -> dict[str, object]:
        found = self.chain.found
        hottest = max(found, key=lambda name: found[name].state["temperature"], default=None)
        return {
            "servos_holding": sum(servo.holding for servo in found.values()),
            "hottest": hottest and f"{hottest} {found[hottest].measured('temperature'):.0f} °C",
            "round_trip_ms": round(1000 * self.chain.round_trip_s, 1),
            "garbled_replies": self._bus.garbled,
        } | (self.board.imu() if self.board and self.board.state else {})

    def _exchange(self, goals: Pose, now: float) -> dict[str, float]:
        self._ticks += 1
        self.chain.command(goals)
        self.chain.read(now)
        if self._ticks % 2:
            self.chain.check_one()
        if self.board:
            self.board.poll(now)
        self._measure_volts()
        if self.board and self.power_off:
            # Whoever cut the power meant it: nothing comes back on until a person asks.
            self.chain.forget()
            for servo in self.chain.servos.values():
                servo.wanted = False
            if self._power_asked:
                self.board.switch_power_on()
            self._booted_at = now + SERVO_BOOT_S
        return self.chain.find_one(now) if now >= self._booted_at else {}

    def _measure_volts(self) -> None:
        meter = self.board if self.board and self.board.state else None
        if source := meter or next(iter(self.chain.found.values()), None):
            volts = source.measured("voltage")
            self.volts = (self.volts or volts) + VOLTS_SMOOTHING * (volts - (self.volts or volts))
        else:
            self.volts = None
