"""Read a request for a reminder: what it is about, and what was said about when."""

import re
from dataclasses import dataclass, replace

from companiond_plugins.reminders.clock_phrases import PART, Phrase
from companiond_plugins.reminders.phrases import blanked, find_phrases
from companiond_plugins.reminders.when import When

_ASKING = re.compile(
    r"\b(?:(?:remind|mind reminding|^mind|^reminds(?= me (?:to|at|in|on|every) ))"
    r" (?:me|us)|(?:set|add|make|create|put|schedule|give|need|want|like|have)(?: me| up"
    r"| in)* (?:an?|another|my|the) (?:new |daily |little )?reminder|(?:be reminded|need reminding)"
    r"|(?:don't|do not) let me forget|make sure (?:that )?I (?:don't forget|remember)"
    r"|help me (?:to )?remember(?= to)|give me a (?:nudge|shout)|^reminder"
    r"|(?P<wake>wake me(?: up)?)|(?P<alarm>set (?:me )?(?:an|the|my) alarm)"
    r"|(?P<timer>(?:set|start) (?:me )?(?:an?|the) (?:[\w-]+ ){0,3}?timer)"
    r"|(?P<tell>(?:tell me|let me know)(?= when it(?:'s| is) | at | in | every )))\b",
    re.IGNORECASE,
)
# "You remind me of my son", "don't remind me", "they used to remind me".
_NOT_ASKING = re.compile(
    r"(?:(?<!can )(?<!could )(?<!will )(?<!would )(?<!n't )\byou|\b(?:they|those|these|that|which"
    r"|who|don't|do not|not|never|didn't|did you|used to|forgot to|(?:has|had|have|need|try) to"
    r"|(?:s?he|it|they|nobody)(?:'ll|'d| will| would| can| did| does)|how (?:do I|to|can I)))"
    r"(?: always| often| really| do| ever)? $",
    re.IGNORECASE,
)
# What comes before an order, as against a remark such as "the birds wake me at five".
_ORDERING = re.compile(
    r"(?:^|[,.!?\0]|\b(?:please|just|and|so|then|now|oh|ok|okay|you to"
    r"|(?:can|could|will|would) you))\s*$",
    re.IGNORECASE,
)
_RECALLING = re.compile(r"\W*(?:again\W+)?(?:what|who|where|when|why|how|which|of|if)\b", re.I)
_LINK = re.compile(r"\b(?:to|that|about|of|for)\b", re.IGNORECASE)
_EDGE = (
    r"(?:[\s,.!?;:-]|\b(?:please|thanks|thank you|ok|okay|hey|hello|oh|um|uh|er|well|so|and|also"
    r"|again|dear|love|starting|from|(?:can|could|will|would) you|I(?:'d like| want| need) you to"
    r"|I|I'd|if you (?:can|would))\b)"
)
_AROUND_A_TIME = re.compile(
    rf"(?:{_EDGE}|\b(?:no|yes|not|sorry|actually|said|meant?|make|change|move|it|it's|that|that's"
    r"|to|for|the|in|at|on|one|instead|then|let's say|say|maybe|how about|would be|is|fine|good"
    r"|remind me|of course)\b|')*",
    re.IGNORECASE,
)
_DEFAULT_TEXT = {
    "wake": "wake up",
    "alarm": "your alarm",
    "timer": "your timer",
    "tell": "the time",
}


@dataclass(frozen=True)
class Request:
    text: str = ""
    link: str = ""
    when: When = When()  # noqa: RUF009 (frozen)


def tidy(text: str, robot: str = "") -> str:
    """One line of printable text, without the robot's name as a form of address."""
    text = "".join(filter(str.isprintable, " ".join(text.replace("’", "'").split())))
    name = re.escape(robot)
    return re.sub(rf"(?i)^(?:\w+,? )?{name}\b\W*|, {name}\b(?=\W*$|,)", "", text) if robot else text


