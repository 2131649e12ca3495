"""Put the parts together, start them in order and stop them cleanly."""

import asyncio
import contextlib
import ctypes
import gc
import logging
import os
from collections.abc import AsyncIterator, Callable, Collection, Coroutine, Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from companiond import events
from companiond.arbiter import Arbiter
from companiond.bus import Bus
from companiond.config import Config
from companiond.conversation import Conversation
from companiond.errors import CompanionError
from companiond.eventlog import EventLog
from companiond.hal import BodyFactory, Speaker
from companiond.hal.motion.arbiter import MotionArbiter
from companiond.host import Host
from companiond.plugin import Plugin, Robot
from companiond.registry import Installed
from companiond.scheduler import Scheduler
from companiond.sleep import KIND as SLEEP_KIND
from companiond.sleep import Sleep
from companiond.store import Store
from companiond.supervisor import Supervisor
from companiond.turns import Turn

log = logging.getLogger(__name__)

DEVICE_CHECK_S = 0.2
OUTSIDE_START_WAIT_S = 3
STOP_WAIT_S = 2
MAX_DEFAULT_THREADS = 4


def thread_budget(config: Config) -> int:
    return config.models.threads or min(len(os.sched_getaffinity(0)), MAX_DEFAULT_THREADS)


def usable(config: Config, plugins: Iterable[Installed], has: Iterable[str]) -> list[Installed]:
    """The plugins that are enabled and have the capabilities they need."""
    return [
        each
        for each in plugins
        if getattr(config.plugins, each.plugin.name).enabled and set(each.plugin.needs) <= set(has)
    ]


def essential(plugins: Iterable[Installed], devices: Collection[str]) -> set[str]:
    """The devices whose faults make it unhealthy. A plain computer may well have no camera."""
    wanted = {name for each in plugins for name in each.plugin.needs | each.plugin.uses}
    return wanted.intersection(devices) - (set() if "joints" in devices else {"camera"})


def _release_stopped_plugins() -> None:
    """Before their models are loaded a second time. `run` has frozen them against collection."""
    frozen = gc.get_freeze_count()
    gc.unfreeze()
    gc.collect()
    if frozen:
        gc.freeze()


