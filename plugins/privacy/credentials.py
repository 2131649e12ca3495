"""Answer a turn that tells or asks for a PIN, code or password, before anything can keep it."""

import re

from companiond import events
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, on
from companiond.turns import Reply, Turn

NOT_KEPT = "I don't keep passwords, codes or bank details. Please keep those to yourself."

_PASSWORD = r"pass ?(?:word|code|phrase)"
_NAME = (
    rf"\b(?:{_PASSWORD}|(?<!rolling )(?<!safety )(?<!drawing )pin|cv[vc]|key ?(?:safe|box|pad)"
    r"|(?<!post )(?<!postal )(?<!zip )(?<!area )(?<!dialling )(?<!dress )(?<!morse )"
    r"(?<!highway )code|combination(?! of)|lock ?box"
    r"|(?:card|account|security|insurance|alarm|safe|secret|passport) number)\b"
)
_DIGIT = (
    r"(?:\d|\b(?:zero|oh|nought|double|one|two|three|four|five|six|seven|eight|nine|ten|eleven"
    r"|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand)\b)"
)
# Not the year in "a pin was put in my hip in 1998", nor a time of day.
_NUMBER = re.compile(rf"(?P<when>\b(?:in|since|from|at|until) )?(?:{_DIGIT}[ ,-]*){{3,}}")
_TOLD = re.compile(
    r"(?:\d[ -]?){13}"
    rf"|\b{_PASSWORD}(?: (?:for|to|on|of)(?: [\w'-]+){{1,4}}?)?(?:'s| is| was|:| ?=)"
    r"(?! (?:not|too|so|very|wrong|hard|a|an|written)\b) \S"
    rf"|\b(?:chang\w+|set) (?:\w+ ){{1,2}}{_PASSWORD} to \S"
    rf"|\b(?:is|as) (?:my|our|the) (?:[\w-]+ )?{_PASSWORD}\b"
    rf"|\b(?:my|our) (?:[\w-]+ )?{_PASSWORD},? (?:it's|it is|which is|\w+, remember|\w*\d)"
)
_ASKED = re.compile(
    r"(?:\bwhat(?:'?s| is| was)?|\b(?:tell|remind) me(?: of)?"
    r"|(?:^|[,.] |\byou |\bplease )(?:know|remember|keep|save|store))"
    rf" (?:my|our|the|this) (?:[\w'-]+ ){{0,2}}?{_NAME}"
)


def _has_number(said: str) -> bool:
    return any(not number["when"] for number in _NUMBER.finditer(said))


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").replace("p.i.n.", "pin").split())


def tells_secret(text: str) -> bool:
    said = _plain(text)
    return bool(_TOLD.search(said) or (re.search(_NAME, said) and _has_number(said)))


class Secrets(Plugin):
    name = "secrets"
    order = 27  # after the safety net, and before reminders, memory and chat

    async def start(self) -> None:
        self._just_named = False  # "I have a new PIN." "It's 4821."

    @hookimpl
    async def claim(self, turn: Turn) -> Reply | None:
        said = _plain(turn.text)
        follows = self._just_named and _has_number(said)
        if turn.addressed and (follows or tells_secret(said) or _ASKED.search(said)):
            return Reply(NOT_KEPT, private=True)
        return None

    @on(events.ReplyBegan)
    async def follow(self, began: events.ReplyBegan) -> None:
        if began.heard:
            self._just_named = bool(re.search(_NAME, _plain(began.heard)))
