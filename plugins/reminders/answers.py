"""Read what the person says about a reminder. When in doubt, it has not been done."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from companiond_plugins.reminders.clock_phrases import NUMBER, PART
from companiond_plugins.reminders.medicine import is_swallowed


class Answer(Enum):
    DONE = auto()
    YES = auto()
    OKAY = auto()  # heard, but not yet done
    NO = auto()
    UNSURE = auto()


@dataclass(frozen=True)
class Mention:
    thing: str
    part: str | None  # of the day, if one was named
    earlier: bool = False  # it may have been another dose
    verb: str = "take"

    @property
    def is_pronoun(self) -> bool:
        return self.thing in ("it", "that", "them", "them all", "all of them")

    @property
    def is_taking(self) -> bool:
        return bool(re.search("tak|took|swallow", self.verb))


_YES = r"(?:yes|yeah|yep|yup|aye|of course|uh huh|sure|certainly)"
_POLITE = r"(?:thanks|thank you(?: very much)?|dear|love|please|oh|well|um|uh|er|sorry)"
_OKAY = r"(?:ok|okay|all ?right|right|righto|fine|got it|will do|good)"
_LEAD = rf"(?:(?:{_YES}|{_POLITE}|{_OKAY}|and|so|but|don't worry|it's (?:ok|okay|all right)) )*"
_ANSWERS = {
    Answer.UNSURE: (
        r"(?:i )?(?:(?:don't|do not|can't|cannot) (?:know|remember|recall)(?: if .*)?"
        r"|(?:i'm |am )?not sure(?: if .*)?|think (?:so|i .*)|forget|maybe|perhaps|probably"
        r"|might have)"
    ),
    Answer.NO: (
        r"(?:no |nope )*(?:no|nope|not yet|not now|(?:i )?(?:haven't|have not|didn't|did not"
        r"|don't think so|forgot|don't want (?:to|it|them)|won't)"
        r"(?: (?:taken|done|had|take|do) (?:it|them|that))?(?: yet)?)"
    ),
    Answer.DONE: (
        r"(?:(?:it's|that's|it is|they're|i'm|i've|i have|i) )?(?:all |just |already )*"
        r"(?:done|finished|taken|did)(?: it| that| them| so)?(?: now| already)?"
        r"|i (?:already |just )?have"
    ),
    Answer.YES: _YES,
    Answer.OKAY: (
        rf"{_OKAY}|thanks|thank you|(?:i will|i'll|i'm (?:going|about) to)"
        r"(?: (?:do|take|have|get) (?:it|them|that|(?:my|the) \w+))?"
        r"(?: now| soon| later| in a (?:minute|moment|bit))?"
        r"|in a (?:minute|moment|bit)|later|i'm (?:doing|taking) (?:it|them)(?: now)?"
    ),
}
_WHEN = (
    rf"already|now|just now|today|yet|earlier|this {PART}|tonight|as usual|like you said|on time"
    r"|(?:with|after|before|at) (?:my |some |a glass of )?"
    r"(?:breakfast|lunch|dinner|tea|water|food)"
    rf"|at {NUMBER}(?: \w+)?(?: o'clock| [ap] ?m)?"
    rf"|(?:\w+ ){{1,3}}(?:minutes?|moment|while|hours?) ago|{_POLITE}"
)
_THING = (
    r"(?P<thing>it|them(?: all)?|(?:all )?(?:of )?(?:[\w']+ ){0,4}?[\w']+)(?: in)?"
    rf"(?P<when>(?: (?:{_WHEN})){{0,4}})"
)
_SOON = r"(?:just |already |now )*"
_TAKEN = re.compile(
    rf"{_LEAD}(?:i (?:have|did) )?(?:(?:i've|i have|i) )?{_SOON}"
    rf"(?P<verb>taken|took|had|used|done|did take|did|swallowed|put in|put) {_THING}"
)
_NOT_TAKEN = re.compile(
    rf"{_LEAD}(?:no )*i(?: haven't| have not|'ve not| didn't| did not| forgot to)(?: yet)? "
    rf"(?P<verb>taken|take|had|have|used|use) {_THING}"
)
_ASKED = re.compile(
    rf"\b(?:(?:did|have|haven't|didn't) i"
    r"|(?:know|remember|recall|forg[eo]t|forgotten|sure|tell me|wonder|check)"
    rf" (?:if|whether) i(?:'ve| have)?) {_SOON}"
    r"(?:remember(?:ed)? to |forget to |last )?"
    rf"(?P<verb>take|taken|took|have|had|use|used|do|done|put in) {_THING}(?: or not)?$"
)
# With any of these, the words are about something other than one dose, duly taken.
_DOUBTFUL = re.compile(
    r"\b(?:no|not|none|too|wrong|extra|twice|double|again|more|half|some|but|yesterday|last|to|out"
    r"|off|back|away|with|from|enough|delivered|changed|stolen|checked|his|her|their|ago|before"
    r"|for|in|on|about|and|i|a lot|of(?! my| them| the))\b"
)


def plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+(?:'\w+)?", text.lower()))


def read_answer(text: str) -> Answer | None:
    """For an utterance that is an answer and nothing more."""
    words = plain(text)
    for answer, pattern in _ANSWERS.items():
        if re.fullmatch(rf"{_LEAD}(?:{pattern})(?: {_POLITE})*", words):
            is_question = text.endswith("?") and answer in (Answer.DONE, Answer.YES)
            return None if is_question else answer
    return None


def read_taken(text: str) -> Mention | None:
    return None if text.endswith("?") else _mention(_TAKEN.fullmatch(plain(text)))


def read_not_taken(text: str) -> Mention | None:
    return _mention(_NOT_TAKEN.fullmatch(plain(text)))


def read_question(text: str) -> Mention | None:
    words = plain(text)
    tagged = re.sub(r" (?:didn't|haven't|did|have) i$", "", words)
    is_question = tagged != words or text.endswith("?")
    match = _ASKED.search(words) or (_TAKEN.fullmatch(tagged) if is_question else None)
    return _mention(match, doubt=False)


def _mention(match: re.Match[str] | None, doubt: bool = True) -> Mention | None:
    if not match or (doubt and _DOUBTFUL.search(match["thing"])):
        return None
    if is_swallowed(match["thing"]) and not re.search("tak|took|ha|swallow", match["verb"]):
        return None  # "I used my tablet"
    said = match["thing"] + match["when"].replace("breakfast", "morning")
    part = re.search(PART, said)
    earlier = re.search(r"earlier|\bat \w|hour|while|lunch", match["when"])
    return Mention(
        match["thing"], part and part[0].replace("night", "evening"), bool(earlier), match["verb"]
    )
