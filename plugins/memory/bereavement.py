"""Notice a question that expects someone who, as the person has told us, has died."""

import re

from companiond_plugins.memory import matching, statements, words
from companiond_plugins.memory.facts import Fact, FactBook
from companiond_plugins.memory.vocabulary import listed
from companiond_plugins.memory.words import Mention

_EXPECTING = re.compile(
    r"^(?:do you know |(?:can you )?tell me )?(?:where|how) (?:is |has )?(?:my |our )?\w+(?: \w+)?"
    r"(?<! buried)(?<! from)(?<! die)(?: is| has)?(?: gone| got to| now| today)?\W*$"
    r"|\b(?:coming|visiting|arriving|you seen)\b|^where does .* live\b"
    r"|^(?:when |what time |why )?(?:is|will|does|has|can) .*"
    r"\b(?:come|home|back|here|there|in yet|late|due|visit(?:ed)?|ring|rung|phoned?|alive|see"
    r"|all right)\b",
    re.I,
)
_PAST = re.compile(r"\b(?:did|was|were|used to)\b", re.I)
_DIED = words.terms("died")
# What may stand between someone and "died", if it is they who died.
_BETWEEN = listed("has had is was who sadly suddenly recently just now called named")


def death_behind(sentence: str, book: FactBook) -> Fact | None:
    """The fact that tells of the death of whom this question is waiting for."""
    if _PAST.search(sentence) or not (
        statements.is_question(sentence) and _EXPECTING.search(sentence)
    ):
        return None
    parts = words.split(sentence)
    people = words.mentions(parts, book.roles)
    if len(people) != 1 or any(word.possessive for word in parts):
        return None
    for fact in sorted(book.having(_DIED | words.terms("late lost")), key=lambda f: -f.order):
        found = matching.find(people[0], fact, book.roles)
        if found and _has_died(found, fact) and not _may_be_another(people[0], found, book):
            return fact
    return None


def _has_died(mention: Mention, fact: Fact) -> bool:
    before = " ".join(word.text for word in fact.words[: mention.position])
    is_long_lost = re.search(r"\blost (?:my|our)$", before) and "year" in fact.terms
    if re.search(r"\b(?:my|our) late$", before) or is_long_lost:
        return not fact.words[mention.position].possessive
    own = {mention.role, mention.name, "my", "our"}
    for word in fact.words[mention.position :]:
        if word.term in _DIED:
            return True
        if word.possessive or not (word.text in _BETWEEN or own & {word.term, word.text}):
            break
    return False


def _may_be_another(asked: Mention, dead: Mention, book: FactBook) -> bool:
    """A second son, a new cat, or a grandson with the same name."""
    if asked.name:
        return not asked.role and len(set(book.roles.get(asked.name, ()))) > 1
    return any(asked.role in roles and name != dead.name for name, roles in book.roles.items())
