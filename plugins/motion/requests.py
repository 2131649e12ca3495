"""Recognise a request to move, or to keep still."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from companiond.naming import without_name, words
from companiond_plugins.motion.library import Move

STEP_M = 0.2


class Plea(Enum):
    KEEP_STILL = auto()
    MOVE_AGAIN = auto()
    LIST_MOVES = auto()
    HUG = auto()


@dataclass(frozen=True)
class Journey:
    name: str
    forward_m: float = 0.0
    turn: float = 0.0


Request = str | Journey | Plea  # text is the name of a move

_FILLER = (
    r"(?:ok|okay|all right|alright|right|well|so|hey|hi|hello|oh|and|just|please|now|then|thanks"
    r"|thank you|dear|love|robot|again|go on|come on|yes|no|once more|one more time"
    r"|(?:for|at|to|with) (?:me|us|everyone|everybody)|a (?:little )?bit|a little)"
)
_ASKING = (
    r"(?:(?:can|could|will|would|won t) you|you (?:can|may|should)|why don t you|let s"
    r"|i (?:want|need|d like|would like) (?:you to|to see you)|let me see you|show me how you"
    r"|(?:do you know how|are you able|try|time) to)"
)
_GO = r"(?:walk|step|move|roll|drive|take a step)"
_MOTION = r"(?:moving|waving|dancing|walking|turning|nodding|pointing|rolling|following me)"
_FIXED: dict[Request, str] = {
    Plea.KEEP_STILL: rf"(?:stop|quit) {_MOTION}(?: around| about| your \w+)?|(?:don t|do not) move"
    r"|(?:keep|stay|stand|sit|hold|be) still|freeze|halt|stay (?:there|where you are)",
    Plea.MOVE_AGAIN: r"you (?:can|may) move(?= again| now)|move(?= again)|unfreeze"
    r"|(?:start|carry on|keep) moving",
    Plea.LIST_MOVES: r"(?:what|which) (?:moves|movements|tricks) (?:can you do|do you know)"
    r"|(?:can you|are you able to) move",
    Plea.HUG: r"(?:hug|cuddle) me|(?:give me|(?:can|may) i have) a (?:big )?(?:hug|cuddle)",
    Journey("move forward", STEP_M): rf"{_GO} forwards?|come forwards?|walk",
    Journey("move back", -STEP_M): rf"{_GO} back(?:wards?)?|go backwards",
    Journey("turn left", turn=math.pi / 4): r"turn (?:to (?:the|your) )?left",
    Journey("turn right", turn=-math.pi / 4): r"turn (?:to (?:the|your) )?right",
    Journey("turn around", turn=math.pi): r"turn a?round",
}
_ONLY_FILLER = re.compile(rf"(?:{_FILLER}(?: |$))*")
# While the robot is in motion, any of these halts it, whoever it was said to.
_ALARM = re.compile(
    r"\b(?:stop\w*|halt|freeze|don t|careful|(?:watch|look) out|ow+|ouch|hurt\w*|let go|get off)\b"
)


def is_alarm(text: str) -> bool:
    return bool(_ALARM.search(" ".join(words(text))))


class Requests:
    """Only a whole sentence counts, so that "I can't stand up" is left to be talked about."""

    def __init__(self, moves: Mapping[str, Move], robot_name: str) -> None:
        self._name = robot_name
        # Keeping still comes first, so that no phrase can take its words. Then the owner's moves.
        wordings: dict[Request, str] = {Plea.KEEP_STILL: _FIXED[Plea.KEEP_STILL]}
        for name, move in reversed(list(moves.items())):
            if move.phrases:
                phrases = (without_name(phrase, robot_name) or phrase for phrase in move.phrases)
                wordings[name] = "|".join(map(re.escape, phrases))
        wordings |= _FIXED
        self._requests = list(wordings)
        choices = "|".join(f"({wording})" for wording in wordings.values())
        self._pattern = re.compile(
            rf"(?:{_FILLER} ){{0,6}}(?:{_ASKING} )?(?:{_FILLER} ){{0,3}}(?:{choices})"
            rf"(?: {_FILLER}){{0,6}}"
        )

    def find(self, text: str) -> list[Request]:
        """Those in the last sentence that says anything, as in "Stand up and wave"."""
        sentences = (without_name(each, self._name) for each in reversed(re.split("[.?!]", text)))
        for sentence in sentences:
            if (whole := self._match(sentence)) is not None:
                return [whole]
            if not _ONLY_FILLER.fullmatch(sentence):
                parts = [self._match(part) for part in re.split(" (?:and|then) ", sentence)]
                return [] if None in parts else [part for part in parts if part is not None]
        return []

    def _match(self, sentence: str) -> Request | None:
        match = self._pattern.fullmatch(sentence)
        return self._requests[match.lastindex - 1] if match and match.lastindex else None
