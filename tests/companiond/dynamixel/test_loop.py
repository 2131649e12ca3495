"""What the body truly does under the joint loop, as the physics sees it."""

import math
import time

import pytest

from companiond.hal.dynamixel.messages import Aim, Halt, Show, TakeStance
from tests.companiond.dynamixel.rig import Rig

STILL = 0.02  # radians
OVERSHOOT = 1.25  # a servo's own spring carries it a little faster than it is told to go


def stays_put(rig):
    return max(rig.strayed.values()) < STILL


def test_the_common_pose_has_the_same_meaning_on_both_sides():
    rig = Rig().eased()
    arms = {"shoulder_pitch": 1.5, "shoulder_roll": 0.2, "elbow_out": 0.3}
    pose = {f"{side}_{joint}": at for joint, at in arms.items() for side in ("left", "right")}
    pose |= {"head_yaw": 0.5, "head_pitch": 0.3}
    rig.aim(**pose)
    rig.run(1.2)
    part = rig.robot.physics.data.body
    left, right, gaze = part("l_el").xipos, part("r_el").xipos, part("head_tilt").xmat[::3]
    assert left == pytest.approx(right * [1, -1, 1], abs=0.005)
    assert left[0] > 0.1
    assert left[1] > part("l_el").xpos[1] + 0.02 > part("l_sho_roll").xpos[1] + 0.03
    assert gaze[1] > 0.4
    assert gaze[2] > 0.15
    assert rig.report.reading.pose == pytest.approx(pose | {"lean": 0}, abs=0.04)
    upright = rig.robot.physics.tilt
    rig.aim(lean=0.2)
    rig.run(1.5)
    assert math.asin(part("torso").xmat[2]) == pytest.approx(upright + 0.2, abs=0.06)
    assert rig.report.stance == "stand"


def test_no_aim_passes_the_limits():
    rig = Rig(max_speed=1.0).eased()
    rig.aim(head_yaw=99, head_pitch=math.nan, lean=-math.inf, l_knee=2, left_elbow_out=1e308)
    rig.run(2.6)
    assert rig.angles["head_pan"] == pytest.approx(math.radians(85), abs=STILL)
    assert rig.strayed["head_tilt"] < STILL > rig.strayed["l_knee"]
    assert 0.9 < rig.top_speed < OVERSHOOT


@pytest.mark.parametrize("cause", ["halt", "mode", "start", "user"])
def test_a_halt_or_a_button_ends_the_commands_within_a_tenth_of_a_second(cause):
    rig = Rig().eased()
    rig.aim(head_yaw=1.4)
    rig.run(0.3)
    if cause == "halt":
        rig.loop.obey(Halt())
    else:
        rig.robot.hold_button(cause)
    rig.run(0.1)
    goal = rig.servos["head_pan"]["goal_position"]
    if cause != "halt":
        rig.loop.obey(Aim({"head_yaw": 1.4}, halts=0))  # sent before the daemon knew
        rig.loop.obey(TakeStance("sit", 1, halts=0))
    rig.run(0.4)
    assert rig.servos["head_pan"]["goal_position"] == goal
    assert rig.angles["head_pan"] < 0.8
    assert rig.report.presses == ({} if cause == "halt" else {cause: 1})


@pytest.mark.parametrize("fault", ["drop", "corrupt", "short"])
def test_f21_bad_packets_never_make_it_snap(fault):
    rig = Rig().eased()
    for chance in (0.05, 0.4, 1, 0):
        setattr(rig.robot.wire.faults, fault, chance)
        for tick in range(40):
            rig.aim(head_pitch=0.5 if tick < 15 else -1.2)
            rig.run(0.02)
        if chance == 1:
            assert rig.refusal
            assert not rig.report.reading
    rig.run(2, until=lambda: not rig.problem)
    assert rig.top_speed < 2.0 * OVERSHOOT
    assert rig.strayed.pop("head_tilt") > 0.3
    assert stays_put(rig)
    assert 0 not in rig.writes("torque")


