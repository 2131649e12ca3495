import math
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond.config.schema import LimitSettings
from companiond.hal.motion.limiter import LONGEST_STEP_S, Limiter
from companiond.hal.motion.pose import Link, Retargeting

LOW, HIGH, SLACK = -1.0, 2.0, 1e-6
LIMITS = st.floats(0.2, 3).flatmap(
    lambda speed: st.tuples(st.just(speed), st.floats(max(3, speed / 0.0699), 60))
)
ORDERS = st.lists(
    st.tuples(
        st.floats() | st.floats(LOW - 1, HIGH + 1) | st.just("halt"),
        st.sampled_from([0.0, 0.001, 0.01, 0.02, 0.05, 3.0, -1.0]),  # a clock may stall or go back
        st.integers(1, 40),
    ),
    max_size=20,
)


def adopted(start=0.0, speed=2.0, acceleration=30.0, **more):
    limiter = Limiter({"arm": (LOW, HIGH)}, speed, acceleration, **more)
    limiter.adopt({"arm": start})
    limiter.step(0)
    return limiter


def path(limiter, steps, start=0):
    return [limiter.step((start + step + 1) / 100)["arm"] for step in range(steps)]


@given(LIMITS, st.floats(LOW - 1, HIGH + 1), ORDERS)
def test_no_orders_exceed_the_limits(limits, start, orders):
    max_speed, max_acceleration = limits
    limiter, time, position, speed = adopted(start, *limits), 0.0, start, 0.0
    for order, step_s, steps in orders:
        limiter.halt() if order == "halt" else limiter.aim({"arm": order, "tail": 1.0})
        for _ in range(steps):
            time += step_s
            (new,) = limiter.step(time).values()
            assert min(LOW, start) - SLACK <= new <= max(HIGH, start) + SLACK
            if step_s <= 0:
                assert new == position
                continue
            counted_s = min(step_s, LONGEST_STEP_S)
            new_speed = (new - position) / counted_s
            assert abs(new_speed) <= max_speed + SLACK
            assert abs(new_speed - speed) <= max_acceleration * counted_s + SLACK
            position, speed = new, new_speed


@given(LIMITS, st.floats(LOW, HIGH))
def test_it_arrives_without_overshooting_and_comes_to_rest(limits, target):
    limiter = adopted(0.0, *limits)
    limiter.aim({"arm": target})
    positions = path(limiter, round(100 * abs(target) / limits[0]) + 30)
    assert max(map(abs, positions)) <= abs(target) + SLACK
    assert positions[-1] == pytest.approx(target, abs=1e-5)
    assert not limiter.moving


@given(LIMITS)
def test_any_limits_that_the_config_allows_stop_within_seventy_milliseconds(limits):
    LimitSettings(max_speed=limits[0], max_acceleration=limits[1])
    limiter = adopted(LOW, *limits)
    limiter.aim({"arm": HIGH})
    assert len(set(path(limiter, 20))) == 20
    limiter.halt()
    assert len(set(path(limiter, 30, start=20)[6:])) == 1


def test_the_config_refuses_limits_that_could_not():
    with pytest.raises(ValueError, match="could not stop"):
        LimitSettings(max_speed=3, max_acceleration=30)


def test_a_joint_found_out_of_range_stays_put_until_it_is_aimed():
    limiter = adopted(3.0)
    limiter.adopt({"arm": math.nan})
    assert limiter.step(math.nan) == {"arm": 3.0}
    assert set(path(limiter, 10)) == {3.0}
    limiter.aim({"arm": 9.0})
    assert path(limiter, 100, start=10)[-1] == pytest.approx(HIGH, abs=1e-5)


def test_recovery_forgets_the_old_target_and_an_unread_joint_is_never_commanded():
    limiter = Limiter({"arm": (LOW, HIGH), "leg": (LOW, HIGH)}, 2, 30)
    limiter.adopt({"arm": 0.0})
    limiter.aim({"arm": 1.0, "leg": 1.0})
    path(limiter, 10)
    limiter.adopt({"arm": -0.5})
    assert pickle.loads(pickle.dumps(limiter)).step(5) == {"arm": -0.5}


def test_a_joint_can_be_slower_than_the_rest():
    limiter = adopted(slower={"arm": 0.5})
    limiter.aim({"arm": HIGH})
    assert path(limiter, 100)[-1] == pytest.approx(0.5, abs=0.01)


@given(st.floats(-1, 1))
def test_retargeting_reads_back_what_it_sent_and_keeps_every_follower_in_range(lean):
    hips = Retargeting({"hip": Link("lean", -1, 0.1), "ankle": Link("lean", 0.5)})
    stance = {"hip": -0.4}
    assert hips.from_body(hips.to_body({"lean": lean}, stance), stance)["lean"] == pytest.approx(
        lean
    )
    ranges = hips.ranges({"hip": (-1.0, 1.0), "ankle": (-0.1, 1.0)}, stance)
    assert ranges["lean"] == pytest.approx((-0.2, 0.7))
