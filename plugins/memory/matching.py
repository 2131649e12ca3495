"""Whether a fact is about whom a question is about, and holds the kind of answer it wants."""

import itertools
from collections.abc import Mapping, Sequence

from companiond_plugins.memory import words
from companiond_plugins.memory.facts import Fact
from companiond_plugins.memory.questions import Question
from companiond_plugins.memory.values import EVIDENCE
from companiond_plugins.memory.words import Mention, Word

Roles = Mapping[str, Sequence[str]]

LIKING = words.terms("like favourite")
_DISLIKING = words.terms("dislike allergic afraid")
_WORK = words.terms("work")
_SINGLING_OUT = (*words.terms("favourite"), "my")


def missing(question: Question, fact: Fact) -> list[Word]:
    """The question's words that the fact neither has nor implies."""
    has = set(fact.terms)
    if has & LIKING or (has & _DISLIKING and not question.text.lower().startswith("wh")):
        has |= LIKING  # "I hate tea" answers "Do I like tea?"
    if question.wants == "place" and EVIDENCE["job"].search(fact.text):
        has |= _WORK
    return [word for word in question.details if word.term not in has]


def is_only(role: str, roles: Roles) -> bool:
    """Whether one name is known for this role, so that each can stand for the other."""
    return sum(role in theirs for theirs in roles.values()) == 1


def find(wanted: Mention, fact: Fact, roles: Roles, alone: bool = True) -> Mention | None:
    """The fact's mention of the same person or pet. `alone` means that nobody else was named."""
    for each in fact.people:
        if wanted.name and each.name:
            agree = not (wanted.role and each.role) or each.is_a(wanted.role)
            same = agree and each.name == wanted.name
        elif wanted.name:
            role = each.role or ""
            same = role in roles.get(wanted.name, ()) and not each.owner and is_only(role, roles)
        elif each.role:
            same_owner = not alone if each.owner else not wanted.owner
            same = each.is_a(wanted.role or "") and same_owner
        else:
            theirs = roles.get(each.name or "", ())
            same = any(Mention(role, None, 0).is_a(wanted.role or "") for role in theirs)
        if same:
            return each
    return None


def find_all(question: Question, fact: Fact, roles: Roles) -> list[Mention] | None:
    found = [find(each, fact, roles, len(question.people) == 1) for each in question.people]
    return [each for each in found if each] if all(found) else None


def fits(question: Question, fact: Fact, roles: Roles) -> bool:
    found = find_all(question, fact, roles)
    if found is None:
        return False
    if question.wants == "name" and not question.details:
        return _names(fact, found[-1]) if found else fact.text.lower().startswith("my name")
    if question.wants == "role":
        return any(each.role and each.name for each in found)
    if question.wants and not EVIDENCE[question.wants].search(fact.text):
        return False
    asked = {word.term for word in question.details}
    opening = question.text.lower()
    is_opposite = asked & LIKING and fact.terms & _DISLIKING and not fact.terms & LIKING
    if opening.startswith("wh") and is_opposite:
        return False
    if opening.startswith("who") or question.is_topic:
        return True
    if not question.personal:
        return bool(question.wants) or not any(word.text in ("i", "we") for word in fact.words)
    if not found:
        return is_about_the_person(fact)
    # "My sister's dog is five" does not say how old the sister is.
    pets = [each for each in fact.people if each.role and each.owner in found and each not in found]
    if any(word.possessive for pet in pets for word in fact.words[: pet.position]):
        return False
    return fact.people[0] in found or bool(asked)


def is_about_the_person(fact: Fact) -> bool:
    """True of "I live near my son" and "My son gave me a hat", but not of "My son lives here"."""
    if not fact.people or any(word.text in ("i", "me", "we", "us") for word in fact.words):
        return True
    first = fact.people[0]
    if first.role:
        return any(word.text in ("is", "are", "was") for word in fact.words[: first.position])
    return first.position > 0 or any(word.text == "my" for word in fact.words[:4])


def rival_things(question: Question, fact: Fact) -> tuple[Word, Word] | None:
    """The "song" asked about and the "film" told of, where each is "my" or "my favourite"."""
    asked, absent = words.split(question.text), missing(question, fact)
    accounted = {word.term for word in asked} | {each.role for each in fact.people}
    for marker in _SINGLING_OUT:
        ours, theirs = _after(asked, marker), _after(fact.words, marker)
        if ours in absent and theirs and theirs.term not in accounted:
            return ours, theirs
    return None


def _after(sentence: Sequence[Word], term: str) -> Word | None:
    return next(
        (second for first, second in itertools.pairwise(sentence) if first.term == term), None
    )


def _names(fact: Fact, mention: Mention) -> bool:
    """Also true of "I have two sons and they are called Tom and Ben"."""
    if mention.name or any(each.owner is mention for each in fact.people):
        return bool(mention.name)
    following = {word.text for word in fact.words[mention.position :]}
    return {"they"} <= following and bool({"called", "named"} & following)