def test_a_few_lost_packets_do_not_interrupt_a_change_of_stance():
    rig = Rig().ready()
    rig.robot.wire.faults.drop = rig.robot.wire.faults.corrupt = 0.01
    assert not rig.take("sit")
    assert rig.report.details["garbled_replies"] > 0


def test_f22_a_joint_moved_by_hand_while_limp_stays_put_when_torque_returns():
    rig = Rig("sit").ready()
    assert not rig.take("limp")
    assert not any(servo.holding for servo in rig.servos.values())
    rig.robot.physics.turn("head_pan", 1.0)
    rig.run(0.05)
    head = rig.servos["head_pan"]
    head.writes.clear()
    rig.watch()
    rig.begin("sit")
    rig.run(1, until=lambda: head.holding)
    rig.loop.obey(Halt())
    rig.run(0.5)
    assert rig.strayed["head_pan"] < STILL
    order = [name for name, _ in head.writes]
    assert order.index("profile_velocity") < order.index("goal_position") < order.index("torque")
    assert head["bus_watchdog"] > 0


def test_f23_restarts_send_no_torque_and_the_pose_does_not_creep():
    rig = Rig().eased()
    rig.aim(left_shoulder_roll=1.5, lean=0.2)
    rig.run(1.5).watch()
    for gap_s in (0, 1.2, 0, 0, 0):  # the long one trips the servos' watchdogs
        rig.run(gap_s, driven=False).restart()
        rig.run(1, until=lambda: not rig.problem)
    assert not rig.writes("torque")
    assert max(rig.strayed.values()) < 0.005
    assert rig.report.stance == "stand"


@pytest.mark.parametrize(
    ("bit", "cause"),
    [
        (1, "voltage"),
        (4, "overheating"),
        (8, "encoder"),
        (16, "shock"),
        (32, "overload"),
        (2, "0x02"),
    ],
)
def test_f24_a_hardware_error_is_named_at_once_and_cleared_only_on_request(bit, cause):
    rig = Rig("sit").ready()
    rig.servos["l_el"].raise_fault(bit)
    rig.run(0.1, until=lambda: cause in rig.problem)
    assert rig.problem.startswith("l_el (id 6)")
    rig.run(0.5)
    assert rig.refusal == "the motor in my left elbow has a fault"
    assert not rig.take("sit")
    assert not rig.run(0.02).problem


def test_a_faulty_leg_that_still_holds_is_never_rebooted_under_load():
    rig = Rig().ready()
    rig.servos["l_knee"].raise_fault(0x01)
    rig.run(0.1)
    assert not rig.take("sit")
    assert rig.take("stand") == "the motor in my left knee has a fault"
    assert "perform limp" in rig.problem


def test_f25_with_torque_off_it_gives_the_reason_and_writes_no_goal():
    rig = Rig("sit")
    for servo in rig.servos.values():
        servo["torque"] = 0
    rig.run(0.3).aim(head_yaw=1)
    assert rig.run(0.2).refusal == "my motors are off"
    assert not any(servo.writes for servo in rig.servos.values())


def test_a_distant_target_just_after_taking_over_is_approached_slowly():
    rig = Rig().ready()
    for _ in range(200):
        rig.aim(head_yaw=1.4)
        rig.run(0.02)
    assert rig.angles["head_pan"] == pytest.approx(1.4, abs=STILL)
    assert rig.top_speed < 0.8


def test_no_port_no_board_no_power_and_a_missing_servo_are_told_apart():
    def problem(tamper, switched_on=True):
        rig = Rig("sit", switched_on)
        tamper(rig)
        rig.run(1, until=lambda: rig.report.settled)
        assert rig.refusal
        return rig.problem

    assert "no servo port" in problem(lambda rig: setattr(rig.port, "plugged_in", False))
    assert "OpenCR" in problem(lambda rig: rig.robot.wire.faults.mute.add(200))
    assert "power is off" in problem(lambda rig: None, switched_on=False)
    assert "no servo answers" in problem(lambda rig: rig.robot.wire.faults.mute.update(range(21)))
    missing = problem(lambda rig: rig.robot.unplugged.add("r_el"))
    assert missing == "r_el (id 5) does not answer. Check its cable."
    assert "model 1060" in problem(lambda rig: rig.servos["r_el"].__setitem__("model_number", 1060))
    assert "wrong mode" in problem(lambda rig: rig.servos["r_el"].__setitem__("drive_mode", 4))


