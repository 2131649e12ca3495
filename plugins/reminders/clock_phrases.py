"""Numbers and times of day, as people say them and as a recogniser writes them."""

import re
from dataclasses import dataclass
from typing import Any

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(f"{_ONES} {_TEENS}".split(), start=1)}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), start=2)}
ONES, TEENS, TENS = (f"(?:{words.replace(' ', '|')})" for words in (_ONES, _TEENS, _TENS))
NUMBER = rf"(?:\d{{1,3}}(?!\d)|(?:{TENS}(?:[ -]{ONES})?|{TEENS}|{ONES})\b)"
PART = "(?:morning|afternoon|evening|night)"
NOON = 12 * 60

_CLOCK = (
    r"(?:(?:(?P<lead>half|(?:a )?quarter|five|ten|twenty(?:[ -]five)?|5|10|20|25"
    rf"|{NUMBER}(?: minutes?|(?= pas)))[ -]"
    r"(?P<way>past|passed|after|to|till|before)|(?P<half>half))[ -])?"
    rf"(?:(?:(?:12|twelve) )?(?P<named>noon|mid-?day|midnight)|(?P<packed>\d{{3,4}})(?!\d)"
    rf"|(?P<hour>{NUMBER})(?:(?P<mark>[:.])(?P<digits>\d\d)(?::(?P<seconds>\d\d))?"
    rf"|[ -](?P<words>oh? {ONES}|\d\d|{TENS}(?:[ -]{ONES})?|{TEENS})\b)?)"
    r"(?P<oclock> ?o[' ]? ?clock)?(?: ?(?P<half_day>[ap])\.? ?m\b\.?)?(?!\w)"
    rf"(?: (?:in the|at) (?P<part>{PART})\b)?(?: sharp)?"
)
_FIRST = re.compile(
    r"(?<![\w:.£$€])(?P<at>(?:at|by|around|(?:(?<=reminder )|(?<=alarm )|(?<=it ))(?:for|to)"
    rf"|when it(?:'s| is)) (?:about |around |exactly )?)?{_CLOCK}",
    re.IGNORECASE,
)
_ANOTHER = re.compile(rf"(?:,? and|,)(?: again| then)? (?:at )?{_CLOCK}", re.IGNORECASE)
# What may follow a bare hour. Anything else makes it a count: "at 5 Mill Lane".
_AFTER_AN_HOUR = re.compile(
    r"\s*(?:$|[,.?!;\0]|(?:to|that|about|on|in|at|and|or|so|if|for|with|before|after|please|remind"
    r"|can|could|will|would|i|instead|not|then|thanks?|because|when)\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ClockTime:
    minutes: int  # since midnight or, unless it is certain, perhaps since noon
    certain: bool = False
    in_figures: bool = False
    seconds: int = 0

    def during(self, part: str) -> "ClockTime":
        if self.certain:
            return self
        minutes = self.minutes % NOON
        small_hours = minutes < {"night": 5 * 60, "evening": 60}.get(part, 0)
        early = part == "morning" or small_hours
        return ClockTime(minutes + NOON * (not early), True, seconds=self.seconds)


@dataclass(frozen=True)
class Phrase:
    """A stretch of text, and the fields of a `When` that it gives."""

    start: int
    end: int
    fields: dict[str, Any]


def number(text: str) -> int:
    words = re.findall(r"\d+|[a-z]+", text.lower())
    return sum(int(word) if word.isdigit() else _VALUES.get(word, 0) for word in words)


def find_clock_times(text: str) -> list[Phrase]:
    """Each run of times, such as "at 8am and 8pm". A NUL stands for any other time phrase."""
    phrases: list[Phrase] = []
    for first in _FIRST.finditer(text):
        if (phrases and first.start() < phrases[-1].end) or not _is_a_time(first, first["at"]):
            continue
        matches = [first]
        while (more := _ANOTHER.match(text, matches[-1].end())) and _is_a_time(more, "and"):
            matches.append(more)
        times = tuple(map(_read, matches))
        fields = {"times": times} if all(times) else {"times": (), "garbled": True}
        phrases.append(Phrase(first.start(), matches[-1].end(), fields))
    return phrases


def _is_a_time(match: re.Match[str], introduced: str | None) -> bool:
    before, after = match.string[: match.start()], match.string[match.end() :]
    way = (match["way"] or "").lower()
    plain = match["oclock"] or match["half_day"] or match["named"] or match["mark"] == ":"
    if plain or way in ("past", "passed") or "quarter" in (match["lead"] or "").lower():
        # "My 8 o'clock pills" names the pills.
        return bool(introduced) or not re.search(r"(?i)\b(?:my|the|your) $", before)
    if introduced:
        is_minutes = way or match["half"] or match["mark"] or match["words"] or match["part"]
        return bool(is_minutes or _AFTER_AN_HOUR.match(after))
    return False


def _read(match: re.Match[str]) -> ClockTime | None:
    written = match["packed"] or match["hour"] or ""
    if match["named"]:
        hour, minute = (0 if match["named"].lower() == "midnight" else 12), 0
    elif match["packed"]:
        hour, minute = divmod(int(written), 100)
    else:
        hour, minute = number(written), number(match["digits"] or match["words"] or "")
    lead = (match["lead"] or match["half"] or "").lower()
    offset = 30 if lead == "half" else 15 if "quarter" in lead else number(lead)
    half_day, seconds = (match["half_day"] or "").lower(), int(match["seconds"] or 0)
    if hour > 23 or max(minute, offset, seconds) > 59 or (half_day == "a" and hour > 12):
        return None
    backwards = (match["way"] or "").lower() in ("to", "till", "before")
    minutes = (hour * 60 + minute + (-offset if backwards else offset)) % (2 * NOON)
    if half_day:
        return ClockTime(minutes % NOON + NOON * (half_day == "p"), True, seconds=seconds)
    certain = bool(match["named"]) or hour > 12 or written.startswith("0")
    found = ClockTime(minutes, certain, bool(match["mark"] or match["packed"]), seconds)
    return found.during(match["part"].lower()) if match["part"] else found
