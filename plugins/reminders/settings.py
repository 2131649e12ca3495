"""Reminders and check-ins as the owner writes them in the config."""

import re
from datetime import date as Date
from datetime import time
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from companiond.config import Config, Settings
from companiond.config.times import OFF, TimeOfDay
from companiond.plugin import PluginSettings
from companiond_plugins.reminders import phrases
from companiond_plugins.reminders.medicine import is_medicine
from companiond_plugins.reminders.records import MAX_TEXT_CHARACTERS, Reminder
from companiond_plugins.reminders.schedule import Clock, Schedule

MAX_REMINDERS = 200
DEFAULT_CHECK_IN = time(10)


def _listed(given: Any) -> Any:
    return re.split(",| and ", given) if isinstance(given, str) else given


Times = Annotated[tuple[TimeOfDay, ...], BeforeValidator(_listed), Field(max_length=24)]


class ConfiguredReminder(Settings):
    text: Annotated[str, StringConstraints(min_length=1, max_length=MAX_TEXT_CHARACTERS)]
    at: Annotated[Times, Field(min_length=1)]
    days: tuple[int, ...] = ()
    date: Annotated[Date, Field(ge=Date(2000, 1, 1), lt=Date(2200, 1, 1))] | None = None
    important: bool | None = None

    @field_validator("days", mode="before")
    @classmethod
    def _read_days(cls, given: Any) -> tuple[int, ...]:
        text = (", ".join(map(str, given)) if isinstance(given, list) else str(given)).lower()
        found = phrases.find_phrases(said := f"every {text.removeprefix('every ')}")
        fields = found[0].fields if found and found[0].end == len(said) else {}
        if fields.get("unit") == "week" and fields["interval"] == 1 and fields.get("weekdays"):
            return tuple(fields["weekdays"])
        if text == "daily" or fields == {"unit": "day", "interval": 1}:
            return ()
        raise ValueError(f"{text[:40]!r} is not days. Write `daily`, `weekdays` or `[mon, thu]`.")

    @model_validator(mode="after")
    def _repeats_or_not(self) -> Self:
        if self.days and self.date:
            raise ValueError("give `days` for a reminder that repeats or `date` for one, not both")
        return self

    def reminder(self, clock: Clock) -> Reminder:
        times = tuple(sorted(set(self.at)))
        if self.date:
            schedule = Schedule(moments=tuple(clock.moment(self.date, at) for at in times))
        else:
            schedule = Schedule(
                unit="week" if self.days else "day", times=times, weekdays=self.days
            )
        important = is_medicine(self.text) if self.important is None else self.important
        return Reminder(text=self.text, schedule=schedule, source="config", important=important)


class ReminderSettings(PluginSettings):
    schedule: tuple[ConfiguredReminder, ...] = Field((), max_length=MAX_REMINDERS)
    check_in: Times | None = None
    repeat_minutes: float = Field(10, gt=0, le=240)
    alert_minutes: float = Field(30, gt=0, le=720)

    @field_validator("check_in", mode="before")
    @classmethod
    def _may_be_off(cls, given: Any) -> Any:
        return () if str(given).lower() in OFF else given

    def check_in_times(self, config: Config) -> tuple[time, ...]:
        # A child is at school at ten, and has a grown-up.
        default = (DEFAULT_CHECK_IN,) if config.person.profile == "elder" else ()
        return default if self.check_in is None else tuple(sorted(set(self.check_in)))

    def check_ins(self, config: Config) -> list[Reminder]:
        times = tuple(at for at in self.check_in_times(config) if at not in config.quiet_hours)
        schedule = Schedule(unit="day", times=times)
        check_in = Reminder(text="check-in", schedule=schedule, source="check_in", important=True)
        return [check_in] if times else []
