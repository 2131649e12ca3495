"""How facts are said back. Always as what the person said, since it may have been misheard."""

from collections.abc import Sequence
from datetime import datetime

from companiond_plugins.memory.facts import Fact
from companiond_plugins.memory.values import RELATIVE_TIME
from companiond_plugins.memory.words import addressed_back

UNKNOWN = "I don't know. If you tell me, I will remember."
NOTHING_YET = "I don't know anything about you yet. Tell me about yourself, and I will remember."
FORGOTTEN = "All right. I have forgotten that."
NOTHING_TO_FORGET = "I have nothing kept about that."
NOTHING_RECENT = "What should I forget? You can say, for example, forget about my holiday."
ASK_FORGET_ALL = "Shall I forget everything that you have told me? Say yes if you are sure."
FORGOTTEN_ALL = "All right. I have forgotten everything that you told me."
KEPT_ALL = "All right. I have not forgotten anything."
WITHDRAWN = "Sorry about that. I have forgotten it. Please tell me what is right."
FULL = "My memory is full, so I could not keep that. You can ask me to forget something."


def _stale(fact: Fact, now: datetime) -> str:
    """The day it was told, if a word such as "tomorrow" would now mislead."""
    if fact.told.date() == now.date() or not RELATIVE_TIME.search(fact.text):
        return ""
    year = f" {fact.told.year}" if fact.told.year != now.year else ""
    return f"{fact.told:%A} {fact.told.day} {fact.told:%B}{year}"


def recited(facts: Sequence[Fact], now: datetime) -> str:
    sentences = []
    for index, fact in enumerate(facts):
        text = addressed_back(fact.text)
        if day := _stale(fact, now):
            sentences.append(f"On {day} you told me that {text}.")
        else:
            sentences.append(
                f"{text[0].upper()}{text[1:]}." if index else f"You told me that {text}."
            )
    return " ".join(sentences)


def unknown(related: Fact | None, now: datetime) -> str:
    return f"I don't know that. {recited([related], now)}" if related else UNKNOWN


def bereaved(death: Fact, now: datetime) -> str:
    return f"I'm so sorry. {recited([death], now)} I am here, if you would like to talk."


def summary(name: str, facts: Sequence[Fact], more: int, now: datetime) -> str:
    if not facts:
        return f"I know that your name is {name}, and nothing else yet." if name else NOTHING_YET
    rest = f" I know {more} more thing{'s' * (more > 1)}. Ask what else, if you want to hear."
    return recited(facts, now) + (rest if more else "")


def noted(texts: Sequence[str], replacing: bool) -> str:
    opening = "Thank you. I have corrected that:" if replacing else "I will remember that"
    return f"{opening} {', and '.join(addressed_back(text) for text in texts)}."


def note_for_chat(fact: Fact, now: datetime) -> str:
    day = _stale(fact, now)
    return f'I told you {f"on {day}" if day else "before"}: "{fact.text}."'
