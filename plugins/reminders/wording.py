"""Times, schedules and reminders, put into words for the person."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time

from companiond_plugins.reminders.medicine import name_in
from companiond_plugins.reminders.phrases import MONTHS, WEEKDAYS
from companiond_plugins.reminders.records import Reminder
from companiond_plugins.reminders.schedule import Clock, Schedule

_YOU = {
    **{"i am": "you are", "i was": "you were", "i'm": "you're", "i've": "you've", "i'll": "you'll"},
    **{"i'd": "you'd", "i": "you", "me": "you", "my": "your", "myself": "yourself", "our": "your"},
}


def listing(items: Iterable[str], last: str = "and") -> str:
    *most, final = items
    return f"{', '.join(most)} {last} {final}" if most else final


def opening(words: str) -> str:
    """As they begin a sentence."""
    return words[0].upper() + words[1:]


def part_name(at: time) -> str:
    return ("morning", "afternoon", "evening")[(at.hour >= 12) + (at.hour >= 17)]


def part_of_day(at: time) -> str:
    return "at night" if at.hour >= 22 else f"in the {part_name(at)}"


def time_of_day(at: time) -> str:
    if (at.hour % 12, at.minute) == (0, 0):
        return "noon" if at.hour else "midnight"
    minutes = f":{at.minute:02}" if at.minute else " o'clock"
    return f"{at.hour % 12 or 12}{minutes} {part_of_day(at)}"


def _ordinal(day: int) -> str:
    return f"{day}{'th' if 11 <= day <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"


def _day_of_year(day: date) -> str:
    return f"the {_ordinal(day.day)} of {MONTHS[day.month - 1].title()}"


def _day(day: date, clock: Clock) -> str:
    if near := {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - clock.today).days):
        return near
    year = f" {day.year}" if abs((day - clock.today).days) > 300 else ""
    return f"on {WEEKDAYS[day.weekday()].title()} {_day_of_year(day)}{year}"


def moment(when: datetime, clock: Clock) -> str:
    local = clock.local(when)
    if local.time() == time() and (local.date() - clock.today).days == 1:
        return "at midnight tonight"
    return f"{_day(local.date(), clock)} at {time_of_day(local.time())}"


def length(seconds: float) -> str:
    hours, rest = divmod(round(seconds), 3600)
    counts = {"hour": hours, "minute": rest // 60, "second": rest % 60}
    return listing(f"{n} {unit}{'s' * (n > 1)}" for unit, n in counts.items() if n)


def schedule(plan: Schedule, clock: Clock) -> str:
    if plan.unit is None:
        return listing(moment(each, clock) for each in plan.moments)
    if plan.unit == "minute":
        words = f"every {length(plan.interval * 60)}".replace("every 1 ", "every ")
    else:
        every = {1: "every", 2: "every other"}.get(plan.interval)
        words = f"{every} {plan.unit}" if every else f"every {plan.interval} {plan.unit}s"
        if plan.unit == "week":
            days = listing(WEEKDAYS[day].title() for day in plan.weekdays)
            days = "weekday" if plan.weekdays == (0, 1, 2, 3, 4) else days
            words = f"{every} {days}" if every else f"{words} on {days}"
        elif plan.unit == "month":
            words += f" on the {_ordinal(plan.first_day.day)}"
        elif plan.unit == "year":
            words += f" on {_day_of_year(plan.first_day)}"
        words += f" at {listing(map(time_of_day, plan.times))}"
    if plan.last_day:
        words += f", with the last {_day(plan.last_day, clock)}"
    return words


def to_you(text: str, only: str = "|".join(_YOU)) -> str:
    return re.sub(rf"(?i)\b(?:{only})\b(?!')", lambda match: _YOU[match[0].lower()], text)


def subject(reminder: Reminder) -> str:
    # In a carer's words, "me" is the carer.
    text = to_you(reminder.text) if reminder.source == "voice" else to_you(reminder.text, "my")
    return text.rstrip(".!? ")


def topic(reminder: Reminder) -> str:
    """Follows "reminder". For medicine it is never an instruction."""
    if reminder.is_medicine:
        return f" about {name_in(subject(reminder))}"
    return errand(reminder)


def errand(reminder: Reminder) -> str:
    """Follows "reminder" or "remind you"."""
    return f" {reminder.link} {subject(reminder)}" if reminder.link else f": {subject(reminder)}"


def question(reminder: Reminder) -> str:
    return "Have you taken it?" if reminder.is_medicine else "Have you done that?"
