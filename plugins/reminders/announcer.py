"""Give each reminder when it falls due, ask again, and raise an alert when no answer comes."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from companiond.care_events import Alert
from companiond.events import ReplyEnded, Say
from companiond.plugin import Robot
from companiond.sleep import is_asleep
from companiond_plugins.reminders import medicine, notices
from companiond_plugins.reminders.book import Book
from companiond_plugins.reminders.records import Occasion
from companiond_plugins.reminders.schedule import Clock
from companiond_plugins.reminders.settings import ReminderSettings

# A typed chat hangs back this long, so that a daemon beside it gets there first and speaks.
CHAT_DEFERS_FOR = timedelta(seconds=4)
ROOM_TO_ANSWER = timedelta(seconds=20)
# Medicine that the person spoke of taking this lately is asked about, not called for.
TAKEN_EARLY_BY = timedelta(hours=4)
RAISE_AGAIN_S = 60


@dataclass(frozen=True)
class _Saying:
    turn: int
    key: str
    words: int
    wants_answer: bool


class Announcer:
    def __init__(
        self, robot: Robot, settings: ReminderSettings, book: Book, clock: Callable[[], Clock]
    ) -> None:
        self._robot, self._book, self._clock = robot, book, clock
        self._repeat_after = timedelta(minutes=settings.repeat_minutes)
        self._lag = timedelta() if robot.live else CHAT_DEFERS_FOR
        self._saying: _Saying | None = None
        self._raised_s: dict[str, float] = {}

    def is_asking(self, turn: int) -> bool:
        """Whether this turn is a reminder that waits for an answer."""
        saying = self._saying
        return saying is not None and saying.turn == turn and saying.wants_answer

    def tick(self) -> bool:
        """Do what is due, and say whether anything is still open."""
        clock, book = self._clock(), self._book
        with book.store.transaction():
            book.open_due(clock, clock.now - self._lag, check_ins=self._robot.live)
            occasions = [o for o in book.open() if self._robot.live or not o.reminder.is_check_in]
            for occasion in occasions:
                if occasion.is_abandoned(clock.now):
                    book.close(occasion, "missed")
            occasions = [each for each in occasions if not each.outcome]
            begun = self._begin_next(occasions, clock)
        if begun:
            occasion, say = begun
            asks = occasion.reminder.important and not occasion.reminder.is_check_in
            self._saying = _Saying(say.turn, occasion.key, len(say.text.split()), asks)
            self._robot.publish(say)
        self._raise_alerts(occasions, clock)
        return any(not each.alerted for each in occasions)

    def ended(self, reply: ReplyEnded) -> None:
        if not (saying := self._saying) or saying.turn != reply.turn:
            return
        self._saying = None
        heard = 1 if reply.complete else len(reply.text.split()) / saying.words
        with self._book.store.transaction():
            if occasion := self._book.find(saying.key):
                occasion.end_saying(self._clock().now, heard, self._repeat_after)
                self._book.save(occasion)

    def alert_stored(self, alert: str) -> Occasion | None:
        """Until this is known the alert is raised again, which its id makes harmless."""
        if self._raised_s.pop(alert, None) is None:
            return None
        key, _, what = alert.rpartition(" ")
        with self._book.store.transaction():
            if occasion := self._book.find(key):
                change = {"alerted": True} if what == "unanswered" else {"skipped": 0}
                self._book.save(occasion.model_copy(update=change))
        return occasion if what == "unanswered" else None

    def _begin_next(self, occasions: list[Occasion], clock: Clock) -> tuple[Occasion, Say] | None:
        """One at a time, so that it is plain which one an answer is for."""
        now, quiet = clock.now - self._lag, self._book.is_quiet(clock.now, clock)
        gap = min(ROOM_TO_ANSWER, self._repeat_after)
        if self._saying or any(
            each.alert_at and each.asked_at and timedelta() <= clock.now - each.asked_at < gap
            for each in occasions
        ):
            return None
        wanting = [each for each in occasions if each.wants_saying(now, quiet)]
        if not wanting:
            return None
        occasion = min(wanting, key=lambda each: (each.begun, not each.reminder.important))
        outright = self._must_ask(occasion, clock)
        words = notices.announcement(occasion, self._robot.config, clock, outright)
        if occasion.alert_at and is_asleep(self._book.store):
            words += f" I'm asleep, so first say: {self._robot.config.robot.wake_phrase}."
        occasion.begin_saying(clock.now, outright)
        self._book.save(occasion)
        # Chat must know that it asked "how are you?", but must not learn to hand out reminders.
        return occasion, Say(words, private=not occasion.reminder.is_check_in)

    def _must_ask(self, occasion: Occasion, clock: Clock) -> bool:
        """Whether to ask, as telling could make someone take a dose twice."""
        reminder = occasion.reminder
        if not reminder.is_medicine:
            return reminder.important and occasion.begun > 0
        if occasion.begun or occasion.is_late(clock.now):
            return True
        return any(
            earlier.outcome in ("done", "said")
            and earlier.reminder.is_medicine
            and clock.now - (earlier.answered_at or earlier.due) < TAKEN_EARLY_BY
            and medicine.may_be_same(medicine.name_in(earlier.reminder.text), reminder.text)
            # The last dose of the same schedule, taken on time, is no reason for doubt.
            and not (earlier.reminder.id == reminder.id and _was_prompt(earlier))
            for earlier in self._book.history(clock.now - timedelta(days=1))
        )

    def _raise_alerts(self, occasions: list[Occasion], clock: Clock) -> None:
        config, alerts = self._robot.config, []
        for each in occasions:
            if each.wants_alert(clock.now - self._lag):
                message = notices.unanswered(each, config, clock)
                alerts.append(Alert(f"{each.key} unanswered", notices.kind(each), message))
            if each.skipped and each.alert_at and not each.reminder.is_check_in:
                message = notices.skipped(each, config, clock)
                alerts.append(Alert(f"{each.key} skipped", notices.kind(each), message))
        now_s, raised = asyncio.get_running_loop().time(), self._raised_s
        self._raised_s = {alert.id: raised[alert.id] for alert in alerts if alert.id in raised}
        for alert in alerts:
            if now_s - raised.get(alert.id, -RAISE_AGAIN_S) >= RAISE_AGAIN_S:
                self._raised_s[alert.id] = now_s
                self._robot.publish(alert)


def _was_prompt(occasion: Occasion) -> bool:
    return (occasion.answered_at or occasion.due) - occasion.due < timedelta(hours=1)