def test_from_the_box_it_powers_up_only_when_asked_and_sets_only_what_differs():
    rig = Rig("sit", switched_on=False)
    rig.servos["l_el"]["return_delay"], rig.servos["l_el"]["drive_mode"] = 250, 0x09
    assert rig.run(0.2).robot.board["servo_power"] == 0
    assert not rig.take("stand")
    assert (rig.report.stance, rig.problem) == ("stand", "")
    assert rig.writes("return_delay") == rig.writes("drive_mode") == [1]
    assert not rig.writes("operating_mode")
    assert rig.top_speed < 1.2


def test_a_lost_servo_is_named_and_rejoins_where_it_hangs():
    rig = Rig().eased()
    rig.aim(right_shoulder_roll=1.5)
    rig.run(0.6).robot.unplugged.add("r_sho_roll")
    rig.run(0.5)
    assert rig.problem.startswith("r_sho_roll (id 3) does not answer")
    assert len(rig.report.reading.joints) == 19
    rig.robot.physics.turn("r_sho_roll", -1.2)
    rig.run(0.05).watch()
    rig.robot.unplugged.clear()
    rig.run(1, until=lambda: not rig.problem).run(0.3)
    assert max(rig.strayed.values()) < 0.05
    rig.aim(right_shoulder_roll=1.5)
    rig.run(3.2)
    assert rig.report.reading.pose["right_shoulder_roll"] == pytest.approx(1.5, abs=0.05)
    assert rig.top_speed < 0.8


def test_a_pulled_cable_ends_a_change_of_stance_which_can_then_be_finished():
    rig = Rig().ready()
    rig.begin("sit")
    rig.run(2).port.plugged_in = False
    rig.run(0.5).watch()
    assert rig.report.outcome[1] == rig.take("sit") == "I have lost touch with my body"
    rig.run(1).port.plugged_in = True
    assert rig.servos["l_knee"]["bus_watchdog"] == -1
    rig.run(1.5, until=lambda: not rig.problem).run(0.3)
    assert stays_put(rig)
    assert rig.report.stance is None
    assert not rig.take("sit")
    assert rig.top_tilt < 0.2


def test_after_a_stall_that_trips_the_watchdogs_a_move_does_not_leap():
    rig = Rig().eased()
    rig.aim(head_yaw=1.4)
    rig.run(0.1).run(1.2, driven=False).run(1.5)
    assert not rig.problem
    assert rig.servos["head_pan"]["bus_watchdog"] > 0
    assert rig.top_speed < 2.0 * OVERSHOOT


def test_reset_is_an_emergency_stop_until_a_person_asks():
    rig = Rig("sit").ready()
    rig.robot.hold_button("reset")
    rig.run(0.2)
    assert rig.take("sit") == "my reset button is held down"
    rig.robot.hold_button(None)
    rig.run(0.2).restart()
    assert rig.run(0.2).robot.board["servo_power"] == 0
    assert not rig.take("sit")


def test_a_fall_stops_motion_until_it_is_set_upright_and_asked():
    rig = Rig().eased()
    rig.aim(head_yaw=1.4)
    rig.robot.physics.push(25)
    rig.run(0.3).robot.physics.push(0)
    rig.run(1.5, until=lambda: rig.report.falls).run(0.1)
    goals = [servo["goal_position"] for servo in rig.servos.values()]
    rig.aim(head_yaw=-1)
    assert "lying down" in rig.run(0.7).take("stand")
    rig.robot.physics.place(rig.angles)
    rig.run(0.3).aim(head_yaw=-1)
    assert "I fell" in rig.run(0.2).refusal
    assert goals == [servo["goal_position"] for servo in rig.servos.values()]
    assert not rig.take("stand")
    assert (rig.run(0.02).problem, rig.report.falls) == ("", 1)


