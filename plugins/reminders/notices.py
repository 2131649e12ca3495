"""What the person hears when an occasion falls due, and what a carer reads if none answers."""

from companiond.config import Config
from companiond_plugins.reminders import wording
from companiond_plugins.reminders.records import Occasion
from companiond_plugins.reminders.schedule import Clock


def announcement(occasion: Occasion, config: Config, clock: Clock, outright: bool) -> str:
    """With `outright` it asks whether the thing was done, and never says to do it."""
    reminder = occasion.reminder
    if reminder.is_check_in and not occasion.begun:
        words = "how are you today?"
    elif reminder.is_check_in:
        words = "are you there? Please say something, so that I know you're all right."
    elif outright:
        due = wording.moment(occasion.due, clock)
        words = f"{due} you had a reminder{wording.topic(reminder)}. {wording.question(reminder)}"
    elif occasion.is_late(clock.now):
        due = wording.moment(occasion.due, clock)
        words = f"I'm sorry this is late. I was to remind you {due}{wording.errand(reminder)}."
    else:
        words = f"this is your reminder{wording.errand(reminder)}."
        if reminder.important:
            done = "you have taken it" if reminder.is_medicine else "it's done"
            words += f" Please tell me when {done}."
    name = config.person.name
    return f"{name}, {words}" if name else wording.opening(words)


def kind(occasion: Occasion) -> str:
    return "check_in" if occasion.reminder.is_check_in else "reminder"


def unanswered(occasion: Occasion, config: Config, clock: Clock) -> str:
    robot, who, what = config.robot.name, _who(config), _what(occasion, clock)
    if occasion.declined:
        return f"{who} answered no to {what}, and has not confirmed it since."
    if not occasion.begun:
        return f"{robot} could not give {what}. {who} has not heard it. Please get in touch."
    return f"{who} has not answered {what}. Please get in touch."


def answered(occasion: Occasion, config: Config, clock: Clock) -> str:
    verb = "confirmed" if occasion.outcome == "done" else "answered"
    return f"{_who(config)} has now {verb} {_what(occasion, clock)}."


def retracted(occasion: Occasion, config: Config, clock: Clock) -> str:
    return f"{_who(config)} has taken back the confirmation of {_what(occasion, clock)}."


def skipped(occasion: Occasion, config: Config, clock: Clock) -> str:
    times = "once" if occasion.skipped == 1 else f"{occasion.skipped} times"
    return (
        f"{config.robot.name} was not running, and missed this {times} before now: "
        f"{_what(occasion, clock)}."
    )


def _who(config: Config) -> str:
    return config.person.name or "The person"


def _what(occasion: Occasion, clock: Clock) -> str:
    reminder = occasion.reminder
    name = "the check-in" if reminder.is_check_in else f'the reminder "{reminder.text}"'
    return f"{name}, due at {clock.local(occasion.due):%H:%M on %A %-d %B}"
