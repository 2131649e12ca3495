"""Asleep, the robot takes no pictures and listens only for its wake phrase and a call for help.

This is the core's promise and not a plugin's, so that no plugin's fault or absence can break it.
"""

import asyncio
import logging
import re

from companiond import events
from companiond.bus import Bus
from companiond.config import Config
from companiond.naming import without_name
from companiond.store import Store, StoreError
from companiond.turns import Reply, Turn

log = logging.getLogger(__name__)

KIND = "sleep"
# The built-in plugins that a call for help must pass through. No other is told what is said.
STAY_AWAKE = frozenset({"hearing", "attention", "safety", "alerts"})
CHECK_EVERY_S = 1
LEAD_IN = (
    r"(?:(?:hey|hi|hello|oh|ok|okay|right|now|please|come on|good morning|i said|you can|can you"
    r"|could you|will you|(?:it s )?time to) )*"
)


def is_asleep(store: Store) -> bool:
    return bool(store.get(KIND, "asleep"))


def set_asleep(store: Store, asleep: bool) -> None:
    if asleep:
        store.put(KIND, "asleep", True)
    else:
        store.delete(KIND, "asleep")


class Sleep:
    def __init__(self, bus: Bus, store: Store, config: Config) -> None:
        self._bus, self._store, self._robot = bus, store, config.robot
        self._mailbox = bus.subscribe(events.GoToSleep)
        self._stored = bus.asleep = is_asleep(store)

    async def run(self) -> None:
        async for _ in self._mailbox:
            self.change(True)

    async def follow_store(self) -> None:
        """Another process, such as `companiond chat`, may change the state."""
        while True:
            await asyncio.sleep(CHECK_EVERY_S)
            try:
                stored = is_asleep(self._store)
            except StoreError:
                continue
            if stored != self._stored:
                self._stored = stored
                self._show(stored)

    def answer(self, turn: Turn) -> Reply:
        """For a turn heard asleep that the safety net has let pass."""
        phrase = " ?".join(without_name(self._robot.wake_phrase, self._robot.name).split())
        # Only at the start of a sentence: "I always wake up at six" is not meant for the robot.
        sentences = (without_name(each, self._robot.name) for each in re.split("[.?!]", turn.text))
        if turn.addressed and any(re.match(rf"{LEAD_IN}{phrase}\b", each) for each in sentences):
            return Reply("I'm awake, and listening again.", self._wake, private=True)
        if turn.typed:  # silence at a keyboard would look like a fault
            return Reply(f"I'm asleep. To wake me, say: {self._robot.wake_phrase}.", private=True)
        return Reply(ignore=True)

    async def _wake(self) -> None:
        self.change(False)

    def change(self, asleep: bool) -> None:
        self._show(asleep)
        try:
            set_asleep(self._store, asleep)
            self._stored = asleep
        except StoreError as error:
            log.warning("a restart will undo this sleeping or waking: %s", error)

    def _show(self, asleep: bool) -> None:
        if asleep != self._bus.asleep:
            self._bus.asleep = asleep
            self._bus.publish(events.SleepChanged(asleep))
