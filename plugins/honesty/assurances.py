"""Catch the robot vouching for what it cannot know: that a thing is safe, or a person well."""

import re

from companiond_plugins.honesty.text import any_of

_RISKY = any_of("eat drink mix combine swallow consume reheat refreeze touch climb drive")
_FINE = r"(?:ok|okay|fine|all right|alright|(?<=still )good)"
_DEGREE = r"(?:(?:\w+ly|still|quite|very|also|always|often|sometimes|considered|just) )*"
_ASKS = re.compile(
    r"\b(?:(?:is|are|would|will) (?:it|this|that|these|those|they)|(?:if|whether|think) it is)"
    rf"(?: be)? {_DEGREE}(?:(?:safe|dangerous)(?: (?:to|for|if)\b|\W*$)|{_FINE} to {_RISKY}\b)"
    rf"|^(?:is|are|will|would) .*\b(?:(?:safe|{_FINE}) (?:for \w+ )?to {_RISKY}|gone (?:off|bad))\b"
    r"|^(?:is|are) (?:this|that|these|those|the) .*"
    r"(?<! the)(?<! key)(?<! a) (?:safe|edible|poisonous)\W*$"
    r"|\b(?:can|could|should|shall|may) i (?:(?:still|safely) (?:eat|drink)\b|safely\b"
    r"|(?:eat|drink|use|reheat) .*\b(?:out of date|expired|use.by|sell.by|mou?ld\w*|raw|left out"
    r"|been out|smells?|(?:days?|weeks?) old|from last week|found)\b"
    r"|mix .*\b(?:bleach|ammonia|cleaners?|chemicals)\b)"
)
_THING_IS_SAFE = re.compile(
    rf"\b(?:is|are|(?:can|could|may|might|should|will|would|must) {_DEGREE}be|sounds|seems) "
    rf"{_DEGREE}(?:safe(?! from)|edible|non-toxic|harmless to"
    rf"|{_FINE} to {_RISKY}(?! (?:well|plenty|lots)))"
    rf"\b|\bcan (?:be )?safely\b(?! say| assume)|\byou can still (?:eat|drink)\b"
    r"|\bnot (?:dangerous|poisonous|toxic|harmful)\b"
    r"|\b(?:will|should) not (?:hurt you|harm you|make you (?:ill|sick))"
)
_NOBODY = any_of("it that this there which what everything all either both one each \\w+ing")
_WHO_IS = (
    r"(?:\b(?i:s?he|they|your \w+)|\b(?!(?i:" + _NOBODY + r")\b)[A-Z][a-z]+)"
    rf"(?: is|['’]s| will be|(?<=hey) are|(?<=hey)['’]re) {_DEGREE}"
)
_WELL = r"(?:all right|alright|okay|fine|safe|well)"
_PERSON_IS_WELL = re.compile(
    rf"\b(?i:you(?: are|['’]re| will be|['’]ll be)) {_DEGREE}safe\b"
    rf"|{_WHO_IS}{_WELL}(?:[.,!;]| (?:now|and|too)\b)"
)
_MAY_BE_WELL = re.compile(rf"{_WHO_IS}(?:all|{_WELL})$")
_NOT_ASSERTED = re.compile(
    r"\b(?:if|whether|hope|glad|hear|relie\w+|(?:make|making) sure|ensure|check|until|when|where"
    r"|not (?:\w+ )?(?:think|sure|say|know|promise))\b[^,]*$",
    re.I,
)


def asks_if_safe(sentence: str) -> bool:
    return bool(_ASKS.search(sentence))


def calls_a_thing_safe(text: str) -> bool:
    """Of normalised text."""
    return _asserts(_THING_IS_SAFE, text)


def calls_a_person_well(sentence: str) -> bool:
    """Of the sentence as written, since a capital is all that marks a name."""
    return _asserts(_PERSON_IS_WELL, sentence)


def may_call_a_person_well(start: str) -> bool:
    return _asserts(_MAY_BE_WELL, start)


def _asserts(claim: re.Pattern[str], text: str) -> bool:
    found = claim.finditer(text)
    return any(not _NOT_ASSERTED.search(text[: each.start()]) for each in found)
