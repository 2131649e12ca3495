"""Nothing that a plugin can ask for topples the robot, and the model would show it if it did."""

import math
import random

import pytest

from companiond.config.schema import LimitSettings
from companiond.hal.dynamixel.aiming import Aiming
from companiond.hal.dynamixel.description import load_description
from companiond.hal.dynamixel.messages import Halt
from companiond.hal.dynamixel.simulator.physics import Physics
from companiond.hal.dynamixel.stances import Stances
from companiond.hal.motion import Reading
from companiond.hal.motion.limiter import Limiter
from companiond.hal.motion.state import BodyState
from companiond_plugins.motion.blender import Blender
from companiond_plugins.motion.library import Library
from tests.companiond.dynamixel.rig import Rig, op3

LIBRARY = Library()
FLAT_FOOTED = math.radians(4)
LANDED = 50  # ticks: it is set down with its torso upright, which is not quite on its soles


def rocking(poses, stance, limits, robot=None):
    """The most that a foot tips under these poses, one a tick. For speed, without the bus."""
    robot = robot or op3()
    physics, stances = Physics(robot), Stances(robot)
    aiming = Aiming(stances, after_trouble=False)
    speeds = {name: joint.max_speed for name, joint in robot.joints.items()}
    limiter = Limiter(robot.limits, limits.max_speed, limits.max_acceleration, speeds)
    physics.place(robot.angles(stance))
    limiter.adopt(robot.angles(stance))
    soles, most = [physics.data.body(name) for name in ("l_ank_roll", "r_ank_roll")], 0
    for tick, pose in enumerate([{}] * LANDED + poses):
        aiming.aim(pose, stance, robot.angles(stance), tick / 100)
        limiter.aim(aiming.targets(tick / 100))
        physics.advance(5, list(map(limiter.step(tick / 100).get, robot.joints)))
        if tick >= LANDED:
            most = max(most, *(math.acos(min(1, sole.xmat[8])) for sole in soles))
    return most


@pytest.mark.parametrize("stance", ["stand", "sit"])
def test_every_shipped_move_keeps_both_feet_flat(stance):
    stances = Stances(op3())
    rest = stances.rest[stance]
    body = BodyState(stances.ranges[stance], rest, reading=Reading(0, rest, {}), refusal=None)
    for name in (name for name, move in LIBRARY.moves.items() if move.steps):
        blender, poses = Blender(body), []
        blender.play(LIBRARY.keyframes(name, body))
        while blender.playing:
            poses.append(blender.step(len(poses) / 100))
        assert len(poses) > 100
        assert rocking(poses, stance, body.limits) < FLAT_FOOTED, name


@pytest.mark.parametrize("stance", ["stand", "sit"])
def test_flailing_between_the_extremes_at_the_highest_limits_does_not_topple_it(stance):
    ranges, chance = Stances(op3()).ranges[stance], random.Random(1)
    poses = []
    for ticks in (20, 30, 40, 60, 100):
        for beat in range(12):
            pose = {
                j: ends[beat % 2] if beat < 6 else chance.choice(ends) for j, ends in ranges.items()
            }
            poses += [pose] * ticks
    assert rocking(poses, stance, LimitSettings(max_speed=3, max_acceleration=60)) < FLAT_FOOTED


def test_a_move_that_would_topple_it_does():
    careless = load_description("op3")
    careless.stances["sit"].angles.update(l_ank_pitch=0, r_ank_pitch=0)
    rig = Rig(description=careless).ready()
    assert rig.take("sit") == "I have fallen over"
    assert rig.top_tilt > 1
    careless = load_description("op3")
    del careless.follows["l_ank_pitch"], careless.follows["r_ank_pitch"]
    careless.stances["stand"].reach["lean"] = 0, 1
    assert rocking([{"lean": 1}] * 400, "stand", LimitSettings(), careless) > 1


@pytest.mark.parametrize("max_speed", [0.5, 3])
def test_it_sits_and_stands_from_a_bow_with_its_arms_out(max_speed):
    rig = Rig(max_speed=max_speed, max_acceleration=60).eased()
    rig.aim(lean=1, left_shoulder_pitch=1.5, right_shoulder_pitch=1.5)
    rig.run(1.5)
    assert not rig.take("sit")
    assert (rig.report.stance, round(rig.robot.physics.height, 2)) == ("sit", 0.12)
    if max_speed > 1:
        assert not rig.take("stand")
        assert (rig.report.stance, round(rig.robot.physics.height, 2)) == ("stand", 0.28)
    assert rig.top_tilt < 0.5
    assert rig.top_speed < 1.25 * max_speed


def test_it_sits_before_it_lets_go():
    rig = Rig().ready()
    rig.begin("limp")
    rig.run(8, until=lambda: 0 in rig.writes("torque"))
    assert rig.robot.physics.height < 0.13


def test_it_keeps_its_feet_when_stopped_again_and_again_on_the_way_down():
    rig = Rig().ready()
    for _ in range(3):
        rig.begin("sit")
        rig.run(1.2).loop.obey(Halt())
        assert rig.run(0.3).report.stance != "sit"
    assert rig.robot.physics.height < 0.24
    assert rig.top_tilt < 0.2
