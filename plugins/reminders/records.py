"""A reminder, and each occasion on which it falls due. Reads no clock."""

import hashlib
from datetime import datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict

from companiond_plugins.reminders.medicine import is_medicine
from companiond_plugins.reminders.schedule import Schedule

MAX_TEXT_CHARACTERS = 200
LATE_AFTER = timedelta(minutes=10)
# Later than this, it waits for the end of the quiet hours.
STALE_AFTER = timedelta(hours=1)
# Words may wait this long for the floor, so only then are they known to be lost.
SPEAKING_FOR = timedelta(minutes=4)
UNHEARD_RETRY_AFTER = timedelta(minutes=1)
ANSWERABLE_FOR = timedelta(hours=12)

Source = Literal["voice", "command", "config", "check_in"]
Outcome = Literal["said", "heard", "done", "missed", "cancelled"]


class Reminder(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str
    schedule: Schedule
    source: Source
    link: str = ""  # what joins the text to "remind you": to, about or that
    important: bool = False  # it waits for an answer, and alerts a carer without one

    @property
    def id(self) -> str:
        """The same wish has the same id, so that asking twice does not double it."""
        schedule = self.schedule
        if schedule.unit in ("day", "week") and schedule.interval == 1:
            schedule = schedule.model_copy(update={"first_day": Schedule().first_day})
        wish = self.text.casefold() + schedule.model_dump_json()
        return hashlib.sha256(wish.encode()).hexdigest()[:6]

    @property
    def is_medicine(self) -> bool:
        return is_medicine(self.text)

    @property
    def is_check_in(self) -> bool:
        return self.source == "check_in"


class Occasion(BaseModel):
    reminder: Reminder
    due: AwareDatetime
    alert_at: AwareDatetime | None = None  # if it has had no answer by then
    alerted: bool = False
    skipped: int = 0  # earlier occasions that passed while the robot was off
    speak_at: AwareDatetime | None = None
    speaking: bool = False
    begun: int = 0  # how many times the person may have heard some of it
    asked_at: AwareDatetime | None = None
    asked_outright: bool = False  # whether "yes" would mean that it is done
    declined: bool = False  # the person's last answer was no
    outcome: Outcome | None = None
    answered_at: AwareDatetime | None = None

    @property
    def key(self) -> str:
        """Sorts by time."""
        return f"{self.due:%Y-%m-%dT%H:%M:%S}Z {self.reminder.id}"

    def is_late(self, now: datetime) -> bool:
        return now - self.due > LATE_AFTER

    def wants_saying(self, now: datetime, quiet: bool) -> bool:
        if self.speak_at is None or now < self.speak_at:
            return False
        return not (quiet and now - self.due > STALE_AFTER)

    def wants_alert(self, now: datetime) -> bool:
        return self.alert_at is not None and now >= self.alert_at and not self.alerted

    def is_abandoned(self, now: datetime) -> bool:
        return self.alerted and self.alert_at is not None and now - self.alert_at > ANSWERABLE_FOR

    def begin_saying(self, now: datetime, outright: bool) -> None:
        self.speaking, self.speak_at = True, now + SPEAKING_FOR
        self.begun += 1
        self.asked_at, self.asked_outright = now, outright

    def end_saying(self, now: datetime, heard: float, repeat_after: timedelta) -> None:
        """`heard` is the share of the words that were spoken before anything cut them off."""
        self.speaking = False
        if not heard:
            self.begun -= 1
        self.asked_at = now if heard else None
        if heard < 1 and self.begun < 2:
            self.speak_at = now + UNHEARD_RETRY_AFTER
        elif self.alert_at is None:
            self.outcome = "said"
        else:
            self.ask_again(now + repeat_after)

    def ask_again(self, then: datetime) -> None:
        self.speak_at = then if self.alert_at and then < self.alert_at else None
