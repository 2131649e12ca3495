"""The real SDK over a real pty, and each of its known traps."""

import time

import pytest

from companiond.hal.dynamixel.bus import DeviceError, LinkLost, Port, ServoBus, Silent
from tests.companiond.dynamixel.rig import Bench, op3

TABLE = op3().servo
POSITION = TABLE["present_position"]


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path) as bench:
        yield bench


@pytest.fixture
def bus(bench):
    bus = ServoBus(Port(str(bench.path), 2_000_000, patience_s=10))
    bus.open()
    yield bus
    bus.close()


def test_the_bus_is_usable_after_an_interrupt_in_mid_call(bus, monkeypatch):
    def interrupt(length):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(bus.port, "readPort", interrupt)
        bus.read(1, TABLE, ["id"])
    assert bus.read(2, TABLE, ["id"]) == {"id": 2}


def test_a_short_reply_is_a_failed_read_and_never_a_position(bench, bus):
    bench.robot.wire.faults.short = 1
    with pytest.raises(Silent):
        bus.read(1, TABLE, ["present_position"])
    assert bus.sync_read(range(1, 21), POSITION) == {}
    bench.robot.wire.faults.short = 0
    assert len(bus.sync_read(range(1, 21), POSITION)) == 20


def test_a_failed_sync_read_keeps_the_answers_and_waits_without_spinning(bench, bus):
    bench.robot.wire.faults.mute = {3}
    bus.port.patience_s = 1
    began, used = time.monotonic(), time.thread_time()
    assert bus.sync_read([19, 20, 3, 4], POSITION) == pytest.approx({19: 2048, 20: 2048}, abs=3)
    assert time.monotonic() - began >= 1
    assert time.thread_time() - used < 0.1


def test_values_keep_their_sign_and_stuffing_and_the_alert_is_seen(bench, bus):
    servo = bench.robot.servos["head_pan"]
    servo["homing_offset"] = -0x0200_0100 | 0x00FF_FF00  # holds FF FF FD
    assert b"\xff\xff\xfd" in servo.memory
    assert bus.read(19, TABLE, ["homing_offset"]) == {"homing_offset": servo["homing_offset"]}
    with pytest.raises(ValueError, match="FF FF FD"):
        bus.write(19, TABLE["goal_position"], 0x00FD_FFFF)
    with pytest.raises(DeviceError, match="refuses"):
        bus.write(19, TABLE["operating_mode"], 1)
    servo.raise_fault(0x01)
    bus.sync_read([19, 20], POSITION)
    assert bus.alerts == {19}


def test_each_way_of_having_no_port_is_explained(bench, bus, tmp_path):
    def reason(path):
        with pytest.raises(LinkLost) as lost:
            ServoBus(Port(str(path), 2_000_000, 0)).open()
        return str(lost.value)

    (tmp_path / "file").touch()
    assert "another program is using" in reason(bench.path)
    assert "no servo port" in reason(tmp_path / "nothing")
    assert "not a working serial port" in reason(tmp_path / "file")
    assert "not a working serial port" in reason(tmp_path)
    bench.plug(False)
    with pytest.raises(LinkLost, match="USB cable"):
        bus.sync_read([1], POSITION)
    bench.plug(True)
    bus.open()
    assert bus.read(2, TABLE, ["id"]) == {"id": 2}
