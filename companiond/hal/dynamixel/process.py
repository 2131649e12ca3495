"""The joint loop's own process, clear of the daemon's interpreter lock."""

import contextlib
import time

from companiond.hal.dynamixel.bus import LinkLost, Port, ServoBus
from companiond.hal.dynamixel.child import Channel, join_parent, keep_time
from companiond.hal.dynamixel.loop import JointLoop
from companiond.hal.dynamixel.messages import PERIOD_S, Halt, Plan

TICKS_A_REPORT = 2
SHORTEST_PAUSE_S = 0.001  # with real-time priority, a loop that never slept would starve the rest


def run(channel: Channel, plan: Plan) -> None:
    bus = ServoBus(Port(plan.settings.port, plan.description.baud, plan.patience_s))
    loop = JointLoop(bus, plan)
    realtime = keep_time(plan.settings.realtime)
    due = time.monotonic()
    lateness: list[float] = []
    while not channel.closed or loop.limiter.moving:
        time.sleep(max(SHORTEST_PAUSE_S, due - time.monotonic()))
        for command in channel.receive():
            loop.obey(command)
        if channel.closed:  # the daemon has gone, on purpose or not: brake, and leave it holding
            loop.obey(Halt())
        now = time.monotonic()
        # A tick that was missed altogether is not made up for, but it does count as late.
        while due <= now:
            lateness.append(now - due)
            due += PERIOD_S
        loop.tick(now)
        if len(lateness) >= TICKS_A_REPORT:
            channel.send((loop.report(), lateness[-1000:], realtime))
            lateness = []
    with contextlib.suppress(LinkLost):
        loop.hardware.chain.let_be()
    bus.close()


if __name__ == "__main__":
    run(*join_parent())
