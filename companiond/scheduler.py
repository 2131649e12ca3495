"""One worker owns the cores, so that two runtimes never compete for them."""

import asyncio
import itertools
import logging
import os
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)


class Priority(IntEnum):
    HEARING = 0
    VOICE = 1
    REPLY = 2
    SIGHT = 3
    IDLE = 4  # interrupted by any other work


def _interrupts(priority: int, running: int) -> bool:
    """An interrupted job is run again afterwards."""
    # The voice is asked for just after the next token has begun, and must not wait for it.
    is_voice_behind_reply = (priority, running) == (Priority.VOICE, Priority.REPLY)
    return is_voice_behind_reply or priority < running == Priority.IDLE


class Cancellation:
    """Lets a running job learn that it is no longer wanted."""

    def __init__(self) -> None:
        self.cancelled = False
        self._callback: Callable[[], None] = lambda: None

    def on_cancel(self, callback: Callable[[], None]) -> None:
        self._callback = callback
        if self.cancelled:
            callback()

    def cancel(self) -> None:
        self.cancelled = True
        self._callback()


@dataclass(order=True)
class _Job:
    priority: int
    sequence: int
    work: Callable[[Cancellation], Any] = field(compare=False)
    result: Future[Any] = field(compare=False, default_factory=Future)
    cancellation: Cancellation = field(compare=False, default_factory=Cancellation)


class Scheduler:
    """Runs jobs one at a time, most urgent first. Each may use `threads` threads."""

    def __init__(self, threads: int, niceness: int = 5) -> None:
        self.threads = threads
        self._niceness = niceness
        self._jobs: queue.PriorityQueue[_Job] = queue.PriorityQueue()
        self._sequence = itertools.count()
        self._running: _Job | None = None
        self._closed = False
        threading.Thread(target=self._work, name="scheduler", daemon=True).start()

    async def run(self, work: Callable[[Cancellation], T], priority: Priority) -> T:
        while True:
            job = _Job(priority, next(self._sequence), work)
            self._jobs.put(job)
            running = self._running
            if running and _interrupts(priority, running.priority):
                running.cancellation.cancel()
            try:
                result: T = await asyncio.wrap_future(job.result)
            except asyncio.CancelledError:
                job.cancellation.cancel()
                raise
            except Exception:
                if not job.cancellation.cancelled:
                    raise
            else:
                return result

    def close(self) -> None:
        self._closed = True
        self._jobs.put(_Job(-1, 0, lambda _: None))
        if running := self._running:
            running.cancellation.cancel()

    def _work(self) -> None:
        # On Linux this reaches only this thread and the runtimes' pools that it goes on to start,
        # so audio callbacks and the event loop always come first.
        os.nice(self._niceness)
        while not self._closed:
            self._running = job = self._jobs.get()
            if job.result.set_running_or_notify_cancel():
                began = time.monotonic()
                try:
                    job.result.set_result(job.work(job.cancellation))
                except Exception as error:
                    job.result.set_exception(error)
                took_ms = 1000 * (time.monotonic() - began)
                log.debug("%.3f: a job of priority %d took %.0f ms", began, job.priority, took_ms)
            self._running = None
