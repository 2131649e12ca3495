"""Read a reminder typed at the command line, where nobody can be asked what they meant."""

import contextlib
import re
from dataclasses import replace
from datetime import UTC, datetime

from companiond.config.times import parse_time_of_day
from companiond.errors import CompanionError
from companiond_plugins.reminders.medicine import is_medicine
from companiond_plugins.reminders.records import MAX_TEXT_CHARACTERS, Reminder
from companiond_plugins.reminders.requests import (
    Request,
    read_request,
    read_subject,
    read_time,
    tidy,
)
from companiond_plugins.reminders.schedule import Clock, Schedule
from companiond_plugins.reminders.when import FURTHEST, Unclear, When, settle

EXAMPLES = 'Write it like 14:30, "tomorrow at 9am", "in 20 minutes" or "every Monday at 8.30am".'


def read_reminder(text: str, timing: str, important: bool | None, clock: Clock) -> Reminder:
    text, timing = tidy(text), tidy(timing)
    if max(len(text), len(timing)) > MAX_TEXT_CHARACTERS:
        raise CompanionError(f"a reminder may be {MAX_TEXT_CHARACTERS} characters at most")
    request = Request(text) if timing else read_request(text) or read_subject(text, When())
    if not any(map(str.isalnum, request.text)):
        raise CompanionError("the reminder has no words to say")
    schedule = _exact(timing, clock) or settle(
        _when(timing) if timing else request.when, clock, text
    )
    if isinstance(schedule, Unclear):
        raise CompanionError(f"{schedule.question} {EXAMPLES}")
    if schedule.next_after(clock.now, clock) is None:
        raise CompanionError("that time has already passed")
    return Reminder(
        text=request.text,
        link=request.link,
        schedule=schedule,
        source="command",
        important=is_medicine(request.text) if important is None else important,
    )


def _exact(timing: str, clock: Clock) -> Schedule | None:
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", timing):
        with contextlib.suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(timing).astimezone(UTC)
            if moment - clock.now <= FURTHEST:
                return Schedule(moments=(moment,))
    return None


def _when(timing: str) -> When:
    with contextlib.suppress(ValueError):
        timing = parse_time_of_day(timing).isoformat()
    if not (phrases := read_time(timing)):
        raise CompanionError(f"cannot tell when {timing!r} is. {EXAMPLES}")
    when = When().amended(phrases)
    if when.parts:
        return when
    # As in the config, figures are on the 24-hour clock.
    times = tuple(replace(each, certain=each.certain or each.in_figures) for each in when.times)
    return replace(when, times=times)
