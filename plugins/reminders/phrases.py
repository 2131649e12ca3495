"""Find the words in a sentence that say when: delays, days, dates, repeats and times."""

import re
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from companiond_plugins.reminders.clock_phrases import (
    NUMBER,
    PART,
    Phrase,
    find_clock_times,
    number,
)

Fields = dict[str, Any]

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth"),
    *("seventeenth", "eighteenth", "nineteenth", "twentieth"),
)
_SECONDS = {"sec": 1, "min": 60, "hou": 3600, "hr": 3600, "hrs": 3600, "day": 86_400}
_SECONDS |= {"wee": 7 * 86_400, "for": 14 * 86_400}

_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
_ANY_DAY = rf"(?:{_WEEKDAY}|week ?day|weekend|mon|tues?|wed|thur?s?|fri|sat|sun)s?\b"
_DAYS = rf"{_ANY_DAY}(?:(?:,? and (?:on |every )?|, ?| to | through | ?- ?| ){_ANY_DAY})*"
_PARTS = rf"(?:{PART}s?(?:(?:,? and|,) (?:every |in the |at )?{PART}s?)*)"
_EXCEPT = (
    rf"(?:,? (?:except|but not|apart from|but) (?:for )?(?:on |at )?(?:the )?(?P<but>{_DAYS}))?"
)
_MONTH = f"(?P<month>{'|'.join(MONTHS)})"
_ORDINAL = (
    rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty[ -]|thirty[ -])?(?:{'|'.join(_ORDINALS)})|thirtieth)"
)
_YEAR = r"(?:,? (?P<year>20\d\d)\b)?"
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|fortnight)s?\b"
_AMOUNT = (
    rf"(?:(?:a |three )?quarters? of an|half an?|a half|a couple(?: of)?|an?|\d{{1,3}}\.\d\d?"
    rf"|\d{{4,5}}|{NUMBER}(?: and a half)?)(?: more)?[ -]?{_UNIT}(?: and a (?:half|quarter))?"
)
_SPAN = rf"(?P<span>{_AMOUNT}(?:,? (?:and )?{_AMOUNT})*)"
# After these words, a day describes a thing: "the Sunday paper", "a table for Friday".
_DESCRIBES = re.compile(
    r"\b(?:my|the|an?|about|of|until|(?<!reminder )(?<!alarm )(?<!\bit )for) $", re.IGNORECASE
)


def span(text: str) -> timedelta:
    total = 0.0
    for part in re.findall(_AMOUNT, text):
        amount, unit, extra = re.split(f"({_UNIT})", part, maxsplit=1)
        if "quarter" in amount:
            count = 0.25 * (number(amount) or 1)
        elif decimal := re.match(r"\d+\.\d+", amount):
            count = float(decimal[0])
        elif "couple" in amount:
            count = 2
        else:
            count = number(amount) + 0.5 * ("half" in amount) or ("0" not in amount)
        count += 0.5 * ("half" in extra) + 0.25 * ("quarter" in extra)
        total += count * _SECONDS[unit[:3]]
    return timedelta(seconds=total)


def weekdays(text: str) -> tuple[int, ...]:
    names = [name[:3] for name in WEEKDAYS]
    text = re.sub(r"week ?days?", "mon-fri", re.sub("weekends?", "sat-sun", text))
    found: set[int] = set()
    for first, last in re.findall(rf"({_ANY_DAY})(?: ?(?:to|through|-) ?({_ANY_DAY}))?", text):
        start, end = names.index(first[:3]), names.index((last or first)[:3])
        found |= {(start + step) % 7 for step in range((end - start) % 7 + 1)}
    return tuple(sorted(found))


def _parts(text: str) -> Fields:
    return {"parts": tuple(parts)} if (parts := re.findall(PART, text)) else {}


def _interval(text: str | None) -> int:
    if not text:
        return 1
    return {"other": 2, "second": 2, "third": 3}.get(text.strip(), number(text))


def _delay(match: re.Match[str]) -> Fields:
    length = span(match["span"])
    if length.days and not length.seconds and "hour" not in match["span"]:
        return {"days_ahead": length.days}
    return {"delay": length}


def _by_the_minute(match: re.Match[str]) -> Fields:
    length = span(match["span"] or ("half an hour" if "half" in match[0] else f"a {match['unit']}"))
    return {"unit": "minute", "interval": round(length.total_seconds() / 60)}


def _per_day(match: re.Match[str]) -> Fields:
    return {"unit": "day", "per_day": 2 if "twice" in match[0] else number(match[0]) or 1}


def _weekly(match: re.Match[str]) -> Fields:
    groups = match.groupdict()
    days = set(weekdays(groups.get("days") or "mon-sun")) - set(weekdays(groups["but"] or ""))
    interval = _interval(groups.get("count"))
    if len(days) == 7:
        return {"unit": "day", "interval": interval, **_parts(match[0])}
    return {"unit": "week", "interval": interval, "weekdays": (*sorted(days),), **_parts(match[0])}


def _periodic(match: re.Match[str]) -> Fields:
    unit = match["unit"].replace("annual", "year")
    interval = _interval(match.groupdict().get("count")) * (2 if unit == "fortnight" else 1)
    return {"unit": unit.replace("fortnight", "week"), "interval": interval}


def _date(match: re.Match[str]) -> Fields:
    groups = match.groupdict()
    day = groups["day"]
    last_word = re.split("[ -]", day)[-1]
    count = number(day) + (_ORDINALS.index(last_word) + 1 if last_word in _ORDINALS else 0)
    month = groups.get("month") or "0"
    month_number = int(month) if month.isdigit() else MONTHS.index(month) + 1
    day_number = 30 if day == "thirtieth" else count
    return {"date": (int(groups.get("year") or 0), month_number, day_number)}


