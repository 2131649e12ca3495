"""Recognise a request about the robot's own voice."""

import re
from enum import Enum, auto


class Request(Enum):
    LOUDER = auto()
    QUIETER = auto()
    SLOWER = auto()
    FASTER = auto()
    REPEAT = auto()


_COURTESY = re.compile(
    r"\b(?:please|oh|um|uh|sorry|i'm sorry|dear|just|hey|okay|ok|now|thanks|thank you|for me|"
    r"(?:can|could|would|will) you|i need you to|try to|a (?:little |wee )?bit|a little|a lot|"
    r"much|even|slightly|really|very|far|way)\b"
)
_TALK = r"(?:(?:speak|talk|be|go|say it|say that|make it|make your voice) )?"
_SOUND = r"(?:it|that|yourself|(?:the|your) (?:volume|sound|voice))"
_TOO = r"(?:(?:you're|you are|that's|that is|it's|it is) )?(?:(?:talking|speaking|going) )?too"
_NOT_SO = r"(?:not|don't (?:talk|speak|be|go)) so"
_PATTERNS = {
    Request.LOUDER: rf"{_TALK}(?:louder|more loudly)|speak up|turn {_SOUND} up|turn up {_SOUND}"
    rf"|volume up|{_TOO} (?:quiet|soft)(?:ly)?|i (?:can't|cannot|can hardly|can barely) hear you(?: well)?",
    Request.QUIETER: rf"{_TALK}(?:quieter|softer|more (?:quietly|softly))|turn {_SOUND} down"
    rf"|(?:turn down|lower) {_SOUND}|volume down|(?:{_TOO}|{_NOT_SO}) loud(?:ly)?|don't shout",
    Request.SLOWER: rf"{_TALK}(?:slower|(?:more )?slowly)|slow down"
    rf"|(?:{_TOO}|{_NOT_SO}) (?:fast|quick(?:ly)?)",
    Request.FASTER: rf"{_TALK}(?:faster|quicker|more quickly)|speed up|(?:{_TOO}|{_NOT_SO}) slow(?:ly)?",
    Request.REPEAT: r"say (?:(?:that|it) )?(?:again|one more time|once more)|repeat(?: that| it| yourself)?"
    r"(?: again)?|(?:i beg your )?pardon(?: me)?|come again|what(?: did you say| was that)?"
    r"|i didn't (?:hear|catch) (?:that|you|what you said)",
}


def recognise(text: str, robot_name: str) -> list[Request]:
    """The requests in a turn that holds nothing else, as in "Slower, and say that again"."""
    text = text.lower().replace("’", "'").replace(robot_name.lower(), " ")
    words = " ".join(_COURTESY.sub(" ", re.sub(r"[^\w']+", " ", text)).split())
    requests = []
    while words:
        matches = [
            (match.end(), request)
            for request, pattern in _PATTERNS.items()
            if (match := re.match(rf"(?:(?:and|but) )?(?:{pattern})(?: |$)", words))
        ]
        if not matches:
            return []
        end, request = max(matches, key=lambda pair: pair[0])
        requests.append(request)
        words = words[end:]
    return list(dict.fromkeys(requests))
