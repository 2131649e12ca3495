"""Draw measured poses as a small figure, with no display and no GPU. Any body looks the same."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
import numpy.typing as npt

from companiond.errors import CompanionError
from companiond.hal.motion.pose import Pose

Vector = npt.NDArray[np.float64]
Shade = tuple[int, int, int]  # blue, green and red

FRAME_S = 0.08
SIZE = 240
PIXELS_PER_UNIT, FLOOR = 170, 224  # the figure is about one unit tall
FORWARD, LEFT, UP = np.eye(3)
# Colours that a GIF's fixed palette holds exactly, so that nothing is dithered.
PAPER, INK, SHELL, LIMB, GLOW = (
    (255, 255, 255),
    (85, 36, 36),
    (255, 216, 216),
    (170, 144, 108),
    (0, 180, 252),
)
THIGH = UPPER_ARM = FOREARM = 0.18


class Capsule(NamedTuple):
    start: Vector
    end: Vector
    radius: float
    shade: Shade


def animate(frames: Sequence[Mapping[str, Any]]) -> bytes:
    """`frames` are those of a trace."""
    times = [frame["t"] for frame in frames]
    shown = np.searchsorted(times, np.arange(0, times[-1] + 1e-9, FRAME_S))
    animation = cv2.Animation()
    animation.frames = [draw(frames[i]["pose"], frames[i]["joints"]) for i in shown]
    animation.durations = [round(FRAME_S * 1000)] * len(shown)
    options = [cv2.IMWRITE_GIF_QUALITY, 8, cv2.IMWRITE_GIF_DITHER, 3]
    encoded, content = cv2.imencodeanimation(".gif", animation, options)
    if not encoded:
        raise CompanionError("this build of OpenCV cannot write a GIF")
    return content.tobytes()


def draw(pose: Pose, joints: Pose) -> npt.NDArray[np.uint8]:
    picture = np.full((SIZE, SIZE, 3), PAPER, np.uint8)
    cv2.ellipse(picture, (SIZE // 2, FLOOR), (56, 9), 0, 0, 360, SHELL, cv2.FILLED)
    view = _turn(UP, 0.45)  # from the front, and a little to one side
    parts = [
        part._replace(start=view @ part.start, end=view @ part.end)
        for part in _figure(pose, joints)
    ]
    for part in sorted(parts, key=lambda part: part.start[0] + part.end[0]):
        start, end = (
            (round(SIZE / 2 + y * PIXELS_PER_UNIT), round(FLOOR - z * PIXELS_PER_UNIT))
            for _, y, z in (part.start, part.end)
        )
        width = round(2 * part.radius * PIXELS_PER_UNIT)
        cv2.line(picture, start, end, INK, width + 4)
        cv2.line(picture, start, end, part.shade, width)
    return picture


def _figure(pose: Pose, joints: Pose) -> Iterator[Capsule]:
    # The pose vocabulary has no legs, so they are drawn from the body's own knees.
    knees = [abs(angle) for name, angle in joints.items() if "knee" in name.lower()]
    bend = float(np.mean(knees)) / 2 if knees else 0.0
    knee = 0.03 * UP + THIGH * (np.sin(bend) * FORWARD + np.cos(bend) * UP)
    hips = (0.03 + 2 * THIGH * np.cos(bend)) * UP
    torso = _turn(LEFT, pose.get("lean", 0.0))
    yield Capsule(hips + torso @ (0.1 * UP), hips + torso @ (0.22 * UP), 0.115, SHELL)
    for side, outward in (("left", LEFT), ("right", -LEFT)):
        hip, ankle = hips + 0.065 * outward, 0.03 * UP + 0.065 * outward
        yield Capsule(hip, knee + 0.065 * outward, 0.04, LIMB)
        yield Capsule(knee + 0.065 * outward, ankle, 0.04, LIMB)
        yield Capsule(ankle + 0.03 * FORWARD, ankle + 0.08 * FORWARD, 0.033, SHELL)
        shoulder = hips + torso @ (0.27 * UP + 0.15 * outward)
        arm = {name.removeprefix(f"{side}_"): angle for name, angle in pose.items()}
        yield from _arm(arm, shoulder, torso, float(outward[1]))
    head = torso @ _turn(UP, pose.get("head_yaw", 0.0)) @ _turn(LEFT, -pose.get("head_pitch", 0.0))
    centre = hips + torso @ (0.37 * UP) + head @ (0.09 * UP)
    yield Capsule(centre - head @ (0.025 * LEFT), centre + head @ (0.025 * LEFT), 0.1, SHELL)
    for outward in (LEFT, -LEFT):
        eye = centre + head @ (0.08 * FORWARD + 0.045 * outward)
        yield Capsule(eye, eye, 0.016, GLOW)


def _arm(arm: Pose, shoulder: Vector, torso: Vector, mirror: float) -> Iterator[Capsule]:
    upper = (
        torso
        @ _turn(LEFT, -arm.get("shoulder_pitch", 0.0))
        @ _turn(FORWARD, mirror * arm.get("shoulder_roll", 0.0))
    )
    lower = (
        upper
        @ _turn(UP, mirror * arm.get("arm_twist", 0.0))
        @ _turn(LEFT, -arm.get("elbow", 0.0))
        @ _turn(FORWARD, mirror * arm.get("elbow_out", 0.0))
    )
    elbow = shoulder - upper @ (UPPER_ARM * UP)
    hand = elbow - lower @ (FOREARM * UP)
    yield Capsule(shoulder, elbow, 0.032, LIMB)
    yield Capsule(elbow, hand, 0.03, LIMB)
    yield Capsule(
        hand + 0.01 * FORWARD, hand + 0.01 * FORWARD, 0.032 + 0.012 * arm.get("hand", 0.5), SHELL
    )


def _turn(axis: Vector, angle: float) -> Vector:
    return np.asarray(cv2.Rodrigues(axis * angle)[0], np.float64)
