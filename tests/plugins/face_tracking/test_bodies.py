"""F26 through each production driver and its simulator, in real time."""

import asyncio
import dataclasses
import math
import time

import pytest

from companiond.config import load_config
from companiond.daemon import Daemon
from companiond.events import FrameSeen
from companiond.hal.simulated_view import Person
from companiond.hooks import PROJECT
from companiond.registry import Installed, Registry
from companiond_plugins.face_tracking.plugin import FaceTracking
from companiond_plugins.motion.plugin import Motion

LATE_S, SETTLE_S, WATCH_S = 0.2, 2.0, 2.6
SETTLED, OVERSHOOT = math.radians(3), math.radians(5)
QUIET = ["greeting=''", "wave=false", "look_around=false"]


def delay_frames(bus):
    """Stamped on arrival, so that nothing tells the plugin how late they are."""
    loop, publish = asyncio.get_running_loop(), bus.publish

    def arrive(frame):
        publish(dataclasses.replace(frame, time=time.monotonic()))

    def delayed(event):
        if isinstance(event, FrameSeen):
            loop.call_soon_threadsafe(loop.call_later, LATE_S, arrive, event)
        else:
            publish(event)

    bus.publish = delayed


async def appear(daemon, room, yaw):
    """The seconds until the head stays on a face that appears there, and how far it goes past."""
    joints, began, settled_s, overshoot = daemon.devices["joints"], time.monotonic(), 0.0, 0.0
    way = math.copysign(1, yaw - joints.reading().pose["head_yaw"])
    room.people = [Person(yaw, 0.15)]
    while (elapsed_s := time.monotonic() - began) < WATCH_S:
        pose = joints.reading().pose
        overshoot = max(overshoot, way * (pose["head_yaw"] - yaw))
        if math.dist((pose["head_yaw"], pose["head_pitch"]), (yaw, 0.15)) > SETTLED:
            settled_s = elapsed_s
        await asyncio.sleep(0.02)
    return settled_s, overshoot


@pytest.mark.parametrize(("body", "extra"), [("op3", "mujoco"), ("nao", "qi"), ("pepper", "qi")])
def test_f26_with_late_frames_the_head_settles_and_does_not_hunt(body, extra, state):
    pytest.importorskip(extra)
    plugins, bodies = [FaceTracking, Motion], Registry().bodies
    settings = [f"body={body}", "simulate=true", *(f"plugins.face_tracking.{s}" for s in QUIET)]
    config = load_config(None, settings, {p.name: p.Settings for p in plugins}, bodies)

    async def main():
        daemon = Daemon(config, [Installed(p, PROJECT) for p in plugins], state, bodies[body])
        room = (daemon.devices["camera"] if body == "op3" else daemon.body.simulator).room
        room.people = []
        delay_frames(daemon.bus)
        async with daemon.running():
            await asyncio.sleep(0.5)
            # A busy computer can spoil the time of one try, but no try may overshoot.
            for yaw in (0.38, 0, -0.38, 0):
                settled_s, overshoot = await appear(daemon, room, yaw)
                print(f"{body}: settled in {settled_s:.2f} s, {math.degrees(overshoot):.1f}° past")
                assert overshoot < OVERSHOOT
                if settled_s < SETTLE_S:
                    return
            pytest.fail("the head never settled in time")

    asyncio.run(main())
