"""The `op3` body: a Dynamixel robot, with the sound and camera of the computer inside it."""

import asyncio
import contextlib
import dataclasses
import importlib.util
import math
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from companiond.bus import Bus
from companiond.config import Config
from companiond.errors import CompanionError
from companiond.hal import Device
from companiond.hal.camera import Camera
from companiond.hal.desktop import CameraDriver, Desktop
from companiond.hal.dynamixel.child import Child
from companiond.hal.dynamixel.description import load_description
from companiond.hal.dynamixel.driver import Driver
from companiond.hal.dynamixel.messages import Plan

FIRST_TRY_S = 20
# Unlike a real servo, a simulated one can be kept waiting for the processor.
SIMULATED_PATIENCE_S = 0.25


class _OnTheBoard:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    @property
    def problem(self) -> str | None:
        return self._driver.report.board_problem

    def details(self) -> dict[str, object]:
        return {}


class _Buttons(_OnTheBoard):
    def details(self) -> dict[str, object]:
        return {"presses": self._driver.report.presses}


class _Lights(_OnTheBoard):
    def show(self, colour: tuple[float, float, float]) -> None:
        self._driver.show(colour)


class _Battery(_OnTheBoard):
    @property
    def problem(self) -> str | None:
        report = self._driver.report
        if report.volts is None:
            return report.board_problem or "its voltage cannot be read."
        if report.volts < self._driver.plan.description.battery.low:
            return "the battery is low. Let the robot sit, and charge it."
        return None

    def details(self) -> dict[str, object]:
        volts = self._driver.report.volts
        return {"volts": volts and round(volts, 1)}


class DynamixelBody:
    def __init__(self, config: Config, bus: Bus) -> None:
        settings = config.dynamixel
        description = load_description(settings.robot, settings.offsets)
        self.joints = Driver(Plan(description, settings, config.limits), bus.publish)
        self._simulate = config.simulate
        if self._simulate:
            _check_simulator(self.joints.plan)
        self._computer = Desktop(config, bus, self._camera(config, bus))
        self.devices: dict[str, Device] = self._computer.devices | {
            "joints": self.joints,
            "battery": _Battery(self.joints),
        }
        if description.board:
            self.devices |= {"touch": _Buttons(self.joints), "lights": _Lights(self.joints)}
        self._simulator: Child | None = None
        self._driving: asyncio.Task[None] | None = None

    async def start(self) -> None:
        if self._simulate:
            await self._start_simulator()
        self._driving = asyncio.create_task(self.joints.run())
        await asyncio.gather(self._computer.start(), _until(lambda: self.joints.report.settled))

    async def stop(self) -> None:
        if self._driving:
            self._driving.cancel()
        await asyncio.gather(self._computer.stop(), self._stop_moving())

    async def _stop_moving(self) -> None:
        try:
            if self._driving:
                await asyncio.wait([self._driving])
        finally:
            if self._simulator:
                await self._simulator.end()

    async def _start_simulator(self) -> None:
        port = Path(tempfile.mkdtemp(prefix="companiond-"), "servos")
        plan = self.joints.plan
        # The simulated joints have no error for offsets to correct.
        settings = plan.settings.model_copy(update={"port": str(port), "offsets": {}})
        self.joints.plan = plan = dataclasses.replace(
            plan, settings=settings, patience_s=SIMULATED_PATIENCE_S
        )
        self._simulator = simulator = Child("companiond.hal.dynamixel.simulator", plan)
        said: list[str] = []

        def answered() -> bool:
            said.extend(simulator.receive())
            return bool(said) or simulator.closed

        await _until(answered)
        if said != ["ready"]:
            raise CompanionError(f"the simulator did not start: {said[0] if said else 'no answer'}")

    def _camera(self, config: Config, bus: Bus) -> CameraDriver:
        degrees = self.joints.plan.description.camera_degrees
        if self._simulate and not Path(config.devices.camera).is_file():
            from companiond.hal.simulated_view import SimulatedCamera

            return SimulatedCamera(bus, self._gaze, math.radians(degrees))
        return Camera(config.devices.camera, bus, math.radians(degrees))

    def _gaze(self) -> tuple[float, float]:
        pose = reading.pose if (reading := self.joints.reading()) else {}
        return pose.get("head_yaw", 0), pose.get("head_pitch", 0)


def _check_simulator(plan: Plan) -> None:
    if not importlib.util.find_spec("mujoco"):
        raise CompanionError(
            f"simulating this robot needs MuJoCo. Run: {sys.executable} -m pip install mujoco"
        )
    if not plan.description.links:
        raise CompanionError(f"{plan.settings.robot} has no `links`, so it cannot be simulated")


async def _until(condition: Callable[[], bool]) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(FIRST_TRY_S):
            while not condition():  # noqa: ASYNC110
                await asyncio.sleep(0.02)


build = DynamixelBody
