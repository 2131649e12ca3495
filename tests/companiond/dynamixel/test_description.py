import pytest

from companiond.errors import CompanionError
from companiond.hal.dynamixel.description import DATA, load_description
from tests.companiond.dynamixel.rig import Rig, op3

OP3 = (DATA / "op3.yaml").read_text()
BUST = """
baud: 1000000
servo: own_servo.yaml
battery: {empty: 10, low: 11, full: 12}
joints:
  neck: {id: 3, part: neck, limits: [-40, 40]}
follows:
  neck: {source: head_yaw, scale: -1}
stances:
  sit: {angles: {}}
links:
  base: {mass: 2000, centre: [0, 0, 0], inertia: [9000, 9000, 9000], box: [[0, 0, 0], [90, 90, 20]]}
  neck: {parent: base, at: [0, 0, 90], mass: 100, centre: [0, 0, 0], inertia: [90, 90, 90]}
"""


def test_another_robot_with_another_servo_and_no_board_is_two_files(tmp_path):
    table = (
        (DATA / "xm430-w350.yaml").read_text().replace("1020", "1060").replace("at: 132", "at: 136")
    )
    (tmp_path / "robots").mkdir()
    (tmp_path / "robots/own_servo.yaml").write_text(table)
    (tmp_path / "robots/bust.yaml").write_text(BUST)
    rig = Rig(description=load_description("robots/bust.yaml")).eased()
    rig.aim(head_yaw=0.5)
    assert rig.run(0.8).angles["neck"] == pytest.approx(-0.5, abs=0.01)
    assert list(rig.report.ranges) == ["head_yaw"]
    assert rig.take("stand") == "my body cannot do that"
    assert not rig.take("limp")
    assert not rig.take("sit")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(tmp_path, encoding):
    text = OP3.replace("l_knee", "L_Knee").replace("servo:", "Servo:").replace("stand:", "Stand:")
    (tmp_path / "mine.yaml").write_text(text, encoding, newline="\r\n")
    assert load_description("mine.yaml").model_dump() == op3().model_dump()


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("id: 20,", "id: 19,", "id 19 is given twice"),
        ("id: 20,", "id: 254,", r"line \d+: joints.head_tilt.id"),
        ("[-75, 30]", "[30, -75]", "lower end first"),
        ("[-75, 30]", "[.nan, 30]", "joints.head_tilt.limits"),
        ("l_knee: 142", "l_knee: 150", "sit puts l_knee beyond its limits"),
        ("l_knee: 142", "l_nee: 142", "l_nee is not listed"),
        ("source: head_yaw", "source: gaze", "head_pan needs"),
        ("source: lean", "source: head_yaw", "may follow only lean"),
        ("servo: xm430-w350", "servo: opencr", "lacks the register torque"),
        ("servo: xm430-w350", "servo: mx28", "cannot read .*mx28"),
        ("board: {id: 200, table: opencr}", "board: opencr", "board"),
        ("low: 11.1", "low: 13", "must rise"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, complaint):
    (tmp_path / "mine.yaml").write_text(OP3.replace(old, new))
    with pytest.raises(CompanionError, match=complaint):
        load_description("mine.yaml")


def test_an_offset_must_name_a_joint():
    with pytest.raises(CompanionError, match="no joint 'knee'"):
        load_description("op3", {"knee": 1})
