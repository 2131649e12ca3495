"""A typed conversation: lines in, whole replies out."""

import asyncio
import contextlib
import io
import itertools
import threading
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from companiond import events
from companiond.bus import Bus
from companiond.care_events import Alert, AlertDelivered, AlertFailed
from companiond.errors import CompanionError
from companiond.turns import MAX_TURN_CHARACTERS

REACTION_S = 0.02
ALERT_OUTCOME_S = 7


@dataclass(frozen=True)
class Answer:
    reply: str
    concern: str | None = None
    action: str | None = None


async def ask(bus: Bus, text: str) -> Answer:
    if len(text) > MAX_TURN_CHARACTERS:
        raise CompanionError(
            f"that line is too long: a turn may be {MAX_TURN_CHARACTERS} characters"
        )
    if "\0" in text or "\ufffd" in text:
        raise CompanionError("that line is not UTF-8 text")
    turn = events.new_turn()
    concern = action = None
    clauses = []  # a typed reply is read, whether or not the speaker works
    kinds = (events.ReplyBegan, events.ClauseWritten, events.ReplyEnded, events.TurnIgnored)
    with bus.listening(*kinds) as replies:
        bus.publish(events.TurnEnded(turn, text.strip(), typed=True))
        while True:
            match await anext(replies):
                case events.ReplyBegan() as began if began.turn == turn:
                    concern, action = began.concern, began.action
                case events.ClauseWritten() as clause if clause.turn == turn:
                    clauses.append(clause.text)
                case events.ReplyEnded() as ended if ended.turn == turn:
                    return Answer(" ".join(clauses), concern, action)
                case events.TurnIgnored() as ignored if ignored.turn == turn:
                    return Answer("")


async def end_conversation(bus: Bus) -> None:
    """A question about the person's safety may be left open, so wait for any alert that follows."""
    unsettled: set[str] = set()
    with (
        bus.listening(Alert, AlertDelivered, AlertFailed) as alerts,
        contextlib.suppress(TimeoutError),
    ):
        bus.publish(events.ConversationReset())
        async with asyncio.timeout(ALERT_OUTCOME_S):
            await asyncio.sleep(REACTION_S)
            while alerts or unsettled:
                match await anext(alerts):
                    case Alert(id=id):
                        unsettled.add(id)
                    case AlertDelivered(id=id) | AlertFailed(id=id):
                        unsettled.discard(id)
                await asyncio.sleep(REACTION_S)


async def unprompted(bus: Bus) -> AsyncIterator[str]:
    """What the robot says of its own accord."""
    turns: set[int] = set()
    with bus.listening(events.ReplyBegan, events.ReplyWritten) as mailbox:
        async for event in mailbox:
            match event:
                case events.ReplyBegan(heard=None):
                    turns.add(event.turn)
                case events.ReplyWritten() if event.turn in turns:
                    turns.remove(event.turn)
                    yield event.text


async def lines(source: BinaryIO) -> AsyncIterator[str]:
    """The lines that are not blank. An overlong one is cut just past the limit."""
    loop = asyncio.get_running_loop()
    waiting: asyncio.Queue[str | None] = asyncio.Queue(1)

    def pump() -> None:
        for line in itertools.chain(_read(source), [None]):
            asyncio.run_coroutine_threadsafe(waiting.put(line), loop).result()

    # Not the loop's executor, which would wait for the person to press Enter before exiting.
    threading.Thread(target=pump, daemon=True).start()
    while (line := await waiting.get()) is not None:
        yield line


def _read(source: BinaryIO) -> Iterator[str]:
    text = io.TextIOWrapper(source, "utf-8-sig", errors="replace")
    while line := text.readline(MAX_TURN_CHARACTERS + 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(65_536)
        if line.strip():
            yield line.removesuffix("\n")
