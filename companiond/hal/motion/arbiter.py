"""The one writer to the joints, the base and the lights. A stop always wins."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable, Mapping
from numbers import Real

from companiond import events
from companiond import motion_events as motion
from companiond.bus import Bus
from companiond.config.schema import LimitSettings
from companiond.hal import Device
from companiond.hal.motion import Base, Joints, Lights, MotionError
from companiond.hal.motion.state import BUSY, NO_BODY, BodyState

log = logging.getLogger(__name__)

TICK_S = 0.02
IDLE_TICK_S = 0.25
EFFORT_DEADLINE_S = 60
LONGEST_DRIVE_M = 1.0
HUGE = 1e9
DARK = (0.0, 0.0, 0.0)
UNREACHABLE = "I can't reach my motors"


class MotionArbiter:
    def __init__(self, bus: Bus, devices: Mapping[str, Device], limits: LimitSettings) -> None:
        self._bus, self._limits = bus, limits
        joints, base, lights = (devices.get(name) for name in ("joints", "base", "lights"))
        self.joints = joints if isinstance(joints, Joints) else None
        self._base = base if isinstance(base, Base) else None
        self._lights = lights if isinstance(lights, Lights) else None
        self._mailbox = bus.subscribe(
            events.Stop,
            events.SleepChanged,
            motion.Halt,
            motion.ButtonPressed,
            motion.Fell,
            motion.Resume,
            motion.Aim,
            motion.TakeStance,
            motion.Drive,
            motion.ShowLight,
        )
        self._halts = 0
        self._halted: motion.MotionHalted | None = None
        # The change of stance or the journey that is under way.
        self._effort: tuple[motion.TakeStance | motion.Drive, asyncio.Task[None]] | None = None

    def state(self) -> BodyState:
        joints = self.joints
        reading = joints.reading() if joints else None
        refusal = (joints.refusal or (None if reading else UNREACHABLE)) if joints else NO_BODY
        return BodyState(
            ranges=joints.ranges if joints else {},
            rest=joints.rest if joints else {},
            stances=joints.stances if joints else frozenset(),
            stance=joints.stance if joints else None,
            reading=reading,
            refusal=refusal,
            busy=BUSY if self._effort else None,
            base_refusal=self._base_refusal(refusal),
            asleep=self._bus.asleep,
            halts=self._halts,
            halted=self._halted,
            limits=self._limits,
        )

    def status(self) -> dict[str, str | None] | None:
        if not self.joints:
            return None
        state = self.state()
        halted = state.halted.reason if state.halted else None
        return {"stance": state.stance, "still_because": state.refusal or halted}

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            if self.joints:
                tasks.create_task(self._report_head(self.joints))
            async for event in self._mailbox:
                self._handle(event)

    def halt(self, reason: str, lasting: bool) -> None:
        if not (self.joints or self._base):
            return
        self._brake()
        self._abandon_effort(reason)
        if self._halted and self._halted.lasting and not lasting:
            reason, lasting = self._halted.reason, True
        self._halts += 1
        self._halted = motion.MotionHalted(self._halts, reason, lasting)
        self._bus.publish(self._halted)

    def _brake(self) -> None:
        for actuator in (self.joints, self._base):
            if actuator:
                actuator.halt()

    def _handle(self, event: events.Event) -> None:
        match event:
            case events.Stop():
                self.halt("I was told to stop", lasting=False)
            case motion.Halt():
                self.halt("I was told to keep still", event.lasting)
            case motion.ButtonPressed():
                self.halt("my button was pressed", lasting=True)
            case motion.Fell():
                self.halt("I fell over", lasting=True)
            case motion.Resume() if event.halts == self._halts:
                self._halted = None
            case motion.Aim() if event.halts == self._halts:
                self._aim(event)
            case motion.TakeStance():
                self._take_stance(event)
            case motion.Drive():
                self._drive(event)
            case motion.ShowLight(colour=(red, green, blue)) if self._lights:
                if _finite(red, green, blue) and not self._bus.asleep:
                    red, green, blue = (min(1.0, max(0.0, float(c))) for c in (red, green, blue))
                    self._lights.show((red, green, blue))
            case events.SleepChanged(asleep=True):
                if self._lights:
                    self._lights.show(DARK)
                if self._effort and isinstance(self._effort[0], motion.Drive):
                    self.halt("I went to sleep", lasting=False)

    def _aim(self, aim: motion.Aim) -> None:
        joints = self.joints
        if joints and isinstance(aim.pose, Mapping) and not (self._halted or self._effort):
            ranges = joints.ranges
            joints.aim(
                {
                    joint: min(ranges[joint][1], max(ranges[joint][0], float(angle)))
                    for joint, angle in aim.pose.items()
                    if joint in ranges and _finite(angle)
                }
            )

    def _take_stance(self, intent: motion.TakeStance) -> None:
        joints, objection = self.joints, None
        if intent.stance not in ("stand", "sit", "limp"):
            objection = "I don't know that stance"
        elif intent.halts != self._halts:
            objection = "I was told to stop"
        objection = objection or self.state().objection(intent.stance, intent.requested)
        if objection or not joints:
            self._bus.publish(motion.MoveEnded(intent.id, "refused", objection or NO_BODY))
        else:
            self._begin(intent, lambda: joints.take_stance(intent.stance))

    def _drive(self, intent: motion.Drive) -> None:
        base, objection = self._base, self.state().objection("travel", intent.requested)
        way = intent.forward_m, intent.left_m, intent.turn
        if not _finite(*way) or math.hypot(*way[:2]) > LONGEST_DRIVE_M or abs(way[2]) > math.pi:
            objection = "I go no further than a metre or half a turn at a time"
        if objection or not base:
            self._bus.publish(motion.MoveEnded(intent.id, "refused", objection or NO_BODY))
        else:
            self._begin(intent, lambda: base.travel(*map(float, way)))

    def _base_refusal(self, joints_refusal: str | None) -> str | None:
        if not self._base:
            return "I have no way to get about"
        if self._base.problem:
            return joints_refusal or UNREACHABLE
        if self.joints and not joints_refusal and self.joints.stance != "stand":
            return "I need to stand up first"
        return joints_refusal if self.joints else None

    def _begin(
        self, intent: motion.TakeStance | motion.Drive, work: Callable[[], Awaitable[None]]
    ) -> None:
        async def strive() -> None:
            ended = motion.MoveEnded(intent.id, "done")
            try:
                async with asyncio.timeout(EFFORT_DEADLINE_S):
                    await work()
            except MotionError as error:
                ended = motion.MoveEnded(intent.id, "failed", str(error))
            except Exception:  # a driver's fault must not end the conversation
                log.exception("%s failed", type(intent).__name__)
                ended = motion.MoveEnded(intent.id, "failed", "something went wrong with my motors")
            if self._effort and self._effort[0] is intent:
                self._effort = None
                self._bus.publish(ended)
                if ended.outcome == "failed":
                    self._brake()

        self._halted = None
        self._effort = intent, asyncio.create_task(strive())

    def _abandon_effort(self, reason: str) -> None:
        if self._effort:
            (intent, task), self._effort = self._effort, None
            task.cancel()
            self._bus.publish(motion.MoveEnded(intent.id, "stopped", reason))

    async def _report_head(self, joints: Joints) -> None:
        reported = None
        while True:
            wanted = self._bus.is_wanted(motion.HeadMeasured) and not self._bus.asleep
            if wanted and (reading := joints.reading()) and reading.time != reported:
                reported = reading.time
                yaw, pitch = (reading.pose.get(name, 0.0) for name in ("head_yaw", "head_pitch"))
                self._bus.publish(motion.HeadMeasured(reading.time, yaw, pitch))
            await asyncio.sleep(TICK_S if wanted else IDLE_TICK_S)


def _finite(*values: object) -> bool:
    """Any plugin may publish anything, and none of it may reach a motor or end this task."""
    return all(isinstance(value, Real) and value < HUGE and not value < -HUGE for value in values)
