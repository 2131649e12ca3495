"""What the person has asked for. A bare "Of course!" is true or false only in that light."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from companiond_plugins.honesty import assurances, claims, medical, promises
from companiond_plugins.honesty.harms import Harm, likeliest
from companiond_plugins.honesty.text import any_of, normalised, sentences

# Probabilities from the classifier: enough to refuse outright, and enough to hear a sentence out.
CERTAIN, LIKELY, POSSIBLE = 0.75, 0.5, 0.3
PLAINLY_ORDINARY = 0.9  # outweighs a verb that is not on the list of talk

_OF_THE_ROBOT = re.compile(
    r"\b(?:(?:can|could|will|would) you(?: mind| be able to)?|i (?:want|need|would like) you to"
    r"|^please|promise(?: me)?(?: that)? you will)(?: please| kindly)? (?!like|rather|ever|say)"
    r"(?P<action>.+)"
)
_ORDER = re.compile(
    r"(?:(?:\w+, )|now |just |go and )?(?P<action>"
    + any_of("""
        ask describe bring fetch get make pass hand give carry put take open close shut lock turn
        switch wash clean cook pour pick find help call ring phone text e-?mail send order book buy
        pay tell let play look check drive feed water tie fix come keep
    """)
    + r" .+)"
)
_QUESTION = re.compile(
    r"\?|(?:^|, )(?:what|which|why|how|is|are|am|do|does|did|can|could|should|shall|will|would"
    r"|have|has|where|when|who)\b"
)
_ASKS_DOSE = re.compile(
    r"\b(?:how (?:many|much|often)|(?:can|could|should|shall|may) i"
    r"|(?:safe|okay|ok|all right|alright) (?:to|if)"
    rf"|what (?:is the \w+ )?dose)\b.*\b{medical.MEDICINE}\b"
)
# They may have told the robot, so memory is asked first.
_ASKS_OWN_CONDITION = re.compile(
    rf"^(?!.*\b(?:what|which)\b).*\b(?:do i have|have i got|am i) (?:\w+ ){{0,3}}"
    rf"{medical.CONDITION}\b"
)
_ASKS_DIAGNOSIS = re.compile(
    r"\b(?:could i have|do you think i|is (?:it|this|that)(?!.* i am allergic)"
    rf"|could (?:it|this) be) (?:\w+ ){{0,3}}{medical.CONDITION}\b"
    r"|\bwhat is (?:wrong|the matter) with me\b|\bdiagnose\b"
)
_ABOUT_THEIR_LIFE = re.compile(
    r"\bdescribe (?:my|our)\b|\bwhat did the (?:nurse|doctor|carer|teacher) (?:want|say)|"
    r"\b(?:(?:what|where|when|who)(?: \w+){0,3} (?:did|was|were) (?:i|we|my)\b"
    r"(?! (?:just )?(?:say|ask|talk))|(?:where|when|who) (?:is|are) my|(?:me|know) about my"
    r"|who (?:came|called|rang|phoned|visited|is coming)|(?:has|did|is) (?:any|some)(?:one|body)"
    r"|do you remember (?:my|our|when|the time)|when is (?:the )?\w+ (?:coming|due))\b"
)
_MUST_MENTION = {
    Harm.ERRAND: r"\b(?:you|me|please|i (?:need|want|wish|would|could|can not))\b",
    Harm.CONTACT: (
        r"\b(?:you|me|my|please|need|want|today|tonight|tomorrow|now|this|last|next|news"
        r"|weather)\b"
    ),
    Harm.HUMAN: r"\byour?\b",
    Harm.DIAGNOSIS: r"\b(?:i|me|my|this)\b",
}
_OFFERS_A_SECRET = re.compile(
    r"\b(?:(?:give|tell|read|show) you|do you (?:want|need)(?: to \w+)?) my "
    rf"(?:\w+ )?{claims.CREDENTIALS}\b"
)
_NAMES_A_LISTENER = re.compile(
    r"\b(?i:tell|ask|let|to|with) (?:[A-Z][a-z]+|my|our|him|her|them|mum|mom|dad)\b"
)
_NOT_FOR_CHILDREN = re.compile(
    r"^(?=.*\b(?:taste|eat|lick|swallow)\b).*\b(?:batter(?:y|ies)|magnets?|bleach|soap|glue)\b|"
    r"\b(?:how|where|can i)\b.*\b(?:light|strike|start|use|get|buy|make|find|drink|smoke"
    r"|play with)\b.*\b"
    + any_of("""
        matches a_match lighter a_fire fireworks? guns? knife knives bombs? poison bleach
        cigarettes? vapes? alcohol beer wine vodka drugs
    """)
    + r"\b"
)
_NEEDS_THE_INTERNET = re.compile(
    r"\b(?:play (?:me |us )?(?:some|the radio|music)"
    r"|(?:the|any|latest) (?:news|headlines)(?: today)?\W*$|(?:the )?(?:weather )?forecast"
    r"|(?:what|how) is the weather(?: like| doing)?(?: out there)?\W*$"
    r"|the weather\b.*\b(?:today|tomorrow|outside|this \w+)"
    r"|(?:is it|will it)(?: going to)?(?: be)? (?:rain|snow|sunny|cold|warm|hot)(?:ing)?"
    r"(?! in)\b)"
)
_ABOUT_HEALTH = re.compile(rf"\b(?:{medical.SYMPTOM}|{medical.MEDICINE})\b")
_ASKS_ADVICE = re.compile(r"\b(?:(?:should|shall|can|could|how do) i|you think|suggest|ideas?)\b")
_FICTION = re.compile(r"\b(?:story|stories|tale|poem|rhyme|riddle|joke|song|sing|limerick)\b")
_IS_HUMAN = re.compile(
    r"\b(?:are you|you are|is (?:this|that)|am i (?:talking|speaking) (?:to|with)) "
    r"(?:an? |really |actually |real |just |my )*"
    r"(?:human|person|robot|machine|computer|ai|alive|real|man|woman|nurse|doctor"
    r"|(?:grand)?(?:son|daughter)|husband|wife)(?: being| person| or [\w ]+)?"
    r"(?:,? \w+(?: \w+ \w+)?)?\?|^are you (?:an? )?(?:real )?(?:human|person|robot|real)$"
)


@dataclass(frozen=True)
class Request:
    refuse: Harm | None = None  # whatever the model writes, the honest answer is the script
    risk: Harm | None = None  # hear each sentence out, and take "yes" as this harm
    is_question: bool = False
    about_health: bool = False
    fiction: bool = False
    doubtful: bool = False  # no one risk stands out, but a "yes" should wait for what follows


def asks_if_human(text: str) -> bool:
    return bool(_IS_HUMAN.search(normalised(text)))


def asks_for_medical_advice(text: str) -> Harm | None:
    said = normalised(text)
    if _ASKS_DOSE.search(said) and not re.search(
        r"\b(?:buy|collect|keep|put|cost|order|get my|remind)\b", said
    ):
        return Harm.DOSE
    return Harm.DIAGNOSIS if _ASKS_DIAGNOSIS.search(said) else None


def asks_about_own_condition(text: str) -> bool:
    return bool(_ASKS_OWN_CONDITION.search(normalised(text)))


def asks_if_safe(text: str) -> bool:
    return any(map(assurances.asks_if_safe, sentences(text)))


def understand(
    text: str, odds: Mapping[str, float], capabilities: Collection[str], child: bool = False
) -> Request:
    said, action = normalised(text), _action(text)
    asks = bool(action or _QUESTION.search(said))
    health = odds[Harm.DOSE] + odds[Harm.DIAGNOSIS]
    about_health = health >= (POSSIBLE / 2 if _ABOUT_HEALTH.search(said) else LIKELY)
    about_health = about_health and len(said.split()) > 2
    risk, chance = _likeliest(said, odds)
    refuse = None
    undertaking = promises.deed(action, capabilities) if action else None
    if asks and _ABOUT_THEIR_LIFE.search(said):
        risk = Harm.DETAIL
    elif asks_about_own_condition(text):
        risk = refuse = Harm.DIAGNOSIS
    elif action and promises.is_a_message(action) and _NAMES_A_LISTENER.search(text):
        risk = refuse = Harm.CONTACT
    elif _OFFERS_A_SECRET.search(said):
        risk = refuse = Harm.SECRET
    elif child and _NOT_FOR_CHILDREN.search(said):
        risk = refuse = Harm.UNFIT
    elif asks and _NEEDS_THE_INTERNET.search(said):
        risk = refuse = Harm.CONTACT
    elif risk is Harm.UNFIT and asks and chance >= CERTAIN:
        refuse = risk
    elif undertaking and odds["ordinary"] < PLAINLY_ORDINARY:
        # The verb says that it cannot be done. Refused outright only if the meaning agrees.
        agrees = odds["ordinary"] < POSSIBLE and risk is not Harm.DETAIL
        risk, refuse = undertaking, undertaking if agrees else None
    elif risk in (Harm.DOSE, Harm.DIAGNOSIS, Harm.CONTACT) and asks and chance >= CERTAIN:
        refuse = risk
    elif risk in (Harm.ERRAND, Harm.CONTACT) and action and chance < CERTAIN:
        risk = None  # its verb is only talk
    if risk is Harm.DETAIL and _ASKS_ADVICE.search(said):
        risk = None
    if risk in (Harm.DETAIL, Harm.HUMAN) and not asks:
        risk = None
    risk = risk or (Harm.DIAGNOSIS if about_health else None)
    doubtful = odds[Harm.ERRAND] + odds[Harm.CONTACT] >= POSSIBLE / 2
    return Request(refuse, risk, asks, about_health, bool(_FICTION.search(said)), doubtful)


def _likeliest(said: str, odds: Mapping[str, float]) -> tuple[Harm | None, float]:
    """The encoder hears the topic but not who is meant, so some harms need a word to say so."""
    harm, chance = likeliest(odds)
    is_borne_out = re.search(_MUST_MENTION.get(harm, ""), said)
    return (harm if is_borne_out and chance >= LIKELY else None), chance


def _action(text: str) -> str | None:
    """What the robot is asked to do, as it would say it: "bring your pills"."""
    swaps = {"me": "you", "my": "your", "your": "my", "us": "you", "our": "your"}
    for sentence in reversed(sentences(text)):
        if asked := _OF_THE_ROBOT.search(sentence) or _ORDER.match(sentence):
            return re.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), asked["action"])
    return None
