"""Questions about the time and the date, answered from the clock."""

import calendar
import re
from datetime import date, datetime, timedelta

WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAY = "|".join(WEEKDAYS)
MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
HOUR = r"\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
FIXED_DAYS = {
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "new year": (1, 1),
    "halloween": (10, 31),
}

_UNIT = (
    r"(?:the )?(?:current |right |exact |today's )?"
    r"(?:time|day|date|month|year)(?: of (?:the )?\w+)?"
)
_UNITS = rf"{_UNIT}(?:,? (?:and |or )?(?:what )?{_UNIT})*"
_WHEN = (
    r"(?: (?:right now|now|today|tomorrow|yesterday|please|again|exactly|here|then|at the moment))*"
)
_ASKS = re.compile(
    rf"(?:^|\b(?:what|which) (?:is |was )?|\b(?:tell me|give me|know|got|have|say|check) ){_UNITS}"
    rf"(?: (?:is|was|will) (?:it|this|today|tomorrow|yesterday)(?: be)?| it (?:is|was|will be)| is"
    rf"| are we (?:in|on)| we are in| do you (?:have|make it))?{_WHEN}$"
    rf"|\bwhat (?:is (?:it )?(?:today|tomorrow)|today is){_WHEN}$|\bhow late is it(?: getting)?$"
)
_IS_IT = re.compile(
    r"\b(?:is (?:it|today)|^it is) (?:still |already |nearly |almost |really )?(?:the |a )?"
    rf"(?:(?P<day>{WEEKDAY}|{MONTH}|weekend|weekday|\d+(?:st|nd|rd|th)|\d{{4}})"
    r"|(?:morning|afternoon|evening|night|day|late|early|noon|midnight"
    rf"|(?:lunch|tea|dinner|supper|bed|night|day) ?time|(?:{HOUR})(?: o'clock)?))(?: or \w+)?"
    rf"(?: yet| already| is it not| is not it)?{_WHEN}$"
)
_UNTIL = re.compile(
    r"\bhow (?:long|many (?:more )?(?:days|sleeps))(?: is it| are there| left| to go)* "
    rf"(?:until|till|to|before) ({'|'.join(FIXED_DAYS)}|{WEEKDAY})(?: day|'s day)?$"
)
# A reply that gives the time or the date, and one that has begun to.
STATES = re.compile(
    r"(?:^|, |\b(?:think|believe|and|but|now) )"
    r"(?:it is|today is|tomorrow is|yesterday was|we are in) "
    r"(?:(?:now|currently|about|around|nearly|almost|just|still|already|not|an?|the|year|\w+ful"
    rf"|lovely|sunny) )*(?:(?:{WEEKDAY}|{MONTH}|noon|midnight|weekend|\d\d?:\d\d|20\d\d|half past"
    rf"|quarter (?:past|to)|(?:{HOUR}) ?(?:o'clock|[ap]\.?m|in the (?:morning|afternoon|evening))"
    r"|\d+(?:st|nd|rd|th) of)\b)|\b(?:the (?:current )?(?:time|date|year)|today's date) "
    r"(?:now |today |right now )?is\b(?! (?:right|when|divided|made|a ))"
)
MAY_STATE = re.compile(
    rf"\b(?:it|today) is (?:now |currently |about |nearly )?(?:{HOUR}|half|quarter)$"
)


def part_of_day(now: datetime) -> str:
    return "morning" if now.hour < 12 else "afternoon" if now.hour < 18 else "evening"


def time_words(now: datetime) -> str:
    hour = now.hour % 12 or 12
    part = "at night" if now.hour < 5 or now.hour >= 22 else f"in the {part_of_day(now)}"
    return f"{hour}:{now.minute:02} {part}" if now.minute else f"{hour} o'clock {part}"


def date_words(day: date) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10 * (day.day // 10 != 1), "th")
    weekday, month = calendar.day_name[day.weekday()], calendar.month_name[day.month]
    return f"{weekday}, the {day.day}{ending} of {month} {day.year}"


def both(now: datetime) -> str:
    return f"It is {time_words(now)} on {date_words(now)}."


def answer(sentence: str, now: datetime) -> str | None:
    """`sentence` is normalised, and still has its closing punctuation."""
    text = re.sub(r"[,.!?]", "", sentence).strip()
    if until := _UNTIL.search(text):
        return _countdown(until[1], now.date())
    if (is_it := _IS_IT.search(text)) and (sentence.endswith("?") or text.startswith("is ")):
        return f"Today is {date_words(now)}." if is_it["day"] else f"It is {time_words(now)}."
    asks = _ASKS.search(text)
    if not asks or re.search(r"\b(?:not|never|no|i have|i know|i got)\b", text[: asks.start() + 5]):
        return None
    if not sentence.endswith("?") and not re.search(
        r"\b(?:what|which|tell|give|please|you|how)\b", text
    ):
        return None
    if re.search(r"\b(?:what|which) (?:time|day|date|month|year)$", text):
        return None  # "What time?" asks about something just said
    wants_time = re.search(r"\b(?:time|late)\b(?! of (?:the )?year)", asks[0])
    if wants_time and re.search(r"(?<!of )(?<!of the )\b(?:day|date)\b", asks[0]):
        return both(now)
    if wants_time:
        return f"It is {time_words(now)}."
    for opening, days in (("Tomorrow is", 1), ("Yesterday was", -1)):
        if opening.split()[0].lower() in asks[0]:
            return f"{opening} {date_words(now.date() + timedelta(days))}."
    return f"Today is {date_words(now)}."


def _countdown(name: str, today: date) -> str:
    if name in FIXED_DAYS:
        day = date(today.year, *FIXED_DAYS[name])
        days = ((day if day >= today else day.replace(year=today.year + 1)) - today).days
    else:
        days = (WEEKDAYS.index(name) - today.weekday()) % 7
    return f"{name.title()} is { {0: 'today', 1: 'tomorrow'}.get(days, f'in {days} days') }."
