"""Tell a question about the person's own life from any other, and work out what it asks."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from companiond_plugins.memory import statements, words
from companiond_plugins.memory.vocabulary import FIRST_PERSON
from companiond_plugins.memory.words import Mention, Word

_LEAD = re.compile(
    r"(?:please,? |(?:can|could|would|will) you (?:please )?(?=tell|remind|remember|recall|say)"
    r"|(?:do you (?:still |happen to )?)?(?:remember|recall|know),? "
    r"|(?:tell|remind) me,? (?:again,? )?|I (?:have )?(?:forgotten|forget|can not remember),? "
    r"(?=wh|how)|say (?=wh)|(?:did|have) I (?:ever )?(?:tell|told) you )+",
    re.I,
)
_ASIDE = re.compile(
    r" (?:is|was) it that| (?:did|have) I (?:tell you|told you|say|said|mention)(?: that)?(?= \w)"
    r"| I (?:told you|said)(?: about)?|,? (?:again|please|do you (?:remember|know))(?=\W*$)"
    r"|, my (?:dear|friend|love)\b",
    re.I,
)
_TOPIC = re.compile(
    r"(?:what (?:else )?(?:(?:do|can) you (?:know|remember|tell me)"
    r"|(?:did|have) I (?:tell|told) you|did I say|you (?:know|remember))|anything|something"
    r"|everything)? ?about (.+)",
    re.I,
)
_WH = re.compile(
    r"(?:(?:in|on|at|for|to|with) )?(?:what|where|when|who|whose|which|how|why)\b", re.I
)
_YES_OR_NO = re.compile(r"(?:do|does|did|is|are|am|was|were|have|has|if|whether)\b", re.I)
_ADVICE = re.compile(
    r"\b(?:you|your|should|shall|could|would|might|ought|must|need|supposed to|have to"
    r"|talking about|if(?! I| my)|wrong|can (?:I|we|my)|(?:I|we) can"
    r"|how (?:\w+ )?(?:do (?:I|we)(?! like| take my| have)|to)|mean"
    r"|what (?:do (?:I|we) (?:do|say)(?! for| on| every| at)|about|if|to|a|an)|how about|good"
    r"|nice|best (?:way|thing)|safe|normal|ideas?|options|rights|(?:is|was) it (?!my))\b",
    re.I,
)
# "Where do I live?" can only be about the person. "Where do I buy stamps?" probably is not.
_SURELY_PERSONAL = re.compile(
    r"\b(?:my|our|did (?:I|we)|(?:was|were) (?:I|we)|(?:am I|I am) (?:\w+ing|from|\w+ (?:to|of))"
    r"|(?:old|tall) (?:am I|I am)|who \w+ (?:\w+ ){0,3}me|I (?:\w+ed|was|used)"
    r"|I (?:\w+ )?(?:live|like|love|enjoy|hate|prefer|work|keep|own|have|drive|support|collect|play"
    r"|go to|go \w+ing|do for))\b",
    re.I,
)
_CATEGORY = re.compile(
    r"\b(?:what|which) ((?:\w+ ){1,4}?)(?:do|does|did|is|are|am|was|were|has|have|I|my)\b", re.I
)
_ASKS_A_NAME = re.compile(
    r"\bwhat is (?:(?:my|your) (\w+)(?:'s name| called)|(?:her|his|its) name|s?he called)\b", re.I
)
_WANTS = {
    "age": r"\bhow old\b|\b(?:what|'s|my) age\b",
    "time": (
        r"^when\b|\b(?:what|which) (?:time|day|date|month|year|night)s?\b"
        r"|\bhow (?:often|long ago)\b"
    ),
    "name": r"\b(?:called|named?|names)\b|\bI call\b|^who (?:is|was|are|were) (?:my|our)\b",
    "role": r"^who (?:is|was) \w+\W*$",
    "place": r"^where(?:abouts)?\b|\b(?:what|which) (?:town|city|village|country|place|street)\b",
    "number": r"\bhow (?:many|much|long|tall)\b",
    "colour": r"\bcolou?r\b",
    "job": (
        r"\bfor (?:a living|work)\b|\b(?:job|occupation|profession|work as)\b"
        r"|^what d\w+ .* do\W*$"
    ),
}


_THIS_CONVERSATION = re.compile(
    r"\b(?:I|we) (?:just )?(?:say|ask|talk|speak|chat|discuss)\w*"
    r"(?: you| about| just now| again)*\W*$",
    re.I,
)


@dataclass(frozen=True)
class Question:
    text: str
    people: tuple[Mention, ...]
    details: tuple[Word, ...]  # the other words that an answer should bear on
    wants: str | None = None  # a key of `_WANTS`
    personal: bool = True  # whether it mentions the person or someone of theirs
    certain: bool = True  # only memory could answer it, so no answer means "I don't know"
    several: bool = False  # more than one fact may answer it
    is_topic: bool = False  # any fact that mentions it will do

    @property
    def category(self) -> frozenset[str]:
        """The "football team" in "Which football team do I support?", which no fact need repeat."""
        match = _CATEGORY.search(self.text)
        return words.terms(match[1]) if match else frozenset()


def topic(text: str, known: Collection[str]) -> Question:
    """A request for whatever is known about something."""
    return replace(_question(text, known, None, certain=True, several=True), is_topic=True)


def narrowed(asked: Question, known: Collection[str]) -> Question:
    """The topic as a question for one kind of answer, if it names one."""
    return _question(asked.text, known, _wanted(asked.text), certain=True, several=True)


def unnamed(sentence: str, subject: statements.Subject | None) -> str:
    """Whose name the robot or the person is asking for, as in "my dog"."""
    if not (match := _ASKS_A_NAME.search(sentence)):
        return ""
    return f"my {match[1]}" if match[1] else subject.phrase if subject else ""


def _wanted(text: str) -> str | None:
    return next((kind for kind, asks in _WANTS.items() if re.search(asks, text, re.I)), None)


def parse(sentence: str, known: Collection[str]) -> Question | None:
    lead = _LEAD.match(sentence)
    text = sentence[lead.end() :] if lead else sentence
    if (about := _TOPIC.match(text)) and (lead or not text.lower().startswith("about")):
        asked = topic(about[1], known)
        return asked if asked.personal and (asked.people or asked.details) else None
    text = _ASIDE.sub("", text)
    is_open = bool(_WH.match(text) or (lead and re.match(r"(?:my|our|the name)\b", text, re.I)))
    if not (lead or statements.is_question(sentence)) or _ADVICE.search(text):
        return None
    if not (is_open or _YES_OR_NO.match(text)):
        return None
    wants = _wanted(text) if is_open else None
    parts = words.split(text)
    has_name = any(each.name for each in words.mentions(parts, known))
    certain = has_name or bool(_SURELY_PERSONAL.search(text))
    if not is_open:
        certain = bool(
            lead or re.match(r"do I (?:like|own|have an?y?)\b|is my .* called", text, re.I)
        )
    certain = certain and not text.lower().startswith("why")
    several = bool(
        re.search(r"\b(?:are|were|names|many)\b|I (?:like|love|enjoy|hate)\W*$", text, re.I)
    )
    asked = _question(text, known, wants, certain, several)
    if not (asked.people or asked.details or wants):
        return None
    if asked.personal:
        return None if _THIS_CONVERSATION.search(text) else asked
    return asked if is_open and " the " in text and asked.details else None


def _question(
    text: str, known: Collection[str], wants: str | None, certain: bool, several: bool
) -> Question:
    parts = words.split(text)
    people = words.mentions(parts, known)
    covered = {each.role for each in people} | _asking_terms(wants)
    names = {each.name for each in people}
    details = [w for w in words.content(parts) if w.term not in covered and w.text not in names]
    personal = any(word.text in FIRST_PERSON for word in parts) or any(names)
    return Question(
        text, tuple(people), tuple(details), wants, personal, certain and personal, several
    )


def _asking_terms(wants: str | None) -> frozenset[str]:
    """Words that only say what kind of answer is wanted, which a fact need not repeat."""
    asking = {
        "age": "old age",
        "time": "time day date month year long",
        "place": "town city village country place whereabouts",
        "number": "long",
        "colour": "colour",
        "job": "work",
    }
    return words.terms(asking.get(wants or "", "") + " exactly whether")
