"""Times of day as people write them, and the hours in which the robot keeps quiet."""

import re
from dataclasses import dataclass
from datetime import time
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

_TIME = re.compile(r"(\d{1,2})(?:[:.h]?(\d\d)(?::(\d\d))?)? ?(?:([ap])\.? ?m\.?)?")
_NAMED = {"noon": time(12), "midday": time(12), "midnight": time(0), "24:00": time(0)}
OFF = ("off", "none", "no", "false", "never")


def parse_time_of_day(given: object) -> time:
    """Without am or pm, the clock has 24 hours."""
    if isinstance(given, time):
        return given
    text = " ".join(str(given).lower().split())
    if text in _NAMED:
        return _NAMED[text]
    if match := _TIME.fullmatch(text):
        hour, minute, second = (int(part or 0) for part in match.groups()[:3])
        half = match[4]
        contradictory = (half == "a" and hour > 12) or (half == "p" and hour == 0)
        if hour < 24 and minute < 60 and second < 60 and not contradictory:
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute, second)
    raise ValueError(f"{text[:40]!r} is not a time of day. Write it like 8:30, 8.30am or 14:30.")


@dataclass(frozen=True)
class Hours:
    """From `start` up to `end`, across midnight if need be. Equal times mean never."""

    start: time = time(0)
    end: time = time(0)

    def __contains__(self, moment: time) -> bool:
        if self.start <= self.end:
            return self.start <= moment < self.end
        return not self.end <= moment < self.start

    def __str__(self) -> str:
        return "off" if self.start == self.end else f"{self.start:%H:%M}-{self.end:%H:%M}"


def parse_hours(given: object) -> Hours:
    if isinstance(given, Hours):
        return given
    ends = given
    if isinstance(given, dict) and set(given) in ({"start", "end"}, {"from", "to"}):
        ends = [given.get("start", given.get("from")), given.get("end", given.get("to"))]
    elif isinstance(given, str):
        if given.strip().lower() in OFF:
            return Hours()
        ends = re.split(r"[-–]|\bto\b|\buntil\b", given.lower())
    if not isinstance(ends, list) or len(ends) != 2:
        raise ValueError("write a start and an end, such as 22:00-7:00, or `off`")
    return Hours(*map(parse_time_of_day, ends))


TimeOfDay = Annotated[time, PlainValidator(parse_time_of_day), PlainSerializer(time.isoformat)]
HoursOfDay = Annotated[Hours, PlainValidator(parse_hours), PlainSerializer(Hours.__str__)]
