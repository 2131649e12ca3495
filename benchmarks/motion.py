"""How soon a stop halts each simulated body, and what motion costs the event loop.

python -m benchmarks.motion [BODY...]
"""

import asyncio
import logging
import statistics
import sys
import tempfile
import time
from pathlib import Path

from companiond.cli.options import load
from companiond.daemon import Daemon
from companiond.events import Stop
from companiond.hal.motion import Reading
from companiond.motion_events import Perform
from companiond.performance import perform

STOPS = 5
FAST = 1.2  # rad/s, at which the stop is sent
STILL = 0.01  # radians from where a joint ends up


def distance(one: Reading, other: Reading) -> float:
    return max(abs(angle - other.joints[joint]) for joint, angle in one.joints.items())


async def watch(daemon: Daemon, seconds: float) -> list[Reading]:
    readings, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        await asyncio.sleep(0.004)
        readings.append(daemon.motion.state().reading)
    return [reading for reading in readings if reading]


async def time_a_stop(daemon: Daemon) -> tuple[float, float]:
    """Seconds until every joint is measured still, and the furthest that one went meanwhile."""
    daemon.bus.publish(Perform("cheer", requested=True))
    async with asyncio.timeout(10):
        while True:
            first, *_, last = await watch(daemon, 0.12)
            if distance(first, last) > FAST * (last.time - first.time):
                break
    stopped = time.monotonic()
    daemon.bus.publish(Stop())
    readings = await watch(daemon, 0.8)
    still = next(each for each in readings if distance(each, readings[-1]) < STILL)
    await perform(daemon, "arms_down")
    return still.time - stopped, distance(last, readings[-1])


async def share_of_a_core(seconds: float) -> float:
    began = time.thread_time()
    await asyncio.sleep(seconds)
    return (time.thread_time() - began) / seconds


async def measure(body: str, state: Path) -> None:
    setup = load(None, [], {"body": body, "simulate": True})
    motion = setup.registry.plugins["motion"]
    daemon = Daemon(setup.config, [motion], state, setup.registry.bodies[body])
    async with daemon.running():
        idle = await share_of_a_core(3)
        daemon.bus.publish(Perform("dance", requested=True))
        moving = await share_of_a_core(4)
        await perform(daemon, "arms_down")
        seconds, radians = zip(*[await time_a_stop(daemon) for _ in range(STOPS)], strict=True)
    print(
        f"{body:<7} still after {statistics.median(seconds) * 1000:.0f} ms "
        f"(worst {max(seconds) * 1000:.0f} ms, {max(radians):.2f} rad); "
        f"event loop {idle:.1%} of a core idle, {moving:.1%} moving"
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    for name in sys.argv[1:] or ["op3", "nao", "pepper"]:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(measure(name, Path(folder)))