def test_with_its_legs_out_of_place_it_neither_stiffens_nor_lets_go():
    rig = Rig("sit", switched_on=False)
    rig.robot.physics.turn("l_hip_yaw", 0.7)
    assert "out of place" in rig.take("stand")
    assert not rig.writes("torque")
    rig = Rig()
    rig.servos["l_hip_yaw"]["goal_position"] -= 300
    assert "out of place" in rig.run(0.5, driven=False).ready().take("limp")
    assert not rig.writes("torque")


def test_heat_stops_gestures_lets_it_sit_and_frees_an_arm_but_never_a_leg():
    rig = Rig().ready()
    elbow, knee = rig.servos["l_el"], rig.servos["l_knee"]
    elbow["shutdown"] = 56  # as the maker sets it
    elbow.temperature = knee.temperature = 79
    assert "too hot" in rig.run(0.5).refusal
    assert (elbow.holding, knee.holding) == (False, True)
    assert not rig.take("sit")
    elbow.temperature = knee.temperature = 66
    assert "too hot" in rig.run(0.5).take("stand")
    elbow.temperature = knee.temperature = 50
    assert not rig.run(0.5).take("sit")


def test_a_dip_in_voltage_is_ignored_but_a_flat_battery_is_not():
    rig = Rig("sit").ready()
    rig.robot.volts = 10
    assert not rig.run(0.5).problem
    rig.run(6, until=lambda: rig.refusal == "my battery is flat")
    assert "battery" in rig.take("stand")
    assert not rig.take("sit")


def test_an_arm_that_is_held_gives_way_and_does_not_spring():
    rig = Rig().eased()
    held = rig.angles["r_el"]
    rig.aim(right_elbow_out=1.4)
    for _ in range(60):
        rig.run(0.01).robot.physics.turn("r_el", held)
    assert rig.refusal == "something is in the way of my right elbow"
    rig.watch()
    assert rig.run(0.5).strayed["r_el"] < 0.05


def test_a_slow_adapter_and_a_long_return_delay_are_named_with_their_fixes(monkeypatch):
    rig = Rig()
    for servo in rig.servos.values():
        servo["return_delay"] = 250
    clock = iter(range(10**6))
    monkeypatch.setattr(time, "monotonic", lambda: 0.016 * next(clock))
    rig.run(1, until=lambda: "latency_timer" in rig.problem)
    assert "return delay" in rig.problem
    assert not rig.refusal


def test_the_lights_come_back_with_the_board():
    rig = Rig().ready()
    rig.loop.obey(Show((1, math.nan, 0.5)))
    assert rig.run(0.03).robot.board["rgb"] == 31 + (16 << 10)
    rig.robot.board.reboot()
    assert rig.run(0.03).robot.board["rgb"] == 31 + (16 << 10)
    assert rig.robot.board["leds"] == 0b001


def test_offsets_correct_both_what_is_read_and_what_is_written():
    rig = Rig(offsets={"head_pan": 10}).ready()
    assert rig.report.reading.joints["head_pan"] == pytest.approx(math.radians(-10), abs=0.005)
    assert not rig.take("stand")
    assert rig.run(0.2).angles["head_pan"] == pytest.approx(math.radians(10), abs=0.01)


def test_an_arm_that_rejoins_while_it_sits_down_does_not_race_to_catch_up():
    rig = Rig().eased()
    rig.aim(right_elbow_out=1.5)
    rig.run(1.4).robot.unplugged.add("r_el")
    rig.run(0.4).begin("sit")
    rig.run(2.5).robot.unplugged.clear()
    rig.watch()
    rig.run(4, until=lambda: rig.report.stance == "sit")
    assert rig.servos["r_el"].holding
    assert rig.strayed["r_el"] < 0.1
