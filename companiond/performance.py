"""Ask for one move, and record what the joints measured meanwhile."""

import asyncio
import contextlib
from typing import Any

from companiond.daemon import Daemon
from companiond.errors import CompanionError
from companiond.hal.motion.arbiter import TICK_S
from companiond.motion_events import MoveEnded, Perform

DEADLINE_S = 240
SETTLE_S = 0.3


async def perform(daemon: Daemon, move: str) -> dict[str, Any]:
    """The outcome and its reason, and a frame for each reading."""
    if "motion" not in daemon.host.supervisors:
        raise CompanionError("the motion plugin is off. Set plugins.motion.enabled to true.")
    frames: dict[float, dict[str, Any]] = {}

    async def record() -> None:
        while joints := daemon.motion.joints:
            if reading := joints.reading():
                time = round(reading.time - next(iter(frames), reading.time), 4)
                frames[reading.time] = {
                    "t": time,
                    "joints": {name: round(angle, 5) for name, angle in reading.joints.items()},
                    "pose": {name: round(angle, 5) for name, angle in reading.pose.items()},
                }
            await asyncio.sleep(TICK_S)

    intent = Perform(move, requested=True)
    recording = asyncio.create_task(record())
    ended = MoveEnded(intent.id, "failed", "the motion plugin did not answer")
    try:
        with daemon.bus.listening(MoveEnded) as endings, contextlib.suppress(TimeoutError):
            daemon.bus.publish(intent)
            async with asyncio.timeout(DEADLINE_S):
                async for event in endings:
                    if isinstance(event, MoveEnded) and event.id == intent.id:
                        ended = event
                        break
        if ended.outcome != "refused":
            await asyncio.sleep(SETTLE_S)
    finally:
        recording.cancel()
    device = daemon.devices.get("joints")
    problems = (device and device.problem, daemon.host.supervisors["motion"].reported)
    return {
        "body": "simulated " * daemon.config.simulate + daemon.config.body,
        "outcome": ended.outcome,
        "reason": ended.reason,
        "problems": [problem for problem in problems if problem],
        "frames": list(frames.values()),
    }
