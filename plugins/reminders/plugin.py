"""The `reminders` plugin."""

import asyncio
from collections.abc import Iterator

from companiond import events
from companiond.care_events import Alert, AlertDelivered, AlertFailed
from companiond.config import Config
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, Robot, on
from companiond.store import StoreError
from companiond.turns import Reply, Turn
from companiond_plugins.reminders.announcer import CHAT_DEFERS_FOR, Announcer
from companiond_plugins.reminders.answering import Answering
from companiond_plugins.reminders.arranging import Arranging
from companiond_plugins.reminders.book import Book
from companiond_plugins.reminders.requests import tidy
from companiond_plugins.reminders.schedule import Clock
from companiond_plugins.reminders.settings import ReminderSettings

BUSY_TICK_S, IDLE_TICK_S = 1, 2
MAX_HEARD_CHARACTERS = 600
# Their replies, such as to "louder" or "say that again", leave our question standing.
ASIDES = ("tts", "hearing")


class Reminders(Plugin):
    name = "reminders"
    order = 40
    Settings = ReminderSettings

    def __init__(self, robot: Robot, settings: ReminderSettings) -> None:
        super().__init__(robot, settings)
        self._book = Book(robot.store, robot.config, settings)
        self._announcer = Announcer(robot, settings, self._book, self._clock)
        self._arranging = Arranging(self._book, self._clock)
        self._answering = Answering(robot, self._book, self._clock)

    @classmethod
    def diagnose(cls, config: Config, settings: ReminderSettings) -> Iterator[str]:
        for at in settings.check_in_times(config):
            if at in config.quiet_hours:
                yield (
                    f"the check-in at {at:%H:%M} is never asked, because it falls in the quiet "
                    f"hours ({config.quiet_hours}). Change plugins.reminders.check_in."
                )

    async def start(self) -> None:
        self.robot.spawn(self._keep_time())

    @hookimpl
    async def claim(self, turn: Turn) -> Reply | None:
        if not (turn.addressed and turn.text):
            return None
        text = tidy(turn.text[:MAX_HEARD_CHARACTERS], self.robot.config.robot.name)
        return (
            self._arranging.follow_up(text)
            or self._answering.claim(text, turn.id)
            or self._arranging.command(text)
        )

    @on(events.ReplyBegan)
    async def note_reply(self, reply: events.ReplyBegan) -> None:
        if reply.heard:
            self._answering.note_presence()
        if reply.heard != "" and reply.plugin not in ASIDES:
            if reply.plugin != self.name:
                self._arranging.lose_floor()
            if not self._announcer.is_asking(reply.turn):
                self._answering.lose_floor()

    @on(events.ReplyEnded)
    async def note_end(self, reply: events.ReplyEnded) -> None:
        self._announcer.ended(reply)
        self._answering.reply_ended(reply.turn)

    @on(events.SleepChanged)
    async def note_waking(self, change: events.SleepChanged) -> None:
        if not change.asleep:
            self._answering.note_presence()

    @on(events.ConversationReset)
    async def forget_conversation(self, _: events.ConversationReset) -> None:
        self._arranging.reset()
        self._answering.lose_floor()

    @on(AlertDelivered, AlertFailed)
    async def note_alert(self, fact: AlertDelivered | AlertFailed) -> None:
        clock = self._clock()
        occasion = self._announcer.alert_stored(fact.id)
        if (
            occasion
            and isinstance(fact, AlertDelivered)
            and not self._book.is_quiet(clock.now, clock)
        ):
            about = "how you are" if occasion.reminder.is_check_in else "about your reminder"
            words = f"I wasn't sure {about}, so I've sent a message to {fact.contact}."
            self.robot.publish(events.Say(words, private=True))

    def _clock(self) -> Clock:
        return Clock.reading(self.robot.now())

    async def _keep_time(self) -> None:
        if not self.robot.live:
            await asyncio.sleep(CHAT_DEFERS_FOR.total_seconds())
        is_tidy, alerted_on = not self.robot.live, None
        while True:
            busy = False
            try:
                if not is_tidy:
                    self._book.tidy(self._clock())
                    is_tidy = True
                busy = self._announcer.tick()
                self.robot.report(None)
            except StoreError as error:
                self.robot.report(problem := f"reminders cannot be given: {error}")
                if self.robot.live and alerted_on != (today := self._clock().today):
                    alerted_on = today
                    self.robot.publish(Alert(f"{today} store", "reminder", f"The {problem}"))
            await asyncio.sleep(BUSY_TICK_S if busy else IDLE_TICK_S)
