import asyncio
import itertools
import math
import time

import pytest

from companiond.hal.motion import Base, Joints, Lights, MotionError
from companiond.hal.naoqi.robots import MODELS
from companiond.hal.naoqi.simulator.anatomy import LIMITS
from companiond.hal.simulated_view import Person
from companiond.motion_events import Fell
from tests.companiond.hal.naoqi.bench import drive, until

FAST = ("limits.max_speed=3", "limits.max_acceleration=60")


def sent(robot, joint):
    """The times, angles and speed limits that a joint was given."""
    top_speed = robot.mechanics.limits[joint][2]
    return [
        (entry.time, angles[names.index(joint)], fraction * top_speed)
        for entry in robot.journal.calls("ALMotion.setAngles")
        for names, angles, fraction in [entry.arguments]
        if joint in names
    ]


def longest_step(robot, joint, start):
    angles = [start, *(angle for _, angle, _ in sent(robot, joint))]
    return max(abs(after - before) for before, after in itertools.pairwise(angles))


@pytest.mark.parametrize("body", MODELS)
def test_every_range_and_rest_lies_within_the_manuals_limits(body):
    model = MODELS[body]
    possible = model.retargeting.ranges({name: each[:2] for name, each in LIMITS[body].items()})
    for stance in model.stances.values():
        assert stance.ranges.keys() == stance.rest.keys() == possible.keys()
        for joint, (low, high) in stance.ranges.items():
            assert possible[joint][0] <= low <= stance.rest[joint] <= high <= possible[joint][1]


@pytest.mark.parametrize("body", MODELS)
def test_wild_targets_arrive_in_range_at_the_limited_speed_and_with_the_right_signs(body, request):
    robot = request.getfixturevalue(body)
    angles = robot.mechanics.angles

    async def script(driven):
        assert isinstance(driven.joints, Joints) and isinstance(driven.base, Base)
        assert isinstance(driven.lights, Lights)
        driven.joints.aim({"head_yaw": 0.8, "head_pitch": 1e9, "left_elbow": math.nan, "tail": 1})
        driven.joints.aim({"right_shoulder_roll": 0.9, "left_hand": -5, "lean": 0.2})
        await until(lambda: driven.joints.reading().pose["head_yaw"] > 0.799)
        await until(lambda: angles["RShoulderRoll"] < -0.899 and angles["LHand"] < 0.001)
        if body == "pepper":
            await until(lambda: angles["HipPitch"] < -0.199)
        assert angles["HeadPitch"] == pytest.approx(-0.33 if body == "nao" else -0.61, abs=1e-3)

    drive(robot, script)
    assert not sent(robot, "LElbowRoll")
    assert longest_step(robot, "HeadYaw", start=0) <= 2 * 0.05 + 1e-6
    assert all(speed <= 2.001 for joint in angles for *_, speed in sent(robot, joint))


def test_a_halt_ends_the_movement_within_the_braking_distance(nao):
    async def script(driven):
        driven.joints.aim({"head_yaw": 2})
        await until(lambda: nao.mechanics.angles["HeadYaw"] > 0.4)
        driven.joints.halt()
        halted = time.monotonic()
        await asyncio.sleep(0.4)
        later = [angle for at, angle, _ in sent(nao, "HeadYaw") if at > halted]
        # One command may have been on its way. From 2 rad/s, braking takes 0.067 rad.
        assert max(later, default=0) - min(later, default=0) < 0.07
        assert nao.mechanics.angles["HeadYaw"] < 1.5

    drive(nao, script)


def test_f23_starting_and_stopping_neither_move_nor_slacken_it(nao):
    nao.mechanics.angles["LShoulderPitch"] = -1.0

    async def script(driven):
        assert driven.joints.reading().pose["left_shoulder_pitch"] == pytest.approx(math.pi / 2 + 1)
        await asyncio.sleep(0.2)

    before = nao.mechanics.measured()
    drive(nao, script)
    assert (nao.mechanics.measured(), nao.mechanics.stiffness) == (before, 1)
    assert not nao.journal.calls("ALMotion.setAngles")


def test_f21_a_dead_network_shows_and_its_return_brings_no_jerk(nao):
    async def script(driven):
        driven.joints.aim({"head_yaw": 2})
        await until(lambda: nao.mechanics.angles["HeadYaw"] > 0.2)
        nao.gateway.flowing.clear()
        await until(lambda: "lost the connection" in (driven.speaker.problem or ""), 5)
        assert driven.joints.reading() is None and "connection" in driven.joints.refusal
        nao.gateway.flowing.set()
        await until(lambda: not driven.problems())
        count = len(sent(nao, "HeadYaw"))
        await asyncio.sleep(0.2)
        assert len(sent(nao, "HeadYaw")) == count  # the old target is forgotten
        driven.joints.aim({"head_yaw": 0})
        await until(lambda: abs(nao.mechanics.angles["HeadYaw"]) < 0.01)

    drive(nao, script)
    assert longest_step(nao, "HeadYaw", start=0) <= 0.1 + 1e-6


def test_a_joint_that_something_else_has_moved_goes_on_from_there(nao):
    async def script(driven):
        nao.mechanics.angles["HeadYaw"] = 1.0
        await until(lambda: driven.joints._sent["HeadYaw"] == 1.0)
        driven.joints.aim({"head_yaw": 0.8})
        await until(lambda: nao.mechanics.angles["HeadYaw"] < 0.81)

    drive(nao, script)
    assert longest_step(nao, "HeadYaw", start=1.0) <= 0.1 + 1e-6


