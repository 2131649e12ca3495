"""One pose for each moment: the current move, with gaze and mood added. It reads no clock."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from companiond.hal.motion.limiter import LONGEST_STEP_S, Limiter
from companiond.hal.motion.pose import Pose
from companiond.hal.motion.state import BodyState
from companiond_plugins.motion.library import Keyframe
from companiond_plugins.motion.mood import Mood, offsets

HEAD = ("head_yaw", "head_pitch")
GAZE_SPEED, GAZE_ACCELERATION = 1.5, 6.0
MOOD_FADE_S = 0.6
# A minimum-jerk move of one radian in one second peaks at this speed and acceleration.
PEAK_SPEED, PEAK_ACCELERATION = 1.875, 5.78
HEADROOM = 0.85  # of the limits, which leaves the rest to what is added on top


def ease(progress: float) -> float:
    """Minimum jerk, from 0 to 1."""
    progress = min(1.0, max(0.0, progress))
    return progress**3 * (10 - 15 * progress + 6 * progress**2)


@dataclass
class _Segment:
    start: Pose
    end: Pose
    seconds: float
    hold_s: float
    elapsed_s: float = 0.0


class Blender:
    """A move's head angles count from wherever the robot is looking."""

    def __init__(self, body: BodyState) -> None:
        self.mood = Mood.IDLE
        self.held: dict[str, float] = {}  # joints that moves leave alone, such as a closed hand
        self._commanded: set[str] = set()  # a joint is left alone until something needs it
        self._look: Pose | None = None
        self.adopt(body)

    def adopt(self, body: BodyState) -> None:
        """Drop the move, and carry on from where the joints are measured to be."""
        self.body = body
        self.pose = dict(body.reading.pose if body.reading else body.rest)
        head = {joint: body.ranges[joint] for joint in HEAD if joint in body.ranges}
        self._commanded &= body.ranges.keys()
        self._rest = {**body.rest, **dict.fromkeys(head, 0.0)}
        self._posed = self.pose | dict.fromkeys(head, 0.0)
        self._gaze = Limiter(
            head,
            min(GAZE_SPEED, body.limits.max_speed),
            min(GAZE_ACCELERATION, body.limits.max_acceleration),
        )
        self._gaze.adopt(self.pose)
        self._gaze.aim(self._look or {})
        self._keyframes: deque[Keyframe] = deque()
        self._segment: _Segment | None = None
        self._weights = dict.fromkeys(Mood, 0.0) | {Mood.IDLE: 1.0}
        self._time: float | None = None

    @property
    def playing(self) -> bool:
        return bool(self._segment or self._keyframes)

    @property
    def active(self) -> bool:
        """Whether the pose is still changing."""
        fading = any(weight != (mood is self.mood) for mood, weight in self._weights.items())
        return self.playing or self._gaze.moving or fading or self.mood is Mood.SPEAKING

    def play(self, keyframes: Iterable[Keyframe]) -> None:
        """Replaces the current move, once the joints have eased to its next keyframe."""
        self._keyframes = deque(keyframes)
        if self._segment:
            self._segment.hold_s = 0
        named = {joint for frame in self._keyframes for joint in frame.pose}
        self._commanded |= named or set(self.body.ranges)
        if not self._look and named & set(HEAD):
            self.look(None)

    def relax(self, seconds: float) -> None:
        """Ease back whatever has been moved."""
        commanded = set(self._commanded)
        self.play([Keyframe({}, seconds)])
        self._commanded = commanded

    def look(self, angles: Pose | None) -> None:
        """None is straight ahead."""
        self._look = angles
        self._gaze.aim(angles or self.body.rest)
        self._commanded |= set(HEAD) & set(self.body.ranges)

    def step(self, time: float) -> dict[str, float]:
        """After a stall the move goes on from where it was, and does not leap to catch up."""
        elapsed_s = 0.0 if self._time is None else min(time - self._time, LONGEST_STEP_S)
        self._time = time
        self._advance(elapsed_s)
        pose = dict(self._posed)
        for joint, angle in self._gaze.step(time).items():
            pose[joint] += angle
        for mood, weight in self._weights.items():
            change = elapsed_s / MOOD_FADE_S * (1 if mood is self.mood else -1)
            self._weights[mood] = weight = min(1.0, max(0.0, weight + change))
            for joint, offset in offsets(mood, time).items() if weight else ():
                if joint in self.body.ranges and (joint in HEAD or not self.held):
                    pose[joint] += ease(weight) * offset
                    self._commanded.add(joint)
        aimed = {joint: self._within_range(joint, pose[joint]) for joint in self._commanded}
        self.pose |= aimed
        return aimed

    def _advance(self, elapsed_s: float) -> None:
        if not self._segment and self._keyframes:
            self._segment = self._plan(self._keyframes.popleft())
        if segment := self._segment:
            segment.elapsed_s += elapsed_s
            share = ease(segment.elapsed_s / segment.seconds)
            for joint, end in segment.end.items():
                self._posed[joint] = segment.start[joint] + share * (end - segment.start[joint])
            if segment.elapsed_s >= segment.seconds + segment.hold_s:
                self._segment = None

    def _plan(self, frame: Keyframe) -> _Segment:
        """It is slowed as much as it takes to stay within the limits."""
        wanted = {**self._rest, **frame.pose, **self.held}
        end = {joint: self._within_range(joint, wanted[joint]) for joint in self._commanded}
        furthest = max((abs(end[joint] - self._posed[joint]) for joint in end), default=0.0)
        limits = self.body.limits
        seconds = max(
            frame.seconds,
            PEAK_SPEED * furthest / (HEADROOM * limits.max_speed),
            math.sqrt(PEAK_ACCELERATION * furthest / (HEADROOM * limits.max_acceleration)),
        )
        return _Segment(dict(self._posed), end, seconds, frame.hold_s)

    def _within_range(self, joint: str, angle: float) -> float:
        low, high = self.body.ranges[joint]
        return min(high, max(low, angle))
