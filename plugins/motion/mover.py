"""The one loop that moves the joints. It sleeps while the pose is not changing."""

import asyncio
import contextlib
from dataclasses import dataclass
from typing import Literal

from companiond import motion_events as motion
from companiond.hal.motion.arbiter import TICK_S
from companiond.hal.motion.pose import Pose
from companiond.hal.motion.state import BodyState
from companiond.plugin import Robot
from companiond_plugins.motion.blender import Blender
from companiond_plugins.motion.library import Keyframe, is_hand
from companiond_plugins.motion.mood import Mood
from companiond_plugins.motion.obstruction import ObstructionWatch

RELAX_S = 1.5
# After this long without a command, a joint this far from it must have been moved by other means.
SETTLED_S, DISPLACED = 0.5, 0.1


@dataclass
class Playing:
    id: int
    if_touched: str = ""
    wary: bool = False  # an arm is moving, and a touch on the hand means that it has met someone


class Mover:
    def __init__(self, robot: Robot) -> None:
        self.playing: Playing | None = None
        self._robot = robot
        self._time = asyncio.get_running_loop().time
        body = robot.body()
        # The last halt in the order of events, so that a request made before a stop cannot undo it.
        self.halts = body.halts
        self._resumed: int | None = None
        self._blender = Blender(body)
        self._watch = ObstructionWatch()
        self._in_step = False  # whether the blender's pose is the body's
        self._aimed_at = self._time()
        self._look_until: float | None = None
        self._woken = asyncio.Event()

    async def run(self) -> None:
        while True:
            self._woken.clear()
            if self._look_until is not None and self._time() >= self._look_until - TICK_S:
                self.look(None)
            if self._tick():
                await asyncio.sleep(TICK_S)
            else:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout_at(self._look_until):
                        await self._woken.wait()

    def play(self, playing: Playing, keyframes: list[Keyframe]) -> None:
        self.finish("stopped", "I was asked for another move")
        self._prepare().play(keyframes)
        self.playing = playing

    def grasp(self, id: int, joint: str, closed: bool) -> None:
        self._blender.held.pop(joint, None)
        if closed:
            self._blender.held[joint] = 0.0
        self.play(Playing(id), [Keyframe({joint: float(not closed)}, RELAX_S)])

    def look(self, angles: Pose | None, hold_s: float | None = None) -> None:
        self._look_until = None if hold_s is None else self._time() + hold_s
        self._prepare().look(angles)

    def show(self, mood: Mood) -> None:
        self._prepare().mood = mood

    def relax(self) -> None:
        self._prepare().relax(RELAX_S)

    def resume(self) -> None:
        self._resumed = self.halts
        self._robot.publish(motion.Resume(self.halts))

    def halted(self, halt: motion.MotionHalted) -> None:
        self.halts, self._resumed = halt.number, None
        self.let_go("stopped", halt.reason)

    def let_go(self, outcome: Literal["stopped", "failed"], reason: str) -> None:
        """The joints are out of this loop's hands, and will be found wherever they end up."""
        self._in_step = False
        self.finish(outcome, reason)

    def finish(self, outcome: Literal["done", "stopped", "failed"], reason: str = "") -> None:
        if self.playing:
            self._robot.publish(motion.MoveEnded(self.playing.id, outcome, reason))
            self.playing = None

    def _prepare(self) -> Blender:
        self._woken.set()
        self._catch_up(self._robot.body())
        return self._blender

    def _catch_up(self, body: BodyState) -> None:
        if not body.reading or body.refusal or body.busy:
            return
        measured, commanded = body.reading.pose, self._blender.pose
        known = self._blender.body
        if not self.playing and (body.rest != known.rest or body.ranges != known.ranges):
            self._in_step = False
        if self._in_step and not self.playing and self._time() - self._aimed_at > SETTLED_S:
            self._in_step = all(
                is_hand(joint) or abs(angle - commanded.get(joint, angle)) < DISPLACED
                for joint, angle in measured.items()
            )
        if not self._in_step:
            self._blender.adopt(body)
            self._watch, self._in_step = ObstructionWatch(), True

    def _tick(self) -> bool:
        """Send one pose, and say whether more are to come."""
        body = self._robot.body()
        if body.halts != self.halts:  # its event is on the way
            return False
        if body.refusal or not body.reading:
            self.let_go("failed", body.refusal or "")
            return False
        if reason := body.busy or (body.halted and self._resumed is None and body.halted.reason):
            self.let_go("stopped", reason)
            return False
        self._catch_up(body)
        if not self._blender.active:
            return False
        self._aimed_at = self._time()
        pose = self._blender.step(self._aimed_at)
        if self._watch.is_stuck(pose, body.reading):
            # Halting would leave the joint pressing towards its last command, so it gives way.
            pose = {joint: body.reading.pose[joint] for joint in pose}
            self.let_go("failed", "something is in my way")
        elif not self._blender.playing:
            self.finish("done")
        self._robot.publish(motion.Aim(pose, self.halts))
        return True
