"""The real processes, over a real pty."""

import asyncio
import contextlib
import dataclasses
import json
import subprocess

import psutil
import pytest

from companiond import motion_events as motion
from companiond.bus import Bus
from companiond.config import Config
from companiond.config.dynamixel import DynamixelSettings
from companiond.hal.dynamixel.body import DynamixelBody
from companiond.hal.motion import Joints, Lights, MotionError
from tests.companiond.dynamixel.rig import Bench
from tests.conftest import COMPANIOND, companiond
from tests.end_to_end.room import wait_for


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


@contextlib.asynccontextmanager
async def driving(bench):
    bus = Bus()
    events = bus.subscribe(motion.ButtonPressed, motion.Fell, motion.BatteryRead)
    body = DynamixelBody(Config(body="op3", dynamixel=DynamixelSettings(port=str(bench.path))), bus)
    # The robot here is a thread, which a busy computer can keep waiting.
    body.joints.plan = dataclasses.replace(body.joints.plan, patience_s=0.5)
    await body.start()
    try:
        yield body, events
    finally:
        await body.stop()


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path) as bench:
        for servo in bench.robot.servos.values():
            servo.writes = []
        yield bench


def torque_writes(bench):
    return [each for s in bench.robot.servos.values() for each in s.writes if each[0] == "torque"]


def test_it_moves_reports_and_outlives_a_pulled_cable_and_a_killed_loop(bench, caplog):
    async def scenario():
        robot = bench.robot
        async with driving(bench) as (body, events):
            joints = body.joints
            assert isinstance(joints, Joints)
            assert isinstance(body.devices["lights"], Lights)
            assert (joints.problem, joints.stance) == (None, "stand")
            assert 0.6 < (await anext(events)).charge < 0.9
            body.devices["lights"].show((0, 1, 0))
            joints.aim({"head_yaw": 0.2})
            await until(lambda: joints.reading().pose["head_yaw"] > 0.19)

            sitting = asyncio.create_task(joints.take_stance("sit"))
            await until(lambda: joints.stance is None)
            robot.hold_button("user")
            with pytest.raises(MotionError, match="button"):
                await sitting
            robot.hold_button(None)
            assert await anext(events) == motion.ButtonPressed("user")

            bench.terminal.plugged_in = False
            await until(lambda: "USB cable" in (joints.problem or ""))
            assert joints.reading() is None
            assert body.devices["touch"].problem
            bench.terminal.plugged_in = True
            await until(lambda: not joints.problem)

            joints.child.process.kill()
            await until(lambda: joints.refusal)
            robot.board["rgb"] = 0
            await until(lambda: not joints.problem)
            assert robot.board["rgb"] == 31 << 5
            await joints.take_stance("stand")
            assert json.loads(json.dumps(joints.details()))["servos_holding"] == 20

            for name in ("l_el", "r_el"):
                robot.servos[name].raise_fault(0x20)
                await until(lambda name=name: name in (joints.problem or ""))

            robot.physics.push(15)
            assert await asyncio.wait_for(anext(events), 30) == motion.Fell()
        assert not psutil.Process().children()

    asyncio.run(scenario())
    assert caplog.text.count("r_el (id 5) reports overload") == 1
    assert not torque_writes(bench)


def test_f23_when_the_daemon_dies_in_mid_move_the_robot_stops_and_stays_up(bench):
    port = f"dynamixel.port={bench.path}"
    command = [*COMPANIOND, "perform", "look_around", "--body", "op3", "--set", port]
    head = bench.robot.servos["head_pan"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as daemon:
        wait_for(lambda: head["goal_position"] > 2080)
        (loop,) = psutil.Process(daemon.pid).children()
        daemon.kill()
        assert b"Traceback" not in daemon.stderr.read()  # which ends when the loop has gone too
    wait_for(lambda: not loop.is_running() or loop.status() == psutil.STATUS_ZOMBIE)
    wait_for(lambda: head["bus_watchdog"] == 0)
    assert not torque_writes(bench)
    assert bench.robot.physics.height > 0.27


def test_from_the_box_asking_it_to_sit_switches_it_on(tmp_path):
    with Bench(tmp_path, stance="sit", switched_on=False) as bench:
        bench.robot.physics.model.dof_damping[:6] = 1e4  # someone is holding its torso
        on_bench = "--body", "op3", "--set", f"dynamixel.port={bench.path}"
        sat = companiond("perform", "sit", *on_bench)
        assert sat.returncode == 0, sat.stderr
        assert all(servo.holding for servo in bench.robot.servos.values())


def test_simulate_plays_a_move_and_leaves_nothing_behind(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    arguments = "--body", "op3", "--simulate", "--trace", "trace.jsonl"
    result = companiond("perform", "nod", *arguments, env={"TMPDIR": str(scratch)})
    assert result.returncode == 0, result.stderr
    frames = [json.loads(line) for line in (tmp_path / "trace.jsonl").read_text().splitlines()]
    assert min(frame["joints"]["head_tilt"] for frame in frames) < -0.15
    assert not list(scratch.glob("companiond*"))
