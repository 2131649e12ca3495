"""The running plugins, and the hooks that a turn passes through."""

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import pluggy

from companiond.bus import Bus
from companiond.events import Samples
from companiond.hooks import PROJECT, TurnHooks
from companiond.plugin import Plugin
from companiond.registry import Installed
from companiond.sleep import STAY_AWAKE
from companiond.supervisor import Supervisor
from companiond.turns import Block, Clause, Hold, Reply, Turn, Verdict

# An outside plugin must answer quickly. A built-in one gets longer, because giving up on the
# safety net on a busy machine would be worse than a late reply.
HOOK_DEADLINE_S = 0.3
BUILT_IN_HOOK_DEADLINE_S = 5


def stays_awake(installed: Installed) -> bool:
    return installed.built_in and installed.plugin.name in STAY_AWAKE


class Host:
    def __init__(self, bus: Bus) -> None:
        self.supervisors: dict[str, Supervisor] = {}
        self._suspension = asyncio.Lock()
        self._bus = bus
        self._hooks = pluggy.PluginManager(PROJECT)
        self._hooks.add_hookspecs(TurnHooks)

    def add(self, installed: Installed, build: Callable[[Supervisor], Plugin]) -> Supervisor:
        kinds = [kind for kinds in installed.plugin.handlers().values() for kind in kinds]
        mailbox = self._bus.subscribe(*kinds, sleeps=not stays_awake(installed))
        supervisor = Supervisor(installed, mailbox, self._hooks, build)
        self.supervisors[supervisor.name] = supervisor
        return supervisor

    @contextlib.asynccontextmanager
    async def suspended(self) -> AsyncIterator[None]:
        """Every plugin is stopped inside, and starts afresh afterwards. Events and turns wait."""
        async with self._suspension:
            try:
                await asyncio.gather(*(each.suspend() for each in self.supervisors.values()))
                yield
            finally:
                for each in self.supervisors.values():
                    each.resume()

    async def attend(self, turn: Turn, samples: Samples | None) -> bool:
        """Whether the turn is meant for the robot. It is, unless a plugin says otherwise."""
        async with self._suspension:  # no turn may slip past a safety net that is starting afresh
            for supervisor in self.supervisors.values():
                if stays_awake(supervisor.installed):
                    await supervisor.settled.wait()
        if not turn.typed:
            for _, ask in self._implementations("attend", bool, turn=turn, samples=samples):
                if isinstance(addressed := await ask(), bool):
                    return addressed
        return True

    async def claim(self, turn: Turn) -> tuple[Supervisor, Reply] | None:
        for supervisor, ask in self._implementations("claim", Reply, turn=turn):
            if isinstance(reply := await ask(), Reply):
                return supervisor, reply
        return None

    async def context(self, turn: Turn) -> list[str]:
        asks = [ask() for _, ask in self._implementations("context", str, turn=turn)]
        return [note for note in await asyncio.gather(*asks) if note and isinstance(note, str)]

    async def guard(self, clause: Clause) -> Verdict | None:
        # A guard that is restarting cannot vouch for what a model wrote.
        if clause.generated and any(
            supervisor.plugin is None and hasattr(supervisor.installed.plugin, "guard")
            for supervisor in self.supervisors.values()
        ):
            return Block()
        held = None
        for _, ask in self._implementations("guard", Verdict, clause=clause):
            verdict = await ask()
            if isinstance(verdict, Hold) and not clause.complete:
                held = verdict
            elif verdict is not None:
                return verdict if isinstance(verdict, Block) else Block()
        return held

    def _implementations(
        self, hook: str, kind: Any, **arguments: Any
    ) -> list[tuple[Supervisor, Callable[[], Awaitable[object]]]]:
        """In order, each as a call that returns the hook's answer or the error it met."""

        async def ask(supervisor: Supervisor, implementation: pluggy.HookImpl) -> object:
            values = [arguments[name] for name in implementation.argnames]
            method: Any = implementation.function
            deadline_s = (
                BUILT_IN_HOOK_DEADLINE_S if supervisor.installed.built_in else HOOK_DEADLINE_S
            )
            try:
                answer = await supervisor.call(lambda: method(*values), deadline_s)
                if not isinstance(answer, kind | None):
                    raise TypeError(f"it returned {type(answer).__name__}")
            except Exception as error:
                supervisor.blame(f"the {hook} hook failed", error)
                return error
            return answer

        found = [
            (
                supervisor := self.supervisors[each.plugin_name],
                functools.partial(ask, supervisor, each),
            )
            for each in getattr(self._hooks.hook, hook).get_hookimpls()
        ]
        if "turn" in arguments and arguments["turn"].asleep:
            found = [pair for pair in found if stays_awake(pair[0].installed)]
        return sorted(found, key=lambda pair: (pair[0].installed.plugin.order, pair[0].name))
