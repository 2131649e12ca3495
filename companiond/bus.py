"""The event bus: any thread publishes, and each subscriber reads from its own bounded queue."""

import asyncio
import contextlib
import dataclasses
import itertools
import threading
from collections import deque
from collections.abc import Iterator

from companiond import events
from companiond.events import Delivery, Event

QUEUE_LIMIT = 512  # five seconds of sound
CERTAIN_LIMIT = 20_000


class Mailbox:
    """One subscriber's events, in the order they were published."""

    def __init__(self, kinds: tuple[type[Event], ...], sleeps: bool = False) -> None:
        self.kinds = kinds
        self.sleeps = sleeps  # whether it is kept from what the robot senses while asleep
        self.dropped = 0
        self._events: deque[Event] = deque()
        self._filled = asyncio.Event()

    def __len__(self) -> int:
        return len(self._events)

    def __aiter__(self) -> "Mailbox":
        return self

    async def __anext__(self) -> Event:
        while not self._events:
            self._filled.clear()
            await self._filled.wait()
        return self._events.popleft()

    def put(self, event: Event) -> None:
        if event.delivery is Delivery.LATEST:
            self._events = deque(old for old in self._events if type(old) is not type(event))
        if len(self._events) >= QUEUE_LIMIT and not self._make_room(event):
            self.dropped += 1
            return
        self._events.append(event)
        self._filled.set()

    def _make_room(self, event: Event) -> bool:
        for expendable in (Delivery.STREAM, Delivery.LATEST, Delivery.QUEUED):
            for index, old in enumerate(itertools.islice(self._events, QUEUE_LIMIT)):
                if old.delivery is expendable:
                    del self._events[index]
                    self.dropped += 1
                    return True
            if event.delivery is expendable:
                return False
        # Only a subscriber that has been dead for days gets this far behind.
        return len(self._events) < CERTAIN_LIMIT


class Bus:
    def __init__(self) -> None:
        self.asleep = False
        self._loop = asyncio.get_running_loop()
        self._thread = threading.get_ident()
        self._mailboxes: list[Mailbox] = []

    def subscribe(self, *kinds: type[Event], sleeps: bool = False) -> Mailbox:
        self._mailboxes.append(Mailbox(kinds, sleeps))
        return self._mailboxes[-1]

    @contextlib.contextmanager
    def listening(self, *kinds: type[Event], sleeps: bool = False) -> Iterator[Mailbox]:
        mailbox = self.subscribe(*kinds, sleeps=sleeps)
        try:
            yield mailbox
        finally:
            self._mailboxes.remove(mailbox)

    def is_wanted(self, kind: type[Event]) -> bool:
        """Whether anyone asked for this kind by name."""
        if self.asleep and kind is events.FrameSeen:
            return False
        return any(kind in mailbox.kinds for mailbox in self._mailboxes)

    def publish(self, event: Event) -> None:
        if not isinstance(event, Event):
            raise TypeError(f"only events can be published, not {type(event).__name__}")
        if threading.get_ident() != self._thread:
            with contextlib.suppress(RuntimeError):  # a device may outlive the loop by a moment
                self._loop.call_soon_threadsafe(self.publish, event)
            return
        muted = _muted(event) if self.asleep else event
        for mailbox in self._mailboxes:
            shown = muted if mailbox.sleeps else event
            if shown and isinstance(shown, mailbox.kinds):
                mailbox.put(shown)


def _muted(event: Event) -> Event | None:
    """What may be known of an event while the robot is asleep."""
    match event:
        case events.SoundHeard() | events.FrameSeen() | events.WordsHeard() | events.TurnDrafted():
            return None
        case events.TurnEnded():
            return events.SpeechDismissed()  # whoever saw the speech start must see it end
        case events.ReplyBegan() if event.heard:
            return dataclasses.replace(event, heard="")
    return event
