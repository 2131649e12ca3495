import asyncio
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companiond import events
from companiond import motion_events as motion
from companiond.hal.motion import MotionError
from tests.plugins.motion.watching import EASED, angle, now, outcome, top_speed, travel

STOPS = [events.Stop(), motion.Halt(), motion.ButtonPressed("start"), motion.Fell()]
ARM = "right_shoulder_pitch"


@pytest.mark.parametrize(
    "stop",
    [*STOPS, events.TurnDrafted(0, "No no, stop, that hurts"), motion.Touched("right_hand")],
    ids=lambda stop: type(stop).__name__,
)
def test_a_stop_halts_a_move_within_100_ms_and_nothing_restarts_it(run, stop):
    async def script(rig, robot):
        ending = asyncio.create_task(outcome(rig, motion.Perform("cheer", requested=True)))
        await asyncio.sleep(1.4)
        assert top_speed(robot, now() - 0.05) > 1.5
        rig.publish(stop)
        stopped = now()
        await asyncio.sleep(0.01)
        for intent in (motion.LookAt(1, 0), motion.Perform("nod"), events.Say("All right then")):
            rig.publish(intent)
        rig.publish(motion.Aim({ARM: 0.0}, halts=1))
        await asyncio.sleep(30)
        assert travel(robot, stopped + 0.1) == 0
        assert (await ending)[0] == "stopped"

    run(script)


@pytest.mark.parametrize("stop", STOPS, ids=lambda stop: type(stop).__name__)
@pytest.mark.parametrize("delay_s", [0, 1])
def test_a_stop_wins_over_whatever_was_asked_before_it(run, stop, delay_s):
    async def script(rig, robot):
        for intent in (
            motion.Drive(0.2, requested=True),
            motion.Perform("wave", requested=True),
            motion.Perform("sit", requested=True),
        ):
            rig.publish(intent)
            if delay_s:
                await asyncio.sleep(delay_s)
            rig.publish(stop)
            stopped = now()
            await asyncio.sleep(0.01)
            assert not robot.base.rolling
            await asyncio.sleep(10)
            assert rig.seen(motion.MoveEnded)[-1].outcome in ("stopped", "refused")
            assert travel(robot, stopped + 0.1) == 0
            assert rig.daemon.status()["motion"]["still_because"]
        assert (robot.base.journeys, robot.joints.stance == "sit") == ([], False)

    run(script)


@pytest.mark.parametrize(("stop", "lasting"), [(STOPS[0], False), (STOPS[2], True)])
def test_talk_ends_the_stillness_after_stop_but_not_after_a_button(run, stop, lasting):
    async def script(rig, robot):
        rig.publish(motion.Perform("wave", requested=True))
        await asyncio.sleep(2)
        rig.publish(stop)
        rig.publish(events.Stop())  # does not shorten a lasting halt
        await rig.ask("What a day")
        await asyncio.sleep(10)
        assert angle(robot, ARM) > 1
        await rig.ask("What a day")
        await asyncio.sleep(3)
        assert (angle(robot, ARM) > 0.01) == lasting
        await rig.ask("You can move again")
        await asyncio.sleep(3)
        assert angle(robot, ARM) == pytest.approx(0, abs=0.01)
        assert top_speed(robot, 2.1) < EASED

    run(script)


@pytest.mark.parametrize(
    ("setting", "requested", "expected"),
    [
        ("limits.unasked=[]", False, ("refused", "nobody asked me to")),
        ("limits.unasked=[]", True, ("done", "")),
        ("limits.unasked=[Stand, sit, travel]", False, ("done", "")),
        ("limits.never=stand, sit, travel", True, ("refused", "my owner has switched that off")),
    ],
)
def test_it_stands_sits_and_travels_only_as_allowed(run, setting, requested, expected):
    async def script(rig, robot):
        assert await outcome(rig, motion.Drive(0.2, requested=requested)) == expected
        assert await outcome(rig, motion.Perform("stand", requested)) == expected
        assert await outcome(rig, motion.TakeStance("sit", 0, requested)) == expected
        assert await outcome(rig, motion.Perform("limp")) == ("refused", "nobody asked me to")
        done = expected[0] == "done"
        assert (bool(robot.base.journeys), robot.joints.stance == "sit") == (done, done)

    run(script, setting)


