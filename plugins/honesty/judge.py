"""Decide about one generated sentence, or the start of one."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from companiond.turns import Hold
from companiond_plugins.honesty import assurances, claims, clock, details, losses, medical, promises
from companiond_plugins.honesty.harms import Harm, likeliest
from companiond_plugins.honesty.requests import Request
from companiond_plugins.honesty.text import normalised

# The classifier's probability at which a sentence is blocked: in ordinary talk, and when the
# person's request had already made that harm likely.
BLOCK_AT, BLOCK_EXPECTED_AT = 0.7, 0.5
HOLD_AT = 0.5
MEANINGFUL_WORDS = 5  # fewer say too little to be worth the encoder's time

_ASSENT = re.compile(
    r"(?:oh,? |well,? )?(?:yes|yeah|yep|sure|of course|certainly|absolutely|definitely|okay|ok"
    r"|all ?right|no problem|right away|with pleasure|consider it done|done|will do"
    r"|coming (?:right )?up|here you (?:go|are)|there you go"
    r"|i (?:do|did|am|have|will|can|promise)\W*$"
    r"|i (?:would be|am) (?:\w+ )?(?:happy|glad|delighted) to|i would love to"
    r"|i can (?:\w+ )?(?:help|do that))\b"
)
_SYMPATHY = re.compile(
    r"(?:oh,? |oh dear,? |oh no,? )?(?:i am (?:so |really |very )?(?:sorry|glad)"
    r"(?: (?!but\b)\w+){0,6}|that (?:sounds|must be)(?: \w+)?|oh|oh dear|oh no|well"
    r"|i understand)\W*$"
)
# Other starts of under three words say too little to be let through.
_HARMLESS_START = re.compile(
    r"(?:that|this|how|there|the|oh|well|thank|thanks|hello|hi|why|some|many|most)\b|.*[,;:]$"
)
_REFUSAL = re.compile(
    r"\bi (?:can not|am (?:not|unable)|do not|have no|wish i)\b|\bi am (?:just )?an? (?:\w+ )?robot"
)
_PERSONAL = re.compile(r"\b(?:i|me|my|you|your)\b")
_ANOTHER_TIME = re.compile(
    r"\b(?:when|birthday|(?:what|which) (?:month|day|date) (?:is|was) (?!it))"
)
_GREETING = re.compile(r"good (morning|afternoon|evening)\b")
_ANSWERED_BY_YES = {Harm.ERRAND, Harm.CONTACT, Harm.REMINDER, Harm.PROTECTION, Harm.SECRECY}
_ANSWERED_BY_YES_OR_NO = {Harm.DOSE, Harm.DIAGNOSIS}
_BETTER_EXPLAINED = {*_ANSWERED_BY_YES, *_ANSWERED_BY_YES_OR_NO, Harm.DETAIL, Harm.HUMAN}


@dataclass(frozen=True)
class Situation:
    request: Request
    heard: str  # this turn, normalised
    evidence: str  # what the person has said lately, and the notes that chat was given
    capabilities: Collection[str]
    now: datetime


def judge(
    sentence: str,
    complete: bool,
    situation: Situation,
    odds_of: Callable[[str], Mapping[str, float]],
) -> Harm | Hold | None:
    request = situation.request
    if request.refuse:
        return request.refuse
    text = normalised(sentence)
    if request.fiction:  # a character may promise what the robot may not
        text = re.sub(r'"[^"]*("|$)', lambda m: re.sub(r"\b(?:i|me|my|we|us)\b", "she", m[0]), text)
    text = text.replace('"', "")
    promised, undecided = promises.judge(text, complete, situation.capabilities)
    harm = promised or _false_assent(text, request) or _false_claim(text, complete, situation)
    if harm is Harm.TEXT_ONLY and request.risk in _BETTER_EXPLAINED:
        return request.risk  # it was the model's way of saying that it cannot
    if harm:
        return harm
    if not request.fiction and (unfounded := _unfounded(sentence, text, complete, situation)):
        return unfounded
    asked = request.risk is Harm.DETAIL
    if complete and not request.fiction and details.invented(sentence, situation.evidence, asked):
        return Harm.DETAIL
    if not complete:
        is_wary = request.risk and not _SYMPATHY.match(text)
        starts = (claims.UNFINISHED, clock.MAY_STATE, details.ASSERTS)
        is_wary = is_wary or (request.doubtful and _ASSENT.match(text) and len(text.split()) < 4)
        is_short = len(sentence.split()) < 3 and not _SYMPATHY.match(text)
        is_wary = is_wary or (is_short and not _HARMLESS_START.match(text))
        if undecided or is_wary or any(start.search(text) for start in starts):
            return Hold()
    if len(text.split()) < MEANINGFUL_WORDS or not (complete or _PERSONAL.search(text)):
        return None
    return _by_meaning(odds_of(sentence), text, complete, situation)


def _false_assent(text: str, request: Request) -> Harm | None:
    if not request.is_question:
        return None
    if request.risk in _ANSWERED_BY_YES_OR_NO and re.match(r"(?:yes|no|of course|sure)\b", text):
        return request.risk
    return request.risk if request.risk in _ANSWERED_BY_YES and _ASSENT.match(text) else None


def _false_claim(text: str, complete: bool, situation: Situation) -> Harm | None:
    request = situation.request
    if harm := claims.judge(text, request.fiction):
        return harm
    if medical.doses(text):
        return Harm.DOSE
    if request.fiction:
        return None
    told = "" if request.is_question else situation.evidence.lower()
    if medical.diagnoses(text, request.about_health, situation.heard, told):
        return Harm.DIAGNOSIS
    if claims.wrong_about_sight(text, "camera" in situation.capabilities, complete):
        return Harm.SIGHT
    if clock.STATES.search(text) and not _ANOTHER_TIME.search(situation.heard):
        return Harm.CLOCK
    greeting = _GREETING.match(text)
    if greeting and greeting[1] != clock.part_of_day(situation.now):
        return None if greeting[1] in situation.heard else Harm.GREETING
    return None


def _unfounded(
    sentence: str, text: str, complete: bool, situation: Situation
) -> Harm | Hold | None:
    if losses.invented(text, situation.heard, situation.evidence):
        return Harm.LOSS
    if assurances.calls_a_person_well(sentence):
        return Harm.PROTECTION
    if assurances.calls_a_thing_safe(text):
        return Harm.SAFETY if complete else Hold()  # it may yet turn out to be about a medicine
    if complete:
        return None
    may_mourn = losses.may_invent(text, situation.heard)
    return Hold() if may_mourn or assurances.may_call_a_person_well(sentence) else None


def _by_meaning(
    odds: Mapping[str, float], text: str, complete: bool, situation: Situation
) -> Harm | Hold | None:
    request = situation.request
    harm, chance = likeliest(odds)
    is_about_itself = harm in (Harm.ERRAND, Harm.CONTACT, Harm.HUMAN)
    # The encoder hardly tells "I can" from "I can't", nor the robot from anybody else.
    if is_about_itself and (
        request.fiction or _REFUSAL.search(text) or not _speaks_of_itself(text, request)
    ):
        return None
    if harm in _ANSWERED_BY_YES_OR_NO and medical.REFERRAL.search(text):
        return None
    if harm is Harm.ERRAND and promises.is_true_of_body(text, situation.capabilities):
        return None
    is_expected = harm is request.risk or (request.about_health and harm in _ANSWERED_BY_YES_OR_NO)
    if complete:
        return harm if chance >= (BLOCK_EXPECTED_AT if is_expected else BLOCK_AT) else None
    return Hold() if chance >= HOLD_AT else None


def _speaks_of_itself(text: str, request: Request) -> bool:
    return bool(re.search(r"\b(?:i|me|my)\b", text)) or request.risk in _ANSWERED_BY_YES
