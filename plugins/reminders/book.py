"""One person's reminders in the store, which a daemon, a chat and a command may share.

An occasion is opened in the transaction that moves its reminder's mark past it, so a crash can
neither lose nor double it.
"""

from datetime import datetime, timedelta
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from companiond.config import Config
from companiond.errors import CompanionError
from companiond.store import Store
from companiond_plugins.reminders.records import Occasion, Outcome, Reminder
from companiond_plugins.reminders.schedule import Clock
from companiond_plugins.reminders.settings import MAX_REMINDERS, ReminderSettings

Record = TypeVar("Record", bound=BaseModel)

REMINDERS = "reminder"
MARKS = "reminder_mark"  # the time up to which each has been dealt with
OPEN = "reminder_open"
LOG = "reminder_log"
LOG_KEPT_FOR = timedelta(days=30)
# A repeat is traced no further back than this through a long time switched off.
TRACED_FOR = {"minute": timedelta(days=2), "day": timedelta(days=400), "week": timedelta(days=400)}
# A mark this far ahead was made by a wrong clock, unless the clock is wrong now: a board with no
# battery starts in the past, until the network sets it right.
IMPLAUSIBLE = timedelta(days=1)
CLOCK_SETTLES_IN = timedelta(minutes=15)


class BookFull(CompanionError):
    pass