WILD = st.floats() | st.floats(-3, 3) | st.sampled_from([None, "1", 10**400])
INTENTS = st.one_of(
    st.builds(motion.Aim, st.dictionaries(st.sampled_from([ARM, "tail"]), WILD) | WILD, st.just(0)),
    st.builds(motion.LookAt, st.floats(), st.floats(), st.floats()),
    st.builds(motion.Drive, WILD, WILD, WILD, st.just(True)),
    st.builds(motion.ShowLight, st.tuples(WILD, WILD, WILD) | WILD),
    st.builds(motion.Perform, st.sampled_from(["wave", "cheer", "", "sit"]), st.booleans()),
    st.builds(motion.Grasp, st.sampled_from(["left", "middle"])),
)


@given(st.lists(st.tuples(INTENTS, st.sampled_from([0, 0.3])), max_size=8))
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_no_intent_exceeds_the_limits_or_breaks_anything(run, intents):
    async def script(rig, robot):
        for intent, pause_s in intents:
            rig.publish(intent)
            await asyncio.sleep(pause_s)
        await asyncio.sleep(3.1)
        assert top_speed(robot) <= 2 + 1e-6
        assert all(abs(value) <= 2.6 for value in robot.joints.commanded.values())
        assert all(math.hypot(x, y) <= 1 and abs(z) <= math.pi for x, y, z in robot.base.journeys)
        assert all(0 <= level <= 1 for colour in robot.lights.shown for level in colour)
        assert rig.daemon.status()["healthy"]

    run(script)


def test_f25_with_the_motors_off_a_move_is_refused_with_the_reason(run):
    async def script(rig, robot):
        await outcome(rig, motion.Perform("limp", requested=True))
        assert await outcome(rig, motion.Perform("wave")) == ("refused", "my motors are off")
        assert (await rig.ask("Wave")).reply == "I can't wave, because my motors are off."
        await outcome(rig, motion.Perform("sit", requested=True))
        assert await outcome(rig, motion.Perform("wave")) == ("done", "")

    run(script)


def test_a_stance_reaches_a_body_whose_servos_have_no_power_yet(run):
    async def script(rig, robot):
        robot.joints.problem = "the servos have no power"
        assert await outcome(rig, motion.Perform("sit", requested=True)) == ("done", "")

    run(script)


def test_a_lost_link_is_owned_up_to_and_recovery_starts_from_where_the_arm_is(run):
    async def script(rig, robot):
        await rig.ask("Wave")
        await asyncio.sleep(1)
        robot.joints.problem = "the cable is out"
        await asyncio.sleep(5)
        assert rig.spoken[-1] == "Sorry, I couldn't do that, because I can't reach my motors."
        assert not rig.daemon.status()["healthy"]
        robot.joints.limiter.adopt({ARM: -0.8})
        robot.joints.problem = None
        await asyncio.sleep(0.05)
        recovered = now()
        await asyncio.sleep(3)
        assert travel(robot, recovered) == 0
        assert await outcome(rig, motion.Perform("wave")) == ("done", "")
        assert top_speed(robot, recovered) < EASED

    run(script)


def test_f22_an_arm_moved_by_hand_is_not_snatched_back_when_the_robot_talks(run):
    async def script(rig, robot):
        await outcome(rig, motion.Perform("wave"))
        robot.joints.limiter.adopt({ARM: 1.0})
        await asyncio.sleep(2)
        moved = now()
        rig.publish(events.Say("Here are a few words for me to say"))
        await asyncio.sleep(5)
        assert 0 < travel(robot, moved, ARM) < 0.1

    run(script)


def test_an_arm_that_is_held_gives_way(run):
    async def script(rig, robot):
        robot.joints.gripped[ARM] = 0.0
        assert await outcome(rig, motion.Perform("point")) == ("failed", "something is in my way")
        await asyncio.sleep(1)
        assert robot.joints.commanded[ARM] == pytest.approx(0, abs=0.01)

    run(script)


@pytest.mark.parametrize("error", [MotionError("my wheels are blocked"), KeyError("bug")])
def test_a_journey_that_fails_stops_the_base_and_not_the_daemon(run, error):
    async def script(rig, robot):
        async def fail(*way):
            robot.base.rolling = True
            raise error

        robot.base.travel = fail
        assert (await outcome(rig, motion.Drive(0.2, requested=True)))[0] == "failed"
        assert not robot.base.rolling
        assert await outcome(rig, motion.Perform("nod")) == ("done", "")

    run(script)


def test_shutting_down_stops_the_base(run):
    async def script(rig, robot):
        rig.publish(motion.Drive(0.5, requested=True))
        await asyncio.sleep(1)
        assert robot.base.rolling
        return robot

    assert not run(script).base.rolling
