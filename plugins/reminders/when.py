"""Turn what was said about the time into a schedule, or into the question that is still open."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from companiond_plugins.reminders import wording
from companiond_plugins.reminders.clock_phrases import NOON, ClockTime, Phrase
from companiond_plugins.reminders.schedule import Clock, Schedule, Unit

SIX = 6 * 60
MAX_INTERVAL = {"minute": 24 * 60, "day": 365, "week": 52, "month": 24, "year": 2}
FURTHEST = timedelta(days=5 * 366)
_HINTS = {
    "morning": r"\b(?:breakfast|wake|get up|morning)\b",
    "night": r"\b(?:(?:go to|before|for) bed|bedtime|supper|evening|night)\b",
}
_DAY_FIELDS = ("days_ahead", "date", "weekdays")


@dataclass(frozen=True)
class Unclear:
    question: str


@dataclass(frozen=True)
class When:
    times: tuple[ClockTime, ...] = ()
    parts: tuple[str, ...] = ()  # of the day
    delay: timedelta | None = None
    days_ahead: int | None = None
    date: tuple[int, int, int] | None = None  # year, month and day; 0 where it was not said
    weekdays: tuple[int, ...] = ()
    next_week: bool = False
    not_tomorrow: bool = False  # nobody calls tomorrow "next Tuesday"
    unit: Unit | None = None
    interval: int = 1
    per_day: int = 1
    for_days: int | None = None
    early: bool = False  # "an hour before": the time that was named is not the reminder's
    garbled: bool = False

    def amended(self, phrases: Iterable[Phrase]) -> "When":
        """With these phrases overruling what was said before."""
        fields = {name: value for phrase in phrases for name, value in phrase.fields.items()}
        when = self
        if "delay" in fields:
            when = When()
        elif "times" in fields:
            when = replace(when, delay=None, early=False, garbled=False)
        elif "parts" in fields and self.parts:
            when = replace(when, parts=())
        if any(name in fields for name in _DAY_FIELDS):
            when = replace(when, days_ahead=None, date=None, weekdays=())
        return replace(when, **fields)


def settle(when: When, clock: Clock, subject: str = "") -> Schedule | Unclear:
    """`subject` may show which half of the day is meant, as breakfast does."""
    if when.garbled:
        return Unclear("I didn't understand that time. What time should I remind you?")
    if when.unit and not 1 <= when.interval <= MAX_INTERVAL[when.unit]:
        return Unclear("I can't repeat a reminder at that rate. How often should I remind you?")
    last_day = clock.today + timedelta(when.for_days - 1) if when.for_days else None
    if when.delay is not None and not when.unit:
        if not timedelta() < when.delay <= FURTHEST:
            return Unclear("I can't set a reminder for then. When should I remind you?")
        return Schedule(moments=(clock.now + when.delay,))
    if when.unit == "minute" and not when.times:
        first = clock.now + (when.delay or timedelta(minutes=when.interval))
        return Schedule(moments=(first,), unit="minute", interval=when.interval, last_day=last_day)
    if not when.times or when.early:
        return Unclear(f"{'When' if when == When() else 'What time'} should I remind you?")
    times = _times(when, clock, subject)
    if isinstance(times, Unclear):
        return times
    if len(times) < when.per_day:
        return Unclear(f"That is {when.per_day} times a day. Please tell me all of the times.")
    if when.unit in (None, "minute") and not when.for_days:
        once = _once(when, times, clock)
        if when.unit and isinstance(once, Schedule):
            return Schedule(moments=once.moments[:1], unit="minute", interval=when.interval)
        return once
    schedule = _repeating(when, times, clock)
    if isinstance(schedule, Schedule) and not schedule.next_after(clock.now, clock):
        return Unclear("That would never come round. When should I remind you?")
    return schedule


def _times(when: When, clock: Clock, subject: str) -> tuple[time, ...] | Unclear:
    said = list(when.times)
    if len(when.parts) > 1 and len(said) == 1:  # "every morning and evening at eight"
        said *= len(when.parts)
    if len(when.parts) == len(said):
        said = [each.during(part) for each, part in zip(said, when.parts, strict=True)]
    elif when.parts:
        said = [each.during(when.parts[0]) for each in said]
    settled: list[ClockTime] = []
    for each in said:
        if not each.certain and settled:  # a list runs forwards through the day
            early = each.minutes % NOON > settled[-1].minutes
            each = each.during("morning" if early else "afternoon")
        elif not each.certain and (part := _likely_part(each, when, clock, subject)):
            each = each.during(part)
        elif not each.certain:
            morning, later = (_as_time(each.during(half)) for half in ("morning", "afternoon"))
            question = f"Is that {wording.time_of_day(morning)}, or {wording.part_of_day(later)}?"
            return Unclear(question)
        settled.append(each)
    return tuple(sorted(set(map(_as_time, settled))))


def _as_time(said: ClockTime) -> time:
    return time(*divmod(said.minutes, 60), said.seconds)


def _likely_part(said: ClockTime, when: When, clock: Clock, subject: str) -> str | None:
    """Only where hardly anyone would mean the other half of the day."""
    minutes, local = said.minutes % NOON, clock.local(clock.now)
    minutes_now = local.hour * 60 + local.minute
    if when.days_ahead == 0 and minutes < minutes_now:
        return "afternoon"
    if len(when.times) > 1 and minutes >= SIX:
        return "morning" if when.times[-1].minutes % NOON <= minutes else None
    hints = [part for part, words in _HINTS.items() if re.search(words, subject.lower())]
    if minutes >= SIX:
        return hints[0] if len(hints) == 1 else None
    up_at_night = minutes_now < minutes and replace(when, times=()) == When()
    return None if hints or up_at_night else "afternoon"


def _days(when: When, clock: Clock) -> Iterator[date]:
    """The days that may be meant, nearest first."""
    today = clock.today
    if when.date:
        year, month, day = when.date
        for months in range(today.month - 1, today.month + 12 * 5):
            with contextlib.suppress(ValueError):
                found = date(year or today.year + months // 12, month or months % 12 + 1, day)
                if year or found >= today:
                    yield found
    elif when.days_ahead is not None:
        yield today + timedelta(when.days_ahead)
    elif when.weekdays:
        # On a Friday, "on Friday" is next week's, but "every Friday" begins today.
        skipped = 7 - today.weekday() if when.next_week else (not when.unit) + when.not_tomorrow
        days = (today + timedelta(ahead) for ahead in range(skipped, skipped + 14))
        yield from (day for day in days if day.weekday() in when.weekdays)
    else:
        yield from (today, today + timedelta(1))


def _once(when: When, times: tuple[time, ...], clock: Clock) -> Schedule | Unclear:
    has_day = when.date or when.weekdays or when.days_ahead is not None
    if when.next_week and not has_day:
        return Unclear("Which day next week?")
    days = list(dict.fromkeys(_days(when, clock)))
    if not days or days[0] - clock.today > FURTHEST:
        return Unclear("I can't find that date. Which day should I remind you?")

    def on(day: date, at: time) -> datetime:
        # One in the morning on Friday night is a Saturday, unless that night is already here.
        after_midnight = has_day and at.hour < 5 and (at == time() or "night" in when.parts)
        is_this_night = day == clock.today and clock.moment(day, at) > clock.now
        return clock.moment(day + timedelta(bool(after_midnight and not is_this_night)), at)

    wanted = len(when.weekdays) if when.weekdays and not when.date else 1
    moments = []
    for at in times:
        ahead = [moment for day in days if (moment := on(day, at)) > clock.now]
        if not ahead:
            return Unclear("That time has already passed. When should I remind you?")
        moments += ahead[:wanted]
    return Schedule(moments=tuple(sorted(moments)))


def _repeating(when: When, times: tuple[time, ...], clock: Clock) -> Schedule | Unclear:
    unit = when.unit if when.unit in ("week", "month", "year") else "day"
    if unit == "day" and when.weekdays and when.interval == 1 and not when.for_days:
        unit = "week"
    has_day = when.date or when.days_ahead is not None or (unit == "week" and when.weekdays)
    if unit != "day" and not has_day:
        return Unclear(f"Which day of the {unit}?")
    days = _days(when, clock)
    if not (when.date and when.date[0]):  # a full date in the past still sets the rhythm
        days = (day for day in days if clock.moment(day, times[-1]) > clock.now)
    if (first := next(days, None)) is None or abs(first - clock.today) > FURTHEST:
        return Unclear("I can't start on that day. Which day should I start?")
    schedule = Schedule(
        unit=unit,
        interval=1 if when.unit == "minute" else when.interval,
        times=times,
        weekdays=(when.weekdays or (first.weekday(),)) if unit == "week" else (),
        first_day=first,
        last_day=first + timedelta(when.for_days - 1) if when.for_days else None,
    )
    if when.unit == "minute":
        by_minute = {"unit": "minute", "interval": when.interval, "times": ()}
        return schedule.model_copy(update=by_minute | {"moments": (clock.moment(first, times[0]),)})
    return schedule
