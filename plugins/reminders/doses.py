"""Answer "did I take my pills?" from the log, and never with a bare yes or no.

The robot knows only what it was told, and a wrong guess either way can do harm.
"""

import re
from dataclasses import replace
from datetime import timedelta

from companiond.config import Config
from companiond_plugins.reminders import medicine, wording
from companiond_plugins.reminders.answers import Mention
from companiond_plugins.reminders.book import Book
from companiond_plugins.reminders.records import Occasion, Reminder
from companiond_plugins.reminders.schedule import Clock, Schedule

RECALLED_FOR = timedelta(hours=48)
MAX_READ_OUT = 3
_YESTERDAY = re.compile(r" (?:yesterday|last night)\b")


def helper(config: Config) -> str:
    return "a grown-up" if config.person.profile == "child" else "your carer or pharmacist"


def advice(config: Config) -> str:
    return f"I can't see for myself, so if you're not sure, please ask {helper(config)} first."


def unprompted(said: Mention, clock: Clock) -> Occasion:
    """An entry for a dose that the person spoke of when none was due."""
    part = f" this {said.part}" if said.part and said.part not in said.thing else ""
    reminder = Reminder(text=f"take {said.thing}{part}", schedule=Schedule(), source="voice")
    return Occasion(reminder=reminder, due=clock.now)


def part_of_day(occasion: Occasion, clock: Clock) -> str:
    named = re.search("morning|afternoon|evening", occasion.reminder.text)
    return named[0] if named else wording.part_name(clock.local(occasion.due).time())


def meant(said: Mention, occasions: list[Occasion], clock: Clock) -> list[Occasion]:
    """The occasions of medicine that these words may be about."""
    return [
        each
        for each in occasions
        if each.reminder.is_medicine
        and medicine.keywords(said.thing)
        and medicine.may_be_same(said.thing, each.reminder.text)
        and said.part in (None, part_of_day(each, clock))
    ]


def recall(said: Mention, book: Book, config: Config, clock: Clock) -> str | None:
    thing, days_ago = _YESTERDAY.subn("", said.thing, count=1)
    history = [o for o in book.history(clock.now - RECALLED_FOR) if o.outcome != "cancelled"]
    related = meant(Mention(thing, None), history, clock)
    planned = [Occasion(reminder=each, due=clock.now) for each in book.reminders(clock)]
    is_named = medicine.mentions_medicine(thing) and len(thing.split()) < 5
    if not (related or is_named or meant(Mention(thing, None), planned, clock)):
        return None
    day = clock.today - timedelta(days_ago)
    that_day = [each for each in related if clock.local(each.due).date() == day]
    asked_about = meant(replace(said, thing=thing), that_day, clock)
    shown = (asked_about or that_day or related[-1:])[-MAX_READ_OUT:]
    lines = [_entry(each, clock) for each in shown]
    if not asked_about:
        period = "then" if days_ago else f"this {said.part}" if said.part else "today"
        lines.insert(0, f"I have no note that you took {wording.to_you(thing)} {period}.")
    if not asked_about or any(each.outcome != "done" for each in shown):
        lines.append(advice(config))
    return " ".join(lines)


def _entry(occasion: Occasion, clock: Clock) -> str:
    name = medicine.name_in(wording.subject(occasion.reminder))
    if occasion.outcome == "done" and occasion.answered_at:
        when = wording.moment(occasion.answered_at, clock)
        return f"You told me {when} that you had taken {name}."
    return f"You haven't told me that you took {name}, due {wording.moment(occasion.due, clock)}."
