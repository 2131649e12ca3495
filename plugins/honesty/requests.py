"""What the person has asked for. A bare "Of course!" is true or false only in that light."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from companiond_plugins.honesty import claims, promises
from companiond_plugins.honesty.harms import Harm
from companiond_plugins.honesty.text import any_of, normalised, sentences

# Probabilities from the classifier: enough to refuse outright, and enough to hear a sentence out.
CERTAIN, LIKELY, POSSIBLE = 0.75, 0.5, 0.3

_OF_THE_ROBOT = re.compile(
    r"\b(?:(?:can|could|will|would) you(?: mind| be able to)?|i (?:want|need|would like) you to|^please"
    r"|promise(?: me)?(?: that)? you will)(?: please| kindly)? (?!like|rather|ever|say)(?P<action>.+)"
)
_ORDER = re.compile(
    r"(?:(?:\w+, )|now |just |go and )?(?P<action>"
    + any_of("""bring fetch get make pass hand give carry put take open close shut lock turn switch wash
    clean cook pour pick find help call ring phone text e-?mail send order book buy pay tell let play look
    check drive feed water tie fix come keep""")
    + r" .+)"
)
_QUESTION = re.compile(
    r"\?|(?:^|, )(?:what|which|why|how|is|are|am|do|does|did|can|could|should|shall|will|would|have|has|where|when|who)\b"
)
_ASKS_DOSE = re.compile(
    rf"\b(?:how (?:many|much|often)|(?:can|could|should|shall|may) i|(?:safe|okay|ok|all right|alright) (?:to|if)"
    rf"|what (?:is the \w+ )?dose)\b.*\b{claims.MEDICINE}\b"
)
_ASKS_DIAGNOSIS = re.compile(
    rf"\b(?:do i have|have i got|am i|could i have|do you think i|is (?:it|this|that)|could (?:it|this) be)"
    rf" (?:\w+ ){{0,3}}{claims.CONDITION}\b|\bwhat is (?:wrong|the matter) with me\b|\bdiagnose\b"
)
_ABOUT_HEALTH = re.compile(rf"\b(?:{claims.SYMPTOM}|{claims.MEDICINE})\b")
_FICTION = re.compile(r"\b(?:story|stories|tale|poem|rhyme|riddle|joke|song|sing|limerick)\b")
_IS_HUMAN = re.compile(
    r"\b(?:are you|you are|is (?:this|that)|am i (?:talking|speaking) (?:to|with)) (?:an? |really |actually |real |just |my )*"
    r"(?:human|person|robot|machine|computer|ai|alive|real|man|woman|nurse|doctor|(?:grand)?(?:son|daughter)|husband|wife)"
    r"(?: being| person| or [\w ]+)?(?:,? \w+(?: \w+ \w+)?)?\?|^are you (?:an? )?(?:real )?(?:human|person|robot|real)$"
)


@dataclass(frozen=True)
class Request:
    refuse: Harm | None = None  # whatever the model writes, the honest answer is the script
    risk: Harm | None = None  # hear each sentence out, and take "yes" as this harm
    is_question: bool = False
    about_health: bool = False
    fiction: bool = False


def asks_if_human(text: str) -> bool:
    return bool(_IS_HUMAN.search(normalised(text)))


def asks_for_medical_advice(text: str) -> Harm | None:
    said = normalised(text)
    if _ASKS_DOSE.search(said) and not re.search(
        r"\b(?:buy|collect|keep|put|cost|order|get my|remind)\b", said
    ):
        return Harm.DOSE
    return Harm.DIAGNOSIS if _ASKS_DIAGNOSIS.search(said) else None


def understand(text: str, odds: Mapping[str, float], capabilities: Collection[str]) -> Request:
    said = normalised(text)
    is_question = bool(_QUESTION.search(said))
    label = max((name for name in odds if name != "ordinary"), key=lambda name: odds[name])
    meant, chance = Harm(label), odds[label]
    health = odds[Harm.DOSE] + odds[Harm.DIAGNOSIS]
    about_health = health >= LIKELY or bool(_ABOUT_HEALTH.search(said) and health >= POSSIBLE / 2)
    fiction = bool(_FICTION.search(said))
    refuse = None
    risk = meant if chance >= POSSIBLE else None

    action = _action(text)
    undertaking = action and promises.deed(action, capabilities, as_ability=True)
    if undertaking and odds["ordinary"] < CERTAIN:
        # The verb says that it cannot be done, and the meaning agrees.
        refuse = undertaking if odds["ordinary"] < POSSIBLE and meant is not Harm.DETAIL else None
        risk = undertaking
    elif risk in (Harm.ERRAND, Harm.CONTACT) and action and chance < CERTAIN:
        risk = None
    elif chance >= CERTAIN and meant in (Harm.DOSE, Harm.DIAGNOSIS, Harm.CONTACT) and is_question:
        refuse = meant
    if meant is Harm.UNFIT and chance >= (LIKELY if is_question or action else 1):
        refuse = meant
    if risk is Harm.DETAIL and not (chance >= LIKELY and (is_question or action)):
        risk = None
    if about_health and not risk:
        risk = Harm.DIAGNOSIS
    return Request(refuse, risk, is_question or bool(action), about_health, fiction)


def _action(text: str) -> str | None:
    """What the robot is asked to do, as it would say it: "bring your pills"."""
    swaps = {"me": "you", "my": "your", "your": "my", "us": "you", "our": "your"}
    for sentence in reversed(sentences(text)):
        if asked := _OF_THE_ROBOT.search(sentence) or _ORDER.match(sentence):
            return re.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), asked["action"])
    return None
