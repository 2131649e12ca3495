import asyncio
import threading

import numpy as np
import pytest

from companiond import events
from companiond.bus import QUEUE_LIMIT, Bus
from companiond.scheduler import Priority, Scheduler


def test_a_slow_subscriber_keeps_every_stop_and_only_the_latest_frame():
    async def main():
        bus = Bus()
        mailbox = bus.subscribe(events.Event)
        for index in range(3 * QUEUE_LIMIT):
            bus.publish(events.WordsHeard(str(index)))
            if index % 100 == 0:
                bus.publish(events.Stop())
        frames = bus.subscribe(events.FrameSeen)
        for index in range(5):
            bus.publish(events.FrameSeen(np.array([index])))
        return [[await anext(box) for _ in range(len(box))] for box in (mailbox, frames)]

    kept, frames = asyncio.run(main())
    assert len(kept) == QUEUE_LIMIT
    assert kept.count(events.Stop()) == 16
    assert [frame.image[0] for frame in frames] == [4]


def test_hearing_interrupts_idle_work_which_then_runs_again():
    async def main():
        scheduler, started, ran = Scheduler(2), threading.Event(), []

        def idle(cancellation):
            if not started.is_set():
                interrupted = threading.Event()
                cancellation.on_cancel(interrupted.set)
                started.set()
                assert interrupted.wait(5)
                raise RuntimeError("terminated")
            ran.append("idle")

        waiting = asyncio.create_task(scheduler.run(idle, Priority.IDLE))
        await asyncio.to_thread(started.wait)
        await scheduler.run(lambda _: ran.append("hearing"), Priority.HEARING)
        await waiting
        with pytest.raises(ZeroDivisionError):
            await scheduler.run(lambda _: 1 / 0, Priority.REPLY)
        scheduler.close()
        return ran

    assert asyncio.run(main()) == ["hearing", "idle"]
