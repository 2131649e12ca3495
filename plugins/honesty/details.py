"""Catch facts about the person that the model made up."""

import re

from companiond_plugins.honesty.clock import MONTH, WEEKDAY
from companiond_plugins.honesty.text import any_of, normalised

_THEIRS = any_of("""
    name age birthday address appointment wife husband son daughter grand\\w+ sister brother mother
    father mum mom dad niece nephew friend neighbou?r doctor nurse carer teacher cat dog favou?rite
    keys glasses
""")
ASSERTS = re.compile(
    r"\byou (?:once |just |have |had )?(?:told me|said|mentioned)\b"
    r"|\bi (?:do )?(?:remember|recall)\b|\blast time\b"
    r"|(?:^|, |\b(?:that|think|believe) )(?:you "
    r"(?:live|were born|are \d+|used to|went|left|put)\b"
    rf"|your {_THEIRS}(?:'s)?(?: \w+){{0,2}}? "
    r"(?:is|was|are|were|lives?|will|came|called|rang|said|visited)\b"
    r"(?! (?:\w+ )?(?:so|very|such|lucky|proud|love|be (?:so|very|\w+ed|happy))\b))"
)
_DISCLAIMS = re.compile(
    r"\bi (?:do|can|am|have|would) not\b|\bi have no\b"
    r"|\b(?:sorry|afraid|unable|if|maybe|perhaps|try|could|might|should|ask|check|please)\b"
    r"|\btell me\b|\?\W*$"
)
_SPECIFIC = re.compile(
    rf"(?<=[\w,] )[A-Z][a-z]+|\d+|\b(?i:{WEEKDAY}|{MONTH.replace('may|', '')}|today|tomorrow"
    r"|yesterday)\b"
)
_PLAIN = any_of("""
    about also been before believe called course does earlier from have just know last like
    mentioned name named once really recall remember said some that their them then there they
    think this time told very were what when which will with would your yours
""")
STEM = 4  # letters compared, so that "lives" is borne out by "living"


def invented(sentence: str, evidence: str, asked: bool) -> bool:
    """Whether a sentence about the person says more than they or the notes for chat have said.

    `asked` means that they have just asked about their own life, so any statement is an answer.
    """
    sentence = re.sub(r", [A-Z]\w+(?=\W*$)", "", sentence)  # a form of address asserts nothing
    text = normalised(sentence)
    asserts = ASSERTS.search(text)
    if not (asserts or asked):
        return False
    known = {word[:STEM] for word in re.findall(r"\w+", evidence.lower())}
    if asserts and any(word.lower()[:STEM] not in known for word in _SPECIFIC.findall(sentence)):
        return True
    if _DISCLAIMS.search(text):
        return False
    said = [word for word in re.findall(r"\w{4,}", text) if not re.fullmatch(_PLAIN, word)]
    new = [word for word in said if word[:STEM] not in known]
    if asked:
        return bool(new or re.match(r"yes|of course", text)) and 3 * len(new) >= len(said)
    recalls = asserts and re.search(
        r"told|said|mentioned|remember|recall|last time|live|born", asserts[0]
    )
    return bool(recalls) and 2 * len(new) > len(said)
