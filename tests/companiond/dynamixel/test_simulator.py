"""The simulator against the published packets and register rules, since all else leans on it."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond.hal.dynamixel.simulator import packets
from companiond.hal.dynamixel.simulator.packets import BROADCAST, Error, Instruction, Reader
from companiond.hal.dynamixel.simulator.robot import SimulatedRobot
from tests.companiond.dynamixel.rig import op3


@pytest.fixture
def robot():
    return SimulatedRobot(op3())


def ask(robot, device, instruction, parameters=b""):
    back, _ = robot.wire.exchange(packets.encode(device, instruction, parameters))
    return [(p.device, p.parameters[0], p.parameters[1:]) for p in Reader().feed(back)]


def write(robot, address, data, device=1):
    return ask(robot, device, Instruction.WRITE, packets.word(address) + data)[0][1]


def run(robot, seconds):
    for _ in range(round(seconds * 100)):
        robot.tick()


@pytest.mark.parametrize(
    ("device", "instruction", "parameters", "packet"),
    [
        (1, 0x01, "", "01 03 00 01 19 4E"),
        (1, 0x55, "00 06 04 26", "01 07 00 55 00 06 04 26 65 5D"),
        (1, 0x03, "74 00 00 02 00 00", "01 09 00 03 74 00 00 02 00 00 CA 89"),
        (254, 0x82, "84 00 04 00 01 02", "FE 09 00 82 84 00 04 00 01 02 CE FA"),
        (1, 0x55, "00 A6 00 00 00", "01 08 00 55 00 A6 00 00 00 8C C0"),
        (1, 0x03, "74 00 FF FF FD 00", "01 0A 00 03 74 00 FF FF FD FD 00 21 E7"),
    ],
)
def test_the_published_packets(device, instruction, parameters, packet):
    parameters, packet = bytes.fromhex(parameters), bytes.fromhex("FF FF FD 00" + packet)
    assert packets.encode(device, instruction, parameters) == packet
    assert list(Reader().feed(packet)) == [(device, instruction, parameters, True)]


awkward = st.lists(st.sampled_from([0xFF, 0xFD, 0, 3]), max_size=16).map(bytes)


@given(awkward, awkward, st.integers(1, 9))
def test_a_packet_is_found_after_any_noise_however_it_is_cut_up(noise, parameters, size):
    stream, reader = noise + packets.encode(7, 3, parameters), Reader()
    found = [p for at in range(0, len(stream), size) for p in reader.feed(stream[at : at + size])]
    assert [p for p in found if p.intact] == [(7, 3, parameters, True)]


def test_no_packet_breaks_it(robot):
    @given(
        st.sampled_from([1, 200, 254]), st.sampled_from([*Instruction, 0]), st.binary(max_size=12)
    )
    def send(device, instruction, parameters):
        ask(robot, device, instruction, parameters)

    send()
    assert ask(robot, 200, Instruction.PING) == [(200, 0, b"\x00\x74\x02")]


def test_it_refuses_what_a_servo_refuses(robot):
    assert write(robot, 11, b"\x01") == Error.ACCESS  # EEPROM under torque
    assert write(robot, 132, bytes(4)) == Error.ACCESS
    assert write(robot, 116, b"\x00\x02") == Error.LENGTH
    assert write(robot, 116, struct.pack("<i", 4096)) == Error.LIMIT
    assert write(robot, 64, b"\x02") == Error.RANGE
    assert ask(robot, 1, Instruction.ACTION)[0][1] == Error.INSTRUCTION
    back, _ = robot.wire.exchange(packets.encode(1, Instruction.PING)[:-1] + b"\x00")
    assert next(Reader().feed(back)).parameters[0] == Error.CRC
    assert write(robot, 64, b"\x00") == write(robot, 11, b"\x01") == Error.NONE


def test_group_instructions_and_a_dead_servo_that_silences_the_rest(robot):
    assert not ask(robot, BROADCAST, Instruction.BULK_WRITE, struct.pack("<BHHB", 2, 65, 1, 1))
    wanted = struct.pack("<BHHBHH", 2, 65, 1, 200, 24, 1)
    assert ask(robot, BROADCAST, Instruction.BULK_READ, wanted) == [(2, 0, b"\1"), (200, 0, b"\1")]
    robot.wire.faults.mute = {3}
    replies = ask(robot, BROADCAST, Instruction.SYNC_READ, bytes([7, 0, 1, 0, 2, 1, 3, 4]))
    assert replies == [(2, 0, b"\2"), (1, 0, b"\1")]


def test_the_watchdog_trips_in_silence_and_refuses_goals_until_cleared(robot):
    write(robot, 98, b"\x05")
    run(robot, 0.15)
    assert ask(robot, 1, Instruction.READ, struct.pack("<HH", 98, 1)) == [(1, 0, b"\xff")]
    assert write(robot, 116, struct.pack("<i", 2048)) == Error.RANGE
    assert write(robot, 98, b"\0") == write(robot, 116, struct.pack("<i", 2048)) == Error.NONE


def test_a_fault_drops_torque_and_latches_until_a_reboot(robot):
    servo = robot.servos["r_sho_pitch"]
    servo.raise_fault(0x20)
    assert write(robot, 64, b"\1") == packets.ALERT
    assert not servo.holding
    ask(robot, 1, Instruction.REBOOT)
    assert not ask(robot, 1, Instruction.PING)
    run(robot, 0.1)
    assert write(robot, 64, b"\1") == Error.NONE
    assert servo.holding


def test_careless_torque_on_jerks_a_joint_to_its_old_goal(robot):
    write(robot, 64, b"\0", device=19)
    robot.physics.turn("head_pan", 1)
    run(robot, 0.1)
    write(robot, 64, b"\1", device=19)
    run(robot, 0.4)
    assert abs(robot.physics.angles["head_pan"]) < 0.1


@pytest.mark.parametrize(("stance", "height"), [("stand", 0.277), ("sit", 0.124)])
def test_the_model_has_the_published_mass_and_heights(stance, height):
    robot = SimulatedRobot(op3(), stance)
    run(robot, 1)
    assert robot.physics.model.body_mass.sum() == pytest.approx(3.147)
    assert robot.physics.height == pytest.approx(height, abs=0.002)
