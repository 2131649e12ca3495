"""The kinds of answer that a question can want, and how each looks in a sentence."""

import re

from companiond_plugins.memory.vocabulary import COLOURS, MONTHS, NUMBERS, WEEKDAYS


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_NUMBER = rf"(?:\d+(?:[:.]\d+)?|{_any_of(NUMBERS)}(?:[- ]{_any_of(NUMBERS)})*)"
_CALENDAR = _any_of(f"{MONTHS} {WEEKDAYS}")
_PROPER = rf"(?!I\b|(?i:{_CALENDAR})s?\b)[A-Z][\w-]+"

# Spans that one word or phrase can replace, as in "No, it's in July".
SPANS = {
    "month": re.compile(rf"\b{_any_of(MONTHS)}\b", re.I),
    "weekday": re.compile(rf"\b{_any_of(WEEKDAYS)}s?\b", re.I),
    "colour": re.compile(rf"\b{_any_of(COLOURS)}\b", re.I),
    "number": re.compile(rf"\b{_NUMBER}(?:st|nd|rd|th)?\b", re.I),
    "name": re.compile(
        rf"(?<= ){_PROPER}(?: {_PROPER})*(?![\w'])|(?<=called )\w+|(?<=name is )\w+"
    ),
}
# Words whose meaning depends on the day that they were said.
RELATIVE_TIME = re.compile(
    r"\b(?:today|tonight|tomorrow|yesterday|ago|just"
    rf"|(?:last|next|this) (?:night|week(?:end)?|month|year|morning|afternoon|evening|{_CALENDAR})"
    rf"|on {_any_of(WEEKDAYS)})\b",
    re.I,
)
EVIDENCE = {
    "name": re.compile(rf"\b(?:called|named|names?|call)\b|\s{_PROPER}|^{_PROPER} (?:is|was)\b"),
    "time": re.compile(
        rf"{RELATIVE_TIME.pattern}|\d|\b(?:{_CALENDAR}|(?:at|in|past|to) {_NUMBER}|o'clock|noon"
        r"|spring|summer|autumn|winter|christmas|easter|morning|afternoon|evening|night"
        r"|week(?:end)?|month|year|day|every|when|after|before|during|\w+time)s?\b",
        re.I,
    ),
    "place": re.compile(
        r"\b(?:in|at|on|to|from|near|under|behind|by|beside|inside|above|opposite|down|up) "
        rf"(?!(?:the )?(?i:{_CALENDAR})|\d{{4}})"
        rf"|\b(?:upstairs|downstairs|abroad|next door|outside)\b|\b(?:visit\w*|was|is) {_PROPER}"
    ),
    "age": re.compile(
        rf"\b(?:is|am|are|was|be|turn\w*|aged?)(?: \w+)? {_NUMBER}\b"
        rf"|{_NUMBER}[- ](?:year|month)s?[- ]old",
        re.I,
    ),
    "number": re.compile(rf"\b(?:{_NUMBER}|a|an|no|twins?|twice|once)\b|\d", re.I),
    "colour": SPANS["colour"],
    "job": re.compile(
        r"\b(?:work\w*|job|career|retired|(?:is|was|am|be|became|as) an? (?!(?:bit|little|lot)\b))",
        re.I,
    ),
}