def read_request(text: str) -> Request | None:
    asking = _ASKING.search(text)
    if not asking or _NOT_ASKING.search(text[: asking.start()]):
        return None
    phrases = find_phrases(text)
    rest = blanked(text, phrases)
    recalling = _RECALLING.match(rest, asking.end())
    is_order = _ORDERING.search(blanked(text, phrases, "\0")[: asking.start()])
    if recalling and not (recalling[0].lower().endswith("of") and phrases and is_order):
        return None
    link = _LINK.search(rest, asking.end())
    phrases = _about_the_reminder(phrases, link.start() if link else len(text), link and link[0])
    if asking.lastgroup in ("wake", "tell") and not (phrases and is_order):
        return None
    if asking.lastgroup == "tell" and not (link or "when" in text.lower()):
        return None
    rest = blanked(text, phrases)
    request = _subject(rest[asking.end() :], When().amended(phrases))
    if request.text.lower() in ("", "it", "that", "this", "do it", "do that", "do so"):
        # "I have to ring Sue at three. Can you remind me?"
        request = _subject(rest[: asking.start()], request.when, default_link="that")
    if asking.lastgroup and not request.text:
        link_word = "to" if asking.lastgroup == "wake" else "about"
        return replace(request, text=_DEFAULT_TEXT[asking.lastgroup], link=link_word)
    return request


def read_subject(text: str, when: When) -> Request:
    """The answer to "what shall I remind you about?", which may also say when."""
    phrases = [] if when.times or when.delay else find_phrases(text)
    return _subject(blanked(text, phrases), when.amended(phrases))


def read_time(text: str) -> list[Phrase]:
    """The phrases of an utterance that says when and nothing else."""
    text = re.sub(rf"(?i),? not (?:in the |at )?(?:{PART}|[\w:]+)\W*$", "", text)
    text = re.sub(
        r"(?i)^\W*([ap])\.? ?m\b", lambda m: "morning" if m[1] in "aA" else "afternoon", text
    )
    lead = _AROUND_A_TIME.match(text)
    bare = text[lead.end() if lead else 0 :]
    for candidate in (
        text,
        f"at {text}",
        f"at {bare}",
        f"in {bare}",
        f"in the {bare}",
        f"on the {bare}",
    ):
        phrases = find_phrases(candidate)
        if phrases and _AROUND_A_TIME.fullmatch(blanked(candidate, phrases)):
            return phrases
    return []


def _about_the_reminder(phrases: list[Phrase], link_at: int, link: str | None) -> list[Phrase]:
    """In "remind me at two that the nurse comes at three", three belongs to the nurse."""
    chosen = [phrase for phrase in phrases if phrase.start < link_at]
    if any("delay" in each.fields for each in chosen) or (chosen and link == "that"):
        return chosen
    for phrase in reversed(phrases[len(chosen) :]):
        taken = {name for each in chosen for name in each.fields}
        taken |= {"delay"} if "times" in taken else {"times"} if "delay" in taken else set()
        if not taken & set(phrase.fields) - {"unit", "interval"} or (
            "unit" in phrase.fields and "unit" not in taken
        ):
            chosen.append(phrase)
    if any("early" in each.fields for each in chosen):
        return [each for each in chosen if "times" not in each.fields]
    return sorted(chosen, key=lambda phrase: phrase.start)


def _subject(text: str, when: When, default_link: str = "") -> Request:
    text = re.sub(r" ([,.])", r"\1", " ".join(text.split()))
    keeps_i = _EDGE.replace("|I|I'd|", "|")
    text = re.sub(rf"(?i)^{keeps_i}+", "", text)
    while (shorter := re.sub(rf"(?i){_EDGE}$", "", text)) != text:
        text = shorter
    must = r"(?:that )?I(?: need to| have to| must| should|'ve got to| have got to| want to)|to"
    if start := re.match(rf"(?i)(?:(?P<to>{must})|(?P<that>that)|about|of|for)(?: |$)", text):
        return Request(text[start.end() :], start.lastgroup or "about", when)
    if re.match(r"(?i)(?:I|it|we|s?he|they|there)\b", text):
        default_link = "that"
    return Request(text, default_link, when)