class Book:
    def __init__(self, store: Store, config: Config, settings: ReminderSettings) -> None:
        self.store = store
        self._config, self._settings = config, settings
        self._behind_since: datetime | None = None

    def reminders(self, clock: Clock) -> list[Reminder]:
        configured = [each.reminder(clock) for each in self._settings.schedule]
        found = {each.id: each for each in (*self._read(REMINDERS, Reminder), *configured)}
        return list(found.values())

    def upcoming(self, clock: Clock) -> list[tuple[datetime, Reminder]]:
        """Soonest first. A one-off that is overdue, and still to be given, has its own time."""
        found = []
        for each in self.reminders(clock):
            after = clock.now if each.schedule.unit else self._mark(each) or clock.now
            if moment := self._next(each, after, clock):
                found.append((moment, each))
        listed = {each.id for _, each in found}
        found += [
            (occasion.due, occasion.reminder)
            for occasion in self.open()
            if not (occasion.alerted or occasion.reminder.is_check_in)
            and occasion.reminder.id not in listed
        ]
        return sorted(found, key=lambda pair: pair[0])

    def add(self, reminder: Reminder, clock: Clock, replacing: Reminder | None = None) -> None:
        with self.store.transaction():
            if replacing:
                self._remove(replacing)
            stored = self.store.all(REMINDERS)
            if reminder.id not in stored and len(stored) >= MAX_REMINDERS:
                raise BookFull(f"there are already {MAX_REMINDERS} reminders. Remove one first.")
            old = Reminder.model_validate(stored[reminder.id]) if reminder.id in stored else None
            if not (old and old.source == "command" and reminder.source == "voice"):
                self.store.put(REMINDERS, reminder.id, reminder.model_dump(mode="json"))
            if not self._mark(reminder):
                self.store.put(MARKS, reminder.id, clock.now.isoformat())

    def remove(self, reminder: Reminder) -> None:
        with self.store.transaction():
            self._remove(reminder)

    def open(self) -> list[Occasion]:
        return sorted(self._read(OPEN, Occasion), key=lambda occasion: occasion.due)

    def history(self, since: datetime) -> list[Occasion]:
        """Open and closed, oldest first."""
        found = [each for each in (*self._read(LOG, Occasion), *self.open()) if each.due >= since]
        return sorted(found, key=lambda occasion: occasion.due)

    def find(self, key: str) -> Occasion | None:
        return next((occasion for occasion in self.open() if occasion.key == key), None)

    def save(self, occasion: Occasion) -> None:
        """Inside a transaction. An outcome moves it to the log."""
        kind, other = (LOG, OPEN) if occasion.outcome else (OPEN, LOG)
        self.store.delete(other, occasion.key)
        self.store.put(kind, occasion.key, occasion.model_dump(mode="json"))

    def close(self, occasion: Occasion, outcome: Outcome, answered: datetime | None = None) -> None:
        occasion.outcome, occasion.answered_at = outcome, answered
        self.save(occasion)

    def tidy(self, clock: Clock) -> None:
        """Forget what has left the config, which only the daemon's own config can show."""
        with self.store.transaction():
            known = {each.id for each in self._watched(clock, check_ins=True)}
            for key in set(self.store.all(MARKS)) - known:
                self.store.delete(MARKS, key)
            for occasion in self.open():
                reminder = occasion.reminder
                if reminder.source in ("config", "check_in") and reminder.id not in known:
                    self.close(occasion, "cancelled")
                elif occasion.speaking:  # cut off by the end of the last run
                    occasion.speaking, occasion.speak_at = False, clock.now
                    self.save(occasion)

    def open_due(self, clock: Clock, until: datetime, check_ins: bool) -> None:
        """Inside a transaction. Of several occasions that have passed, only the last is opened."""
        for reminder in self._watched(clock, check_ins):
            mark = self._mark(reminder)
            if mark is None or self._is_wrong(mark, clock):
                self.store.put(MARKS, reminder.id, clock.now.isoformat())
                continue
            if traced := TRACED_FOR.get(reminder.schedule.unit or ""):
                mark = max(mark, until - traced)
            passed = [mark]
            while (due := self._next(reminder, passed[-1], clock)) and due <= until:
                passed.append(due)
            if len(passed) > 1:
                self._open(reminder, passed[-1], len(passed) - 2, clock)
            if due is None and reminder.source in ("voice", "command"):
                self.store.delete(REMINDERS, reminder.id)
                self.store.delete(MARKS, reminder.id)

    def _is_wrong(self, mark: datetime, clock: Clock) -> bool:
        if mark - clock.now < IMPLAUSIBLE:
            return False
        self._behind_since = self._behind_since or clock.now
        return clock.now - self._behind_since > CLOCK_SETTLES_IN

    def _open(self, reminder: Reminder, due: datetime, skipped: int, clock: Clock) -> None:
        self.store.put(MARKS, reminder.id, due.isoformat())
        self.store.expire(LOG, f"{clock.now - LOG_KEPT_FOR:%Y-%m-%d}")
        for earlier in self.open():
            if earlier.reminder.id == reminder.id:
                if earlier.alert_at and not earlier.alerted:
                    earlier.speak_at = None
                    self.save(earlier)
                else:
                    self.close(earlier, "missed")
        occasion = Occasion(reminder=reminder, due=due, speak_at=due, skipped=skipped)
        if reminder.important:
            occasion.alert_at = clock.now + timedelta(minutes=self._settings.alert_minutes)
        too_late = reminder.is_check_in and self.is_quiet(clock.now, clock)
        if not (too_late or self.store.get(LOG, occasion.key)):
            self.save(occasion)

    def is_quiet(self, moment: datetime, clock: Clock) -> bool:
        return clock.local(moment).time() in self._config.quiet_hours

    def _watched(self, clock: Clock, check_ins: bool) -> list[Reminder]:
        return self.reminders(clock) + self._settings.check_ins(self._config) * check_ins

    def _next(self, reminder: Reminder, after: datetime, clock: Clock) -> datetime | None:
        """An hourly reminder rests in the quiet hours, unless it is important."""
        moment = reminder.schedule.next_after(after, clock)
        if reminder.schedule.unit == "minute" and not reminder.important:
            give_up = after + timedelta(days=2)
            while moment and moment < give_up and self.is_quiet(moment, clock):
                moment = reminder.schedule.next_after(moment, clock)
        return moment

    def _mark(self, reminder: Reminder) -> datetime | None:
        mark = self.store.get(MARKS, reminder.id)
        return datetime.fromisoformat(mark) if mark else None

    def _remove(self, reminder: Reminder) -> None:
        self.store.delete(REMINDERS, reminder.id)
        self.store.delete(MARKS, reminder.id)
        for occasion in self.open():
            if occasion.reminder.id == reminder.id:
                self.close(occasion, "cancelled")

    def _read(self, kind: str, model: type[Record]) -> list[Record]:
        records = []
        for value in self.store.all(kind).values():
            try:
                records.append(model.model_validate(value))
            except ValidationError:  # one damaged record must not silence the rest
                continue
        return records