def test_f22_f25_a_limp_nao_refuses_moves_and_sits_without_first_standing_up(nao, monkeypatch):
    monkeypatch.setattr("companiond.hal.naoqi.joints.STIFFEN_S", 0.1)
    nao.mechanics.angles |= nao.mechanics.postures["Sit"]
    nao.mechanics.family, nao.mechanics.stiffness = "Sitting", 0.0

    async def script(driven):
        assert driven.joints.refusal == "my motors are off"
        driven.joints.aim({"head_yaw": 1})
        nao.mechanics.angles["HeadYaw"] = -0.3  # by hand
        await driven.joints.take_stance("sit")
        assert (driven.joints.stance, driven.joints.refusal) == ("sit", None)
        with pytest.raises(MotionError, match="not standing"):
            await driven.base.travel(0.1, 0, 0)
        await driven.joints.take_stance("stand")
        assert driven.joints.stance == "stand"

    drive(nao, script, *FAST)
    assert not nao.journal.calls("ALMotion.wakeUp") + nao.journal.calls("ALMotion.setAngles")


def test_pepper_cannot_sit_but_rests_and_wakes_and_can_be_stopped_halfway(pepper, monkeypatch):
    monkeypatch.setattr("companiond.hal.naoqi.simulator.motion.OWN_POSTURE_SPEED", 1)

    async def script(driven):
        with pytest.raises(MotionError, match="cannot sit"):
            await driven.joints.take_stance("sit")
        await driven.joints.take_stance("limp")
        assert driven.joints.refusal == "my motors are off"
        rising = asyncio.create_task(driven.joints.take_stance("stand"))
        await until(lambda: pepper.mechanics.tasks)
        driven.joints.halt()
        with pytest.raises(MotionError, match="stopped"):
            await rising
        await until(lambda: not pepper.mechanics.tasks)
        assert pepper.mechanics.angles["HipPitch"] < -0.05

    drive(pepper, script)
    assert not pepper.journal.calls("ALRobotPosture.goToPosture")


def test_f24_heat_a_fall_and_another_app_show_in_status_and_stop_moves(nao):
    async def script(driven):
        nao.memory.sense("LKneePitch/Temperature", 76.0)
        assert "LKneePitch" in await until(lambda: driven.joints.problem, 2)
        assert "too hot" in driven.joints.refusal
        nao.memory.sense("LKneePitch/Temperature", 60.0)
        await until(lambda: not driven.joints.refusal)
        nao.life.state = "interactive"
        assert "another of my apps" in await until(lambda: driven.joints.refusal)
        nao.life.state = "solitary"
        await until(lambda: not driven.joints.refusal)
        nao.fall()
        await until(lambda: driven.seen(Fell))
        assert "fallen" in driven.joints.refusal and "fallen" in driven.hand.problem

    drive(nao, script)


def test_peppers_head_stays_put_when_it_sees_someone_and_its_habits_come_back(pepper):
    pepper.life.abilities["SpeakingMovement"] = False  # its owner's choice
    pepper.motion.breathing.add("Arms")
    before = dict(pepper.life.abilities)

    async def script(driven):
        pepper.life.abilities["BackgroundMovement"] = True  # as on a change of state
        pepper.room.people = [Person(yaw=1)]
        driven.joints.aim({"head_yaw": -0.1})
        await asyncio.sleep(0.9)
        await until(lambda: not any(pepper.life.abilities.values()))
        assert pepper.mechanics.angles["HeadYaw"] == pytest.approx(-0.1, abs=1e-3)
        assert not pepper.motion.breathing

    drive(pepper, script)
    assert (pepper.life.abilities, pepper.motion.breathing) == (before, {"Arms"})
    asyncio.run(until(lambda: pepper.mechanics.angles["HeadYaw"] > 0.1))


@pytest.mark.parametrize("body", MODELS)
def test_travel_goes_in_short_steps_and_a_halt_ends_it(body, request, monkeypatch):
    monkeypatch.setattr("companiond.hal.naoqi.simulator.motion.STEPS_PER_S", 20)
    robot = request.getfixturevalue(body)
    robot.motion.protected = False

    async def script(driven):
        await driven.base.travel(0.12, -0.05, 0.1)
        assert robot.mechanics.position == pytest.approx((0.12, -0.05, 0.1), abs=1e-4)
        journey = asyncio.create_task(driven.base.travel(4, 0, 0))
        await until(lambda: robot.mechanics.tasks)
        driven.base.halt()
        journey.cancel()
        await asyncio.sleep(0.2)
        await until(lambda: not robot.mechanics.tasks, 0.5)
        assert robot.mechanics.position[0] < 0.35
        robot.motion.blocked = True
        with pytest.raises(MotionError, match="in my way"):
            await driven.base.travel(0.1, 0, 0)
        robot.memory.values["BatteryTrapIsOpen"] = True
        with pytest.raises(MotionError, match="hatch"):
            await driven.base.travel(0.1, 0, 0)
        with pytest.raises(MotionError, match="too far"):
            await driven.base.travel(math.nan, 0, 0)

    drive(robot, script)
    steps = [math.hypot(*each.arguments[:2]) for each in robot.journal.calls("ALMotion.moveTo")]
    assert max(steps) <= MODELS[body].step_m + 1e-6
