"""Keep one plugin running: deliver its events, contain its faults and restart it."""

import asyncio
import contextlib
import functools
import logging
import threading
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import pluggy

from companiond.bus import Mailbox
from companiond.errors import describe
from companiond.events import Event
from companiond.plugin import Cancellable, Plugin
from companiond.registry import Installed

T = TypeVar("T")
log = logging.getLogger(__name__)

START_DEADLINE_S = 120
EVENT_DEADLINE_S = 10
STOP_DEADLINE_S = 1
LAGGING_AFTER_S = 2
FAULT_SHOWN_S = 60
MAX_RESTART_DELAY_S = 60
MAX_STUCK_THREADS = 5


class Supervisor:
    def __init__(
        self,
        installed: Installed,
        mailbox: Mailbox,
        hooks: pluggy.PluginManager,
        build: Callable[["Supervisor"], Plugin],
    ) -> None:
        self.installed = installed
        self.name = installed.plugin.name
        self.plugin: Plugin | None = None
        self.settled = asyncio.Event()  # set once the first start has worked or failed
        self.fault: str | None = None
        self.reported: str | None = None
        self._mailbox, self._hooks, self._build = mailbox, hooks, build
        self._handlers = installed.plugin.handlers()
        self._home = self._loop = asyncio.get_running_loop()
        self._threads: list[threading.Thread] = []
        self._tasks: set[Cancellable] = set()
        self._crash: asyncio.Future[None] = self._home.create_future()
        self._fault_time = 0.0
        self._busy_since: float | None = None
        self._restarts = 0
        self._living: asyncio.Task[None] | None = None
        self._wanted = asyncio.Event()
        self._wanted.set()

    def status(self) -> dict[str, Any]:
        now = self._home.time()
        recent_fault = self.fault if now - self._fault_time < FAULT_SHOWN_S else None
        if self.plugin is None:
            state, problem = ("failed" if self.fault else "starting"), self.fault
        elif self._busy_since is not None and now - self._busy_since > LAGGING_AFTER_S:
            state, problem = "lagging", f"busy with one event for {now - self._busy_since:.0f} s"
        else:
            problem = self.reported or recent_fault
            state = "degraded" if problem else "running"
        counts = {"restarts": self._restarts, "dropped_events": self._mailbox.dropped}
        return {"state": state, "problem": problem, **counts}

    def report(self, problem: str | None) -> None:
        if problem and problem != self.reported:
            log.warning("%s: %s", self.name, problem)
        self.reported = problem

    def blame(self, doing: str, error: BaseException) -> None:
        reason = "took too long" if isinstance(error, TimeoutError) else describe(error)
        self.fault, self._fault_time = f"{doing}: {reason}", self._home.time()
        if self.settled.is_set() or not self.installed.built_in:  # else the daemon reports it
            log.warning("%s: %s", self.name, self.fault)
        log.debug("%s", self.name, exc_info=error)

    async def call(self, work: Callable[[], Awaitable[T]], deadline_s: float) -> T:
        """Run the plugin's code on its own loop, and give up on it at the deadline."""
        async with asyncio.timeout(deadline_s):
            if self._loop is self._home:
                return await work()
            future = asyncio.run_coroutine_threadsafe(_contained(work), self._loop)
            return await asyncio.wrap_future(future)

    def spawn(self, work: Coroutine[Any, Any, None]) -> Cancellable:
        crash = self._crash

        def fail(error: BaseException) -> None:
            if not crash.done():
                crash.set_exception(error)

        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            work.close()  # it may have been cancelled before its first step
            if not task.cancelled() and (error := task.exception()):
                self._home.call_soon_threadsafe(fail, error)

        task = asyncio.create_task(_contained(lambda: work))
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    async def suspend(self) -> None:
        """Stop the plugin, which is no fault of its own, until `resume`."""
        self._wanted.clear()
        if self._living and self._living.cancel():
            await asyncio.wait([self._living])
        self.settled.clear()

    def resume(self) -> None:
        self._wanted.set()

    async def run(self) -> None:
        while await self._wanted.wait():
            # The group ends the plugin when we are cancelled, but not us when the plugin is.
            async with asyncio.TaskGroup() as group:
                self._living = group.create_task(self._keep_alive())
            if not self._living.cancelled():
                return
            self._living = None  # its traceback holds the stopped plugin

    async def _keep_alive(self) -> None:
        delay_s = 0.5
        while sum(thread.is_alive() for thread in self._threads) < MAX_STUCK_THREADS:
            began = self._home.time()
            await self._live_once()
            if self._home.time() - began > MAX_RESTART_DELAY_S:
                delay_s = 0.5
            await asyncio.sleep(delay_s)
            delay_s = min(2 * delay_s, MAX_RESTART_DELAY_S)
            self._restarts += 1

    async def _live_once(self) -> None:
        if not self.installed.built_in:
            self._loop = self._start_thread()
        self._crash = self._home.create_future()
        self.reported = None
        plugin: Plugin | None = None

        async def start() -> Plugin:
            nonlocal plugin
            plugin = self._build(self)
            await plugin.start()
            return plugin

        try:
            started = await self.call(start, START_DEADLINE_S)
            self._hooks.register(started, self.name)
            self.plugin = started
            self.settled.set()
            await self._deliver_until_crash(started)
        except Exception as error:
            self.blame("stopped" if self.plugin else "cannot start", error)
        finally:
            self.plugin = self._busy_since = None
            self.settled.set()
            if self._hooks.has_plugin(self.name):
                self._hooks.unregister(name=self.name)
            with contextlib.suppress(Exception):
                await self.call(lambda: self._stop(plugin), STOP_DEADLINE_S)
            if self._loop is not self._home:
                self._loop.call_soon_threadsafe(self._loop.stop)

    async def _deliver_until_crash(self, plugin: Plugin) -> None:
        async def handle(event: Event) -> None:
            for name, kinds in self._handlers.items():
                if isinstance(event, kinds):
                    await getattr(plugin, name)(event)

        async def deliver() -> None:
            async for event in self._mailbox:
                self._busy_since = self._home.time()
                await self.call(functools.partial(handle, event), EVENT_DEADLINE_S)
                self._busy_since = None

        delivery = asyncio.create_task(deliver())
        try:
            done, _ = await asyncio.wait([delivery, self._crash], return_when="FIRST_COMPLETED")
            done.pop().result()
        finally:
            delivery.cancel()
            self._crash.cancel()

    async def _stop(self, plugin: Plugin | None) -> None:
        for task in list(self._tasks):
            task.cancel()
        if plugin:
            await plugin.stop()

    def _start_thread(self) -> asyncio.AbstractEventLoop:
        """A loop of its own, so that a blocking call in an outside plugin stalls only itself."""
        loop = asyncio.new_event_loop()

        def serve() -> None:
            with contextlib.closing(loop):
                loop.run_forever()

        self._tasks = set()
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        self._threads.append(threading.Thread(target=serve, name=self.name, daemon=True))
        self._threads[-1].start()
        return loop


async def _contained(work: Callable[[], Awaitable[T]]) -> T:
    try:
        return await work()
    except SystemExit as error:
        raise RuntimeError("it tried to exit the program") from error
