"""What the claim, context and guard hooks take and return."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass

MAX_TURN_CHARACTERS = 2_000


@dataclass(frozen=True)
class Turn:
    id: int
    text: str
    speech_s: float = 0.0
    typed: bool = False
    addressed: bool = True  # False for speech that is probably background, such as a television
    asleep: bool = False  # only the plugins that stay awake are asked about such a turn


@dataclass(frozen=True)
class Reply:
    # Scripted words, or a stream of generated ones. Prepared while the turn is still a draft.
    speech: str | AsyncGenerator[str, None] = ""
    # The place for side effects: runs once the turn has ended, even if the reply is interrupted.
    # Words that it returns are spoken after `speech`.
    commit: Callable[[], Awaitable[str | None]] | None = None
    urgent: bool = False  # goes first, and no guard can silence it
    private: bool = False  # stays out of the chat history
    ignore: bool = False  # not meant for the robot, which carries on with what it was saying
    concern: str | None = None
    action: str | None = None


@dataclass(frozen=True)
class Clause:
    turn: Turn
    sentence: str  # the sentence so far, ending in the words about to be spoken
    complete: bool  # whether the sentence ends here
    generated: bool  # by a model, not from a script


@dataclass(frozen=True)
class Block:
    """Drop these words and the rest of the reply, and say this instead."""

    instead: str = ""


@dataclass(frozen=True)
class Hold:
    """Keep these words back and ask again with more of the sentence."""


Verdict = Block | Hold