def _near_day(match: re.Match[str]) -> Fields:
    ahead = 2 if "day after" in match[0] else int("tomorrow" in match[0])
    return {"days_ahead": ahead, **_parts(match[0])}


def _named_day(match: re.Match[str]) -> Fields:
    which = {"next_week": bool(match["week"]), "not_tomorrow": "next" in match[0]}
    return {"weekdays": weekdays(match["days"]), **which, **_parts(match[0])}


_COUNT = rf"(?P<count>(?:other|second|third|{NUMBER}) )?"
_ON = rf"(?:on |for )?(?:{_WEEKDAY},? )?"
# In order: what one pattern has taken, no later one sees.
_PATTERNS: dict[str, Callable[[re.Match[str]], Fields]] = {
    r"(?:on )?(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)": _date,
    rf"{_ON}(?:the )?(?P<day>{_ORDINAL}|\d\d?) (?:of )?{_MONTH}{_YEAR}": _date,
    rf"{_ON}{_MONTH} (?:the )?(?P<day>{_ORDINAL}|\d\d?(?![:.]\d| ?[ap]\.?m)){_YEAR}": _date,
    rf"(?:on |{_WEEKDAY},? |on {_WEEKDAY},? )the (?P<day>{_ORDINAL})"
    r"(?: day)?(?: of(?: the month)?)?"
    r"(?=\s*(?:$|[,.?!]|(?:at|to|that|about|every|each|in)\b))": _date,
    r"(?:every|each) (?=(?:\S+ ){1,4}?(?:sec|min|hour)|\S*(?:minute|hour))"
    rf"(?:{_SPAN}|(?:half[ -])?(?P<unit>minute|hour))": _by_the_minute,
    r"hourly": lambda _: {"unit": "minute", "interval": 60},
    rf"(?:once|twice|{NUMBER} times) (?:an? |per |every |each )?(?:day|daily)": _per_day,
    rf"(?:every|each) {_COUNT}(?P<days>{_DAYS})(?: {_PARTS})?{_EXCEPT}": _weekly,
    rf"(?:on |at )?(?:the )?(?=(?:{_WEEKDAY}|week ?day|weekend)(?:s\b| {PART}s)"
    rf"|{_WEEKDAY} (?:to|through) {_WEEKDAY})(?P<days>{_DAYS})(?: {_PARTS})?{_EXCEPT}": _weekly,
    rf"(?:(?:every|each) ?(?:single )?{_COUNT}(?:days?|{_PARTS})|daily|nightly"
    rf"|in the (?={PART}s){_PARTS}){_EXCEPT}": _weekly,
    rf"(?:every|each|once an?) {_COUNT}(?P<unit>week|fortnight|month|year)s?": _periodic,
    r"(?P<unit>week|fortnight|month|year|annual)ly": _periodic,
    rf"{_SPAN} (?:before(?:hand)?|earlier|early|ahead)(?! {NUMBER})": lambda _: {"early": True},
    rf"(?:(?:in|after|within|(?:(?<=timer )|(?<=alarm )|(?<=reminder ))for) (?:about |another )?"
    rf"|(?=(?:\S+ ){{1,7}}?(?:from now|timer))){_SPAN}(?:'?s?'? time| from now)?": _delay,
    rf"for (?:the next )?(?=(?:\S+ ){{1,2}}(?:day|week|fortnight)){_SPAN}": lambda m: {
        "for_days": span(m["span"]).days
    },
    rf"(?:for )?(?:(?:the )?day after tomorrow|tomorrow|(?:later )?today|tonight|this(?= {PART}))"
    rf"(?: {PART})?": _near_day,
    rf"(?:(?:on|for) )?(?:(?:this|next) (?:coming )?)?(?={_WEEKDAY})(?P<days>{_DAYS})(?: {PART})?"
    r"(?P<week> next week)?": _named_day,
    r"next week": lambda _: {"next_week": True},
}
_COMPILED = {re.compile(rf"\b(?:{p})(?![\w'])"): read for p, read in _PATTERNS.items()}
_PART_OF_DAY = re.compile(rf"\b(?:in the|at) {_PARTS}\b")


def find_phrases(text: str) -> list[Phrase]:
    """In the order in which they stand."""
    # Letter by letter, as lowering some would change the length.
    rest = "".join(letter.lower() if letter.isascii() else letter for letter in text)
    phrases = []

    def take(found: list[Phrase]) -> None:
        nonlocal rest
        phrases.extend(found)
        rest = blanked(rest, found, "\0")

    for pattern, read in _COMPILED.items():
        matches = [match for match in pattern.finditer(rest) if not _describes(match)]
        take([Phrase(*match.span(), read(match)) for match in matches])
    take(find_clock_times(rest))
    take([Phrase(*match.span(), _parts(match[0])) for match in _PART_OF_DAY.finditer(rest)])
    return sorted(phrases, key=lambda phrase: phrase.start)


def blanked(text: str, phrases: list[Phrase], blank: str = " ") -> str:
    for phrase in phrases:
        text = text[: phrase.start] + blank * (phrase.end - phrase.start) + text[phrase.end :]
    return text


def _describes(match: re.Match[str]) -> bool:
    if match[0].startswith(("every", "each", "in ", "on ", "at ")) or "timer" in match.string:
        return False
    is_for_a_day = match[0].startswith("for ") and "span" not in match.groupdict()
    return bool(_DESCRIBES.search(match.string[: match.start() + 4 * is_for_a_day]))
