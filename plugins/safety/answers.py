"""What the person's words mean as an answer to the robot's question."""

import re
from enum import Enum, auto

from companiond.naming import without_name


class Answer(Enum):
    YES = auto()
    NO = auto()
    UNCLEAR = auto()  # mumbled, at odds with itself, or a request to say it again
    OTHER = auto()  # about something else


_FILLERS = r"(?:(?:oh|um|er|erm|uh|ah|well|hmm|i said|actually|sorry) )*"
_WELL = r"(?:fine|ok|okay|all right|alright|good|well|safe|grand|better)"
_YES = re.compile(
    rf"{_FILLERS}(?:yes|yeah|yea|yep|yup|ya|yah|aye|uh huh|mm hmm|mhm|of course|definitely|hurry"
    r"|i think so|i suppose|i guess|maybe|perhaps|sometimes|a bit|a little|i dont know|dunno"
    r"|(?:im )?not sure|go ahead|go on|do it|please do|(?:please )?(?:get|call|tell|send) some\w+"
    r"|(?:please|ok|okay|sure|all right|i do|i am|i have|(?:he|she|they|it) (?:is|are|does|do|did))"
    r"(?: please| then)?$)\b"
)
_NO = re.compile(
    rf"{_FILLERS}(?:no(?! one| idea)|nope|nah|nay|naw|know$|not (?:really|at all|now|today)"
    r"|(?:certainly|of course|definitely) not|i dont think so|i dont$|im not$|never ?mind|cancel)\b"
)
_ALL_IS_WELL = re.compile(
    rf"\b(?:(?:im|i am|its|it is|everythings|everything is|i feel|all) "
    rf"(?:\w+ly |quite |just )?{_WELL}"
    r"|false alarm|(?:only|just|was) (?:joking|kidding|playing|pretending|a joke)|no need"
    r"|(?:dont|do not) (?:need|want) (?:any )?help"
    r"|(?:it|that) was the (?:tv|telly|television|radio)"
    r"|you misheard|didnt (?:say|mean) (?:that|it))\b"
)
_NOT_WELL = re.compile(rf"\b(?:not|dont feel|dont think im) (?:very |really |feeling )?{_WELL}\b")
_AGAIN = re.compile(r"(?:what|eh|huh|sorry)$|.*\b(?:pardon|again|repeat|louder|hear|speak up)\b")
_ANY_NEWS = re.compile(
    r"\b(?:(?:is|are) (?:any|some)(?:one|body) (?:coming|on the way)|is help (?:coming|on)"
    r"|(?:are they|is he|is she|is the ambulance|is an ambulance|whos|who is) (?:coming|on the way)"
    r"|(?:did|have) you (?:tell|told|call|called|ring|rung|send|sent|reach|reached|get|got) "
    r"(?:any|some|them|him|her|help|through|the message|a message|an ambulance|my)\w*"
    r"|(?:has|have) \w+ been told|who (?:did|have) you (?:tell|told))\b"
)


def _plain(text: str, robot_name: str) -> str:
    return without_name(re.sub("['’]", "", text), robot_name)


def read_answer(text: str, robot_name: str) -> Answer:
    words = _plain(text, robot_name)
    if _NOT_WELL.search(words):
        return Answer.YES
    no = _NO.match(words)
    yes = re.search(r"\byes\b", words) if no else _YES.match(words)
    if no or _ALL_IS_WELL.search(words):
        return Answer.UNCLEAR if yes else Answer.NO
    if yes:
        return Answer.YES
    # One stray word is more likely a misheard "yes" than a change of subject.
    return Answer.UNCLEAR if len(words.split()) < 2 or _AGAIN.match(words) else Answer.OTHER


def withdraws(text: str, robot_name: str) -> bool:
    """Whether the person says that no help is needed after all."""
    words = _plain(text, robot_name)
    return bool(_ALL_IS_WELL.search(words) and not _NOT_WELL.search(words))


def asks_for_news(text: str, robot_name: str) -> bool:
    """Whether the person wants to know what became of the alert."""
    return bool(_ANY_NEWS.search(_plain(text, robot_name)))
