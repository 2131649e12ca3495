"""How NAO and Pepper differ, as data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from companiond.hal.motion.pose import Link, Pose, Range, Retargeting

T = TypeVar("T")

FIELD_OF_VIEW = math.radians(56.3)


def sensor(part: str) -> str:
    return f"Device/SubDeviceList/{part}/Sensor/Value"


@dataclass(frozen=True)
class Stance:
    posture: str
    family: str  # what ALRobotPosture calls all postures of this kind
    rest: Pose
    ranges: Mapping[str, Range]


@dataclass(frozen=True)
class Model:
    name: str
    own_joint: str  # one that the other robot lacks
    retargeting: Retargeting
    slower: Mapping[str, float]  # rad/s
    stances: Mapping[str, Stance]
    # `wakeUp` may stand a NAO up, at a speed of its own. Pepper's wheels need it.
    needs_wake_up: bool
    buttons: Mapping[str, str]  # by event
    sonars: Mapping[str, tuple[str, ...]]  # by direction
    sonar_needs_subscriber: bool
    lasers: Mapping[str, str]
    # The most that one command travels, and so the most after this process has died.
    step_m: float
    step_turn: float
    gait: Mapping[str, float]


def _both(**joints: T) -> dict[str, T]:
    return {f"{side}_{name}": each for side in ("left", "right") for name, each in joints.items()}


def _arm(side: str, mirror: int) -> dict[str, Link]:
    letter = side[0].upper()
    return {
        f"{letter}ShoulderPitch": Link(f"{side}_shoulder_pitch", -1, math.pi / 2),
        f"{letter}ShoulderRoll": Link(f"{side}_shoulder_roll", mirror),
        f"{letter}ElbowYaw": Link(f"{side}_arm_twist", -mirror, -mirror * math.pi / 2),
        f"{letter}ElbowRoll": Link(f"{side}_elbow", -mirror),
        f"{letter}WristYaw": Link(f"{side}_wrist", -mirror),
        f"{letter}Hand": Link(f"{side}_hand"),
    }


_UPPER_BODY = {
    "HeadYaw": Link("head_yaw"),
    "HeadPitch": Link("head_pitch", -1),
    **_arm("left", 1),
    **_arm("right", -1),
}
_AHEAD = {"head_yaw": 0.0, "head_pitch": 0.0}
_RANGES = {"head_yaw": (-2.0, 2.0)} | _both(
    shoulder_pitch=(-0.5, 3.1), arm_twist=(-1.6, 0.5), wrist=(-1.8, 1.8), hand=(0.0, 1.0)
)
# Head pitch, and Pepper's elbow, keep to what clears the shell at any yaw.
_NAO_RANGES = (
    _RANGES | {"head_pitch": (-0.2, 0.33)} | _both(shoulder_roll=(-0.3, 1.3), elbow=(0.04, 1.54))
)
_PEPPER_RANGES = (
    _RANGES
    | {"head_pitch": (-0.23, 0.61), "lean": (-0.05, 0.4)}
    | _both(shoulder_roll=(0.01, 1.55), elbow=(0.01, 1.36))
)
_AT_EASE = _AHEAD | _both(
    shoulder_pitch=0.1, shoulder_roll=0.16, arm_twist=-0.37, elbow=0.45, wrist=0.0, hand=0.5
)
_BUTTONS = {
    "ChestButtonPressed": "chest",
    "LeftBumperPressed": "left_bumper",
    "RightBumperPressed": "right_bumper",
}

NAO = Model(
    name="NAO",
    own_joint="LKneePitch",
    retargeting=Retargeting(_UPPER_BODY),  # no lean: nothing here could keep it balanced
    slower={},
    stances={
        "stand": Stance("Stand", "Standing", _AT_EASE, _NAO_RANGES),
        "sit": Stance(
            "Sit",
            "Sitting",
            _AT_EASE | _both(shoulder_pitch=0.67, shoulder_roll=0.27, arm_twist=-1.1, elbow=1.2),
            _NAO_RANGES | _both(shoulder_pitch=(0.6, 3.1)),  # any lower meets its legs
        ),
    },
    needs_wake_up=False,
    buttons=_BUTTONS,
    sonars={"front": ("US/Left", "US/Right")},
    sonar_needs_subscriber=True,
    lasers={},
    step_m=0.1,
    step_turn=0.5,
    gait={"MaxStepX": 0.04},
)
PEPPER = Model(
    name="Pepper",
    own_joint="KneePitch",
    retargeting=Retargeting(_UPPER_BODY | {"HipPitch": Link("lean", -1)}),
    slower={"HipPitch": 0.5},
    stances={"stand": Stance("Stand", "Standing", _AT_EASE | {"lean": 0.0}, _PEPPER_RANGES)},
    needs_wake_up=True,
    buttons=_BUTTONS | {"BackBumperPressed": "back_bumper"},
    sonars={"front": ("Platform/Front/Sonar",), "back": ("Platform/Back/Sonar",)},
    sonar_needs_subscriber=False,
    lasers={"front": "Front", "left": "Left", "right": "Right"},
    step_m=0.25,
    step_turn=0.5,
    gait={"MaxVelXY": 0.2, "MaxVelTheta": 0.5, "MaxAccXY": 0.3},
)
MODELS = {"nao": NAO, "pepper": PEPPER}
