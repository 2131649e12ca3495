"""Understand "go to sleep". The core does the sleeping and the waking."""

import re

from companiond import events
from companiond.hooks import hookimpl
from companiond.naming import without_name
from companiond.plugin import Plugin
from companiond.turns import Reply, Turn

_FILLER = (
    r"(?:ok|okay|all right|alright|right|well|so|hey|oh|and|just|please|now|then|thanks|thank you"
    r"|good ?night|night night|goodbye|bye|dear|love|robot|for (?:now|a bit|a while|the night))"
)
_ASKING = (
    r"(?:(?:can|could|will|would) you|you (?:can|may|should|must|need to|have to)"
    r"|i (?:want|need|d like|would like) you to|(?:it s |it is )?time (?:for you )?to)"
)
_COMMAND = (
    r"(?:go (?:back |off )?(?:to|2) sleep|go asleep|stop (?:listening|watching)(?: to)?(?: me| us)?"
    r"(?: and (?:listening|watching))?|(?:don t|do not) listen|(?:go (?:in)?to |enter )?"
    r"(?:sleep|privacy) mode|(?:give (?:me|us)|(?:i|we) (?:want|need|d like|would like))"
    r" (?:some |a bit of |a little )?privacy)"
)
# A whole sentence, so that "I can't go to sleep" is left to be talked about.
_REQUEST = re.compile(rf"(?:{_FILLER} )*(?:{_ASKING} )?(?:{_FILLER} )*{_COMMAND}(?: {_FILLER})*")


def asks_for_sleep(text: str, name: str) -> bool:
    return any(_REQUEST.fullmatch(without_name(each, name)) for each in re.split(r"[.?!]", text))


class SleepPlugin(Plugin):
    name = "sleep"
    order = 25

    @hookimpl
    async def claim(self, turn: Turn) -> Reply | None:
        robot = self.robot.config.robot
        if not asks_for_sleep(turn.text, robot.name):
            return None
        words = "Going to sleep."
        if getattr(getattr(self.robot.config.plugins, "safety", None), "enabled", False):
            words += " I will still listen for a call for help."
        words += f" To wake me, say: {robot.name}, {robot.wake_phrase}."
        return Reply(words, self._go_to_sleep, private=True)

    async def _go_to_sleep(self) -> None:
        self.robot.publish(events.GoToSleep())
