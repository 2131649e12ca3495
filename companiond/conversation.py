"""Take each turn through claim, context and guard, starting while it is still a draft."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Coroutine
from dataclasses import dataclass, field, replace
from typing import Any

from companiond import events
from companiond.bus import Bus
from companiond.host import Host
from companiond.sleep import Sleep
from companiond.supervisor import Supervisor
from companiond.turns import Reply, Turn
from companiond.writer import ReplyWriter

FALLBACK = "Sorry, I lost my train of thought. Could you say that again?"
FIRST_WORDS_DEADLINE_S = 20
NEXT_WORDS_DEADLINE_S = 5
COMMIT_DEADLINE_S = 30


@dataclass
class _Exchange:
    turn: Turn
    claim: "asyncio.Task[tuple[Supervisor | None, Reply] | None]" = field(init=False)
    writing: "asyncio.Task[None]" = field(init=False)
    # What the reply's commit step had to add, once it has run.
    committed: asyncio.Future[str | None] = field(default_factory=asyncio.Future)
    ended: bool = False


class Conversation:
    def __init__(self, bus: Bus, host: Host, sleep: Sleep) -> None:
        self._bus, self._host, self._sleep = bus, host, sleep
        self._mailbox = bus.subscribe(
            events.TurnDrafted, events.TurnEnded, events.Cancel, events.Say
        )
        self._exchanges: dict[int, _Exchange] = {}
        self._tasks = asyncio.TaskGroup()

    async def run(self) -> None:
        async with self._tasks:
            async for event in self._mailbox:
                match event:
                    case events.TurnDrafted():
                        self._draft(Turn(event.turn, event.text, event.speech_s), event.samples)
                    case events.TurnEnded():
                        turn = Turn(event.turn, event.text, event.speech_s, event.typed)
                        exchange = self._exchanges.get(turn.id) or self._draft(turn, event.samples)
                        exchange.ended = True
                        self._spawn(self._commit(exchange))
                    case events.Cancel() if event.turn in self._exchanges:
                        exchange = self._exchanges.pop(event.turn)
                        exchange.writing.cancel()
                        if not exchange.ended:  # an ended turn may be a call for help
                            exchange.claim.cancel()
                    case events.Say():
                        self._spawn(self._announce(event))

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        return self._tasks.create_task(work)

    def _draft(self, turn: Turn, samples: events.Samples | None) -> _Exchange:
        exchange = self._exchanges[turn.id] = _Exchange(replace(turn, asleep=self._bus.asleep))
        exchange.claim = self._spawn(self._claim(exchange, samples))
        exchange.writing = self._spawn(self._write(exchange))
        return exchange

    async def _claim(
        self, exchange: _Exchange, samples: events.Samples | None
    ) -> tuple[Supervisor | None, Reply] | None:
        addressed = await self._host.attend(exchange.turn, samples)
        turn = exchange.turn = replace(exchange.turn, addressed=addressed)
        claim = await self._host.claim(turn)
        if turn.asleep:
            exchange.turn = replace(turn, text="")  # the guards are asleep too
            if not claim or claim[1].ignore:
                return None, self._sleep.answer(turn)
        if claim and (turn.asleep or not addressed):
            return claim[0], replace(claim[1], private=True)
        return claim

    async def _commit(self, exchange: _Exchange) -> None:
        turn = exchange.turn
        owner, reply = await exchange.claim or (None, Reply())
        if reply.ignore:
            self._bus.publish(events.TurnIgnored(turn.id))
        else:
            name = owner.name if owner else ""
            self._bus.publish(
                events.ReplyBegan(
                    turn.id,
                    turn.text,
                    name,
                    reply.urgent,
                    reply.private,
                    reply.concern,
                    reply.action,
                )
            )
        more = None
        if owner and reply.commit:
            try:
                more = await owner.call(reply.commit, COMMIT_DEADLINE_S)
            except Exception as error:
                owner.blame("could not act on a turn", error)
                more = "Sorry, something went wrong, and I could not do that."
        elif reply.commit:
            await reply.commit()
        exchange.committed.set_result(more if isinstance(more, str) else None)

    async def _write(self, exchange: _Exchange) -> None:
        claim = await asyncio.shield(exchange.claim)
        owner, reply = claim or (None, Reply(FALLBACK))
        guard = None if reply.urgent else self._host.guard
        writer = ReplyWriter(exchange.turn, self._bus.publish, guard)
        if isinstance(reply.speech, str):
            await writer.recite(reply.speech)
        elif owner:
            await self._generate(owner, reply.speech, writer)
        if reply.speech and not writer.text:
            writer.recite_unguarded(FALLBACK)
        # Held open until then, so that a turn that ends later finds its draft.
        if more := await asyncio.shield(exchange.committed):
            await writer.recite(more)
        self._exchanges.pop(exchange.turn.id, None)
        self._bus.publish(events.ReplyWritten(exchange.turn.id, writer.text))

    async def _generate(
        self, owner: Supervisor, stream: AsyncGenerator[str, None], writer: ReplyWriter
    ) -> None:
        deadline_s = FIRST_WORDS_DEADLINE_S
        try:
            while (chunk := await owner.call(lambda: anext(stream, None), deadline_s)) is not None:
                deadline_s = NEXT_WORDS_DEADLINE_S
                if not await writer.generate(chunk):
                    break
            await writer.finish_generating()
        except Exception as error:
            owner.blame("could not reply", error)
            writer.recite_unguarded(FALLBACK)
        finally:
            with contextlib.suppress(Exception):
                await owner.call(stream.aclose, 1)

    async def _announce(self, say: events.Say) -> None:
        self._bus.publish(events.ReplyBegan(say.turn, None, "", say.urgent, say.private))
        guard = None if say.urgent else self._host.guard
        writer = ReplyWriter(Turn(say.turn, ""), self._bus.publish, guard)
        await writer.recite(str(say.text))
        self._bus.publish(events.ReplyWritten(say.turn, writer.text))