def _return_free_memory() -> None:
    """glibc keeps what a second loading of the models has freed: most of a gigabyte."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


class Daemon:
    """Without a body it is a typed conversation through the same plugins."""

    def __init__(
        self,
        config: Config,
        plugins: Iterable[Installed],
        state: Path,
        body: BodyFactory | None = None,
        event_log: Path | None = None,
        scheduler: Scheduler | None = None,
        now: Callable[[], datetime] = lambda: datetime.now().astimezone(),
    ) -> None:
        self.config = config
        self.bus = Bus()
        self.body = body(config, self.bus) if body else None
        self.devices = self.body.devices if self.body else {}
        self.motion = MotionArbiter(self.bus, self.devices, config.limits)
        self.host = Host(self.bus)
        self.store = Store(state, config.person.name)
        self.can_converse = asyncio.Event()
        self._installed = list(plugins)
        self.sleep = Sleep(self.bus, self.store, config)
        self._event_log = EventLog(event_log, self.bus) if event_log else None
        self._scheduler = scheduler or Scheduler(thread_budget(config))
        # Outside plugins get what is left over, so that a job of theirs can never deafen the robot.
        self._spare_scheduler = scheduler or Scheduler(threads=1, niceness=19)
        self._now = now
        self._loop = asyncio.get_running_loop()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Yields once every built-in plugin has started. A core part that fails ends the caller."""
        tasks: list[asyncio.Task[None]] = []
        caller = asyncio.current_task()

        def launch(work: Coroutine[Any, Any, None]) -> None:
            tasks.append(asyncio.create_task(work))
            tasks[-1].add_done_callback(
                lambda task: (
                    not task.cancelled() and task.exception() and caller and caller.cancel()
                )
            )

        try:
            if self._event_log:
                launch(self._event_log.run())
            for installed in usable(self.config, self._installed, self.devices):
                launch(self.host.add(installed, self._build).run())
            launch(self.sleep.run())
            launch(Arbiter(self.bus, self._speaker()).run())
            launch(self.motion.run())
            launch(Conversation(self.bus, self.host, self.sleep).run())
            await self._wait_for_plugins()
            if self.body:
                await self.body.start()
                launch(self._watch_devices())
                launch(self.sleep.follow_store())
            yield
        finally:
            await self._stop(tasks)

    async def erase(self, person: str | None) -> None:
        """Erase one person's records, or everyone's, and all that the plugins hold in memory."""
        if person not in (None, self.store.person):
            self.store.erase(person, keep=SLEEP_KIND)
            return
        self.bus.publish(events.Stop())
        async with self.host.suspended():  # so that no plugin writes back what it remembers
            _release_stopped_plugins()
            self.store.erase(person, keep=SLEEP_KIND)
        started = (each.settled.wait() for each in self.host.supervisors.values())
        self._restarting = asyncio.gather(*started, return_exceptions=True)
        self._restarting.add_done_callback(lambda _: _return_free_memory())

    def status(self) -> dict[str, Any]:
        devices = {
            name: {"state": "failed" if each.problem else "working", "problem": each.problem}
            | each.details()
            for name, each in self.devices.items()
        }
        off: dict[str, Any] = {"state": "off", "problem": None}
        plugins = {each.plugin.name: off for each in self._installed}
        plugins |= {name: supervisor.status() for name, supervisor in self.host.supervisors.items()}
        problems = [self._event_log.problem] if self._event_log and self._event_log.problem else []
        needed = essential((each.installed for each in self.host.supervisors.values()), devices)
        parts = [*(devices[name] for name in needed), *plugins.values()]
        return {
            "running": True,
            "healthy": self.can_converse.is_set()
            and not (problems or any(p["problem"] for p in parts)),
            "asleep": self.bus.asleep,
            "person": self.config.person.name,
            "pid": os.getpid(),
            "body": self.config.body,
            "simulated": self.config.simulate,
            "limits": self.config.limits.model_dump(mode="json"),
            "motion": self.motion.status(),
            "devices": devices,
            "plugins": plugins,
            "problems": problems,
        }

    def _speaker(self) -> Speaker | None:
        speaker = self.devices.get("speaker")
        return speaker if isinstance(speaker, Speaker) else None

    def _build(self, supervisor: Supervisor) -> Plugin:
        installed = supervisor.installed
        robot = Robot(
            config=self.config,
            capabilities=frozenset(self.devices),
            live=self.body is not None,
            store=self.store,
            scheduler=self._scheduler if installed.built_in else self._spare_scheduler,
            publish=self.bus.publish,
            now=self._now,
            context=self.host.context if installed.built_in else self._context_from_thread,
            spawn=supervisor.spawn,
            report=supervisor.report,
            body=self.motion.state,
        )
        return installed.plugin(robot, getattr(self.config.plugins, supervisor.name))

    async def _context_from_thread(self, turn: Turn) -> list[str]:
        notes = asyncio.run_coroutine_threadsafe(self.host.context(turn), self._loop)
        return await asyncio.wrap_future(notes)

    async def _wait_for_plugins(self) -> None:
        deadline = self._loop.time() + OUTSIDE_START_WAIT_S
        for supervisor in self.host.supervisors.values():
            if supervisor.installed.built_in:
                await supervisor.settled.wait()
                if supervisor.plugin is None:
                    raise CompanionError(f"{supervisor.name} {supervisor.fault}")
            else:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout_at(deadline):
                        await supervisor.settled.wait()

    async def _watch_devices(self) -> None:
        known: dict[str, str | None] = {}
        while True:
            for name, device in self.devices.items():
                problem = device.problem
                if name not in known or bool(problem) != bool(known[name]):
                    if problem or name in known:
                        log.warning("%s: %s", name, problem or "working again")
                    known[name] = problem
                    self.bus.publish(events.DeviceChanged(name, problem))
            if known.get("microphone") or known.get("speaker"):
                self.can_converse.clear()
            else:
                self.can_converse.set()
            await asyncio.sleep(DEVICE_CHECK_S)

    async def _stop(self, tasks: list[asyncio.Task[None]]) -> None:
        self.motion.halt("I am shutting down", lasting=True)
        if speaker := self._speaker():
            speaker.clear()
        for task in tasks:
            task.cancel()
        if self.body:
            await self.body.stop()
        done, _ = await asyncio.wait(tasks, timeout=STOP_WAIT_S) if tasks else ((), ())
        self._scheduler.close()
        self._spare_scheduler.close()
        self.store.close()
        for task in done:
            if not task.cancelled():
                task.result()
