import pytest

from companiond.hal.naoqi.connection import Connection, NaoqiError

MISUSES = [
    ("ALMotion.setAngles", ["HeadYaw"], [2.2], 0.1),
    ("ALMotion.setAngles", ["HeadYaw"], [float("nan")], 0.1),
    ("ALMotion.setAngles", ["HeadYaw"], [0.1], 1.5),
    ("ALMotion.setAngles", ["HeadYaw"], [0.1], "fast"),
    ("ALMotion.setAngles", ["HeadYaw", "HeadPitch"], [0.1], 0.1),
    ("ALMotion.setAngles", ["LKneePitch"], [0.1], 0.1),
    ("ALMotion.moveTo", 0.0, 0.0, 4.0, []),
    ("ALMotion.moveTo", 0.1, 0.0, 0.0, [["MaxVelXY", 0.9]]),
    ("ALRobotPosture.goToPosture", "Sit", 0.5),
    ("ALAudioDevice.sendRemoteBufferToOutput", 5_000, bytearray(20_000)),
    ("ALAudioDevice.sendRemoteBufferToOutput", 100, bytearray(200)),
    ("ALAudioDevice.setParameter", "outputSampleRate", 24_000),
    ("ALTextToSpeech.say", r"\pau=500\ ", "English"),
    ("ALVideoDevice.subscribeCamera", "test", 0, 1, 13, 60),
    ("ALLeds.fadeRGB", "FaceLeds", 255.0, 0.0, 0.0, 0.1),
    ("ALMemory.getListData", ["Device/SubDeviceList/US/Left/Sensor/Value"]),
]


def test_the_stand_in_refuses_and_records_what_the_manual_forbids(pepper):
    robot = Connection(pepper.endpoint, None)
    for call in MISUSES:
        with pytest.raises(NaoqiError, match="Misuse"):
            robot.call(*call)
        assert pepper.journal.misuses.pop().startswith(call[0])
    with pytest.raises(NaoqiError, match="did not match"):
        robot.call("ALMotion.getAngles", "HeadYaw")
    with pytest.raises(NaoqiError, match="has no"):
        robot.call("ALMemory.fire", "robotHasFallen", True)
    handles = [robot.call("ALVideoDevice.subscribeCamera", "test", 0, 1, 13, 5) for _ in range(7)]
    assert [bool(handle) for handle in handles] == [True] * 6 + [False]
    robot.close()
