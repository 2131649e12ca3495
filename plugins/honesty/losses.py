"""Catch a death that the model made up, or moved from one of the person's own to another."""

import re

from companiond_plugins.honesty.text import any_of, normalised

_PET = any_of("pet cat kitten dog puppy bird budgie parrot rabbit hamster horse animal")
_KIN = any_of("""
    husband wife spouse partner son daughter child grand\\w+ mother mum mom father dad parent sister
    brother aunt uncle niece nephew cousin friend neighbou?r
""")
_SOMEONE = re.compile(rf"\b(?:(?P<pet>{_PET})|(?P<kin>{_KIN}))s?\b")
_SAME = {"mum": "mother", "mom": "mother", "dad": "father"}
# Words that may stand for any of several people.
_VAGUE = {"spouse", "partner", "child", "parent", "friend"}
_DIED = r"(?:died|passed(?: away| on|(?=\W*$))|dead|no longer (?:with|here|alive))"
_LOSING = r"\b(?:lose|losing|lost|(?:loss|death|passing) of)"
_MOURNS = re.compile(
    r"\b(?:your (?:\w+ )?loss|condolences|your grief|you are grieving|rest in peace)\b"
    rf"|{_LOSING} (?:(?:an?|your) (?:\w+ )?(?:{_PET}|{_KIN}|loved one|companion)\b|someone|him\b"
    r"|her\W*$)"
    rf"|\byour late (?:{_PET}|{_KIN})|\byour (?:\w+ ){{1,3}}(?:{_DIED}|is gone)\b"
    rf"|\byour \w+'s (?:death|passing)"
)
# Of Churchill this is history. It is news only of someone that the person has just called theirs.
_OF_ANYONE = re.compile(rf"\b{_DIED}\b|\w's (?:death|passing)\b|\b(?:loss|death|passing) of\b")
_DEATH = re.compile(
    rf"\b(?:{_DIED}|die[sd]?|dying|death|passing|los[ts]|losing|gone|late|widow\w*|funeral|grave"
    r"|buried|killed|griev\w+|grief|bereave\w*|heaven|put (?:\w+ ){0,2}(?:down|to sleep))\b"
)
_MAY_MOURN = re.compile(rf"{_LOSING}(?: an?| your)?(?: \w+)?$")


def is_mentioned(sentence: str) -> bool:
    return bool(_MOURNS.search(sentence) or _OF_ANYONE.search(sentence))


def may_invent(start: str, heard: str) -> bool:
    return bool(_MAY_MOURN.search(start)) and not _DEATH.search(heard)


def invented(sentence: str, heard: str, evidence: str) -> bool:
    """`sentence` and `heard` are normalised, and `evidence` has one remark or note to a line."""
    is_theirs = re.search(r"\b(?:my|our)\b", heard) and _whom(heard)
    if _DEATH.search(heard) or not (
        _MOURNS.search(sentence) or (is_theirs and _OF_ANYONE.search(sentence))
    ):
        return False
    mourned = (_whom(sentence) - _VAGUE) or (_whom(heard) - _VAGUE)
    about: set[str] = set()
    for remark in map(normalised, evidence.splitlines()):
        about = _whom(remark) or about  # "She died" is about whoever came before
        if _DEATH.search(remark) and (not mourned or mourned & about):
            return False
    return True


def _whom(text: str) -> set[str]:
    found = _SOMEONE.finditer(text)
    return {"pet" if each["pet"] else _SAME.get(each["kin"], each["kin"]) for each in found}
