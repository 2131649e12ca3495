"""Pick out, from what the person says, the sentences about their life."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from companiond_plugins.memory import words
from companiond_plugins.memory.vocabulary import FEMALE, FUNCTION_WORDS, INTERJECTIONS, MALE, listed

MAX_FACT_CHARACTERS = 300
MAX_FACTS_PER_TURN = 8

_SENTENCE = re.compile(r"(?<=[.!?])(?<!\bMr\.)(?<!\bMrs\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bSt\.)\s+")
_CLAUSE = re.compile(r",? (?:and|but) (?=(?:I|my|our|she|he|her|his)\b)|; ", re.I)
_FILLER = re.compile(
    r"(?:(?:well|oh|ah|so|and|but|yes|yeah|no|nope|ok|okay|anyway|also|actually|sorry|hello|hi|hey"
    r"|um|er|you know|you see|by the way|guess what|listen|good (?:morning|afternoon|evening)"
    r"|did (?:I (?:ever )?tell you|you know)(?= that| my| I)(?: that)?)\b[\s,.!:]*)+",
    re.I,
)
_ASKING = re.compile(
    r"(?:what|where|who|whose|which|why|how|when (?:is|was|are|were|am|do|does|did|will)|do|does"
    r"|did|is|are|am|was|were|(?:can|could|shall|should|will|would|may|have|has) "
    r"(?:I|you|we|my))\b",
    re.I,
)
_NOT_ABOUT_LIFE = re.compile(
    r"^(?:remind|tell|show|ask|give|help|say|guess|remember|recall|forget)\b|"
    r"\b(?:forgotten|remember) (?:what|where|when|who|how)\b|"
    r"\b(?:you|your|pretend|imagine|joking|kidding)\b|^(?:if|suppose|let|please|maybe|perhaps)\b"
    r"|^I (?:\w+ )?(?:wonder|wish|suppose|guess|see|mean|said|asked|agree|know|understand|forget"
    r"|feel|need|beg|want (?!to be)|would like|think (?:so|not|that (?:is|would)|it)"
    r"|(?:do|did|can) not (?:know|think|understand|mind|care|want|feel|remember|hear|catch))"
    r"|^I am (?:\w+ ){0,2}(?:fine|ok|okay|all right|alright|well|good|tired|sleepy|hungry"
    r"|thirsty|bored|sorry|back|here|ready|sure|cold|hot|sad|happy|glad|cross|angry|lonely|done"
    r"|finished|listening|off to bed|going to bed|feeling \w+)(?: today| now| thanks)?$",
    re.I,
)
_SECRET = re.compile(
    r"\b(?:pin(?: number| code| is)|pass ?(?:word|code|phrase)|sort code|key ?safe|cvv"
    r"|(?:card|account|security|insurance|alarm|door|safe) (?:number|code)|combination)\b"
    r"|(?:\d[ -]?){13}",
    re.I,
)
_DOSE = re.compile(
    r"(?:\d|\b(?:one|two|three|four|five|six|half|ten|twenty|fifty|hundred)\b) ?(?:\w+ ){0,2}"
    r"(?:mg|milligram|microgram|ml|unit|tablet|pill|capsule|puff|dose|paracetamol|aspirin"
    r"|ibuprofen)s?\b",
    re.I,
)
_PLACED = re.compile(r"the (?:\w+ ){1,3}(?:is|are) (?:kept |in |on |at |under |behind )", re.I)
_UNCLEAR = re.compile(r"(?:he|she|they|that|it(?! (?:is|was) (?:my|our)))\b", re.I)
_DESCRIBES = re.compile(r"(?:I|we) (?:am|are|was|were|have|used to)\b|my |our |I \w+$", re.I)
_PRONOUN = re.compile(r"\b(she|he|her|his)\b", re.I)
_BARE_NAME = re.compile(r"(?i:(?:it|he|she) is (?:called )?)?([A-Z]\w+(?: [A-Z]\w+)?)[.!]?")
_VERBS = listed("is are was were has have had am")


@dataclass(frozen=True)
class Subject:
    """Whom "he" or "she" would mean."""

    phrase: str
    role: str | None


def sentences(text: str) -> list[str]:
    """Without contractions, or the words that lead in to each."""
    parts = _SENTENCE.split(words.spelt_out(text))
    trimmed = [part[lead.end() :] if (lead := _FILLER.match(part)) else part for part in parts]
    # "Did I tell you my son is a vet?" tells, though it ends like a question.
    return [
        short.rstrip("?") if re.match(r"did (?:I|you)", part, re.I) and short != part else short
        for part, short in zip(parts, trimmed, strict=True)
        if short
    ]


def is_question(sentence: str) -> bool:
    return sentence.endswith("?") or bool(_ASKING.match(sentence))


def refusal(sentence: str) -> str | None:
    """Why this must not be kept, in words for the person."""
    if _SECRET.search(sentence):
        return "I don't keep passwords, codes or bank details. Please keep those to yourself."
    if _DOSE.search(sentence):
        return "I don't keep amounts of medicine, in case I mishear. Please go by the label."
    if len(sentence) > MAX_FACT_CHARACTERS:
        return "That is too long for me to keep. Please tell me one thing at a time."
    return None


def bare_name(text: str) -> str | None:
    """The name, if that is all that was said."""
    match = _BARE_NAME.fullmatch(words.spelt_out(text))
    is_name = match and match[1].split()[0].lower() not in FUNCTION_WORDS | INTERJECTIONS
    return match[1] if match and is_name else None


def subject_of(sentence: str, known: Collection[str]) -> Subject | None:
    found = words.mentions(words.split(sentence), known)
    if not found:
        return None
    first = next((each for each in found if each.owner is found[0]), found[0])
    return Subject(_phrase(first), first.role)


def _phrase(mention: words.Mention) -> str:
    name = (mention.name or "").title()
    if not mention.role:
        return name
    owner = f"{_phrase(mention.owner)}'s" if mention.owner else "my"
    return f"{owner} {mention.role} {name}".strip()


def resolved(sentence: str, subject: Subject | None, known: Collection[str]) -> str:
    """With its "he" or "she" replaced by whom it means, unless the sentence itself says."""
    match = _PRONOUN.search(sentence)
    if not (match and subject) or subject_of(sentence[: match.start()], known):
        return sentence
    pronoun, rest = match[1].lower(), sentence[match.end() :]
    if subject.role in (MALE if pronoun in ("she", "her") else FEMALE):
        return sentence
    owns = pronoun in ("her", "his") and bool(following := words.split(rest))
    owns = owns and following[0].text not in FUNCTION_WORDS - {"name"}
    phrase = subject.phrase
    if re.match(r" (?:name|is called|is named)\b", rest) and subject.role:
        phrase = re.sub(rf"(?<={subject.role}) [A-Z]\w*$", "", phrase)
    return sentence[: match.start()] + phrase + "'s" * owns + rest


def told(text: str, subject: Subject | None, known: Collection[str]) -> list[str]:
    """The facts in one turn, each a sentence that stands alone."""
    facts: list[str] = []
    names = set(known)
    for sentence in sentences(text):
        for clause in [] if is_question(sentence) else _clauses(sentence.rstrip(".! ")):
            clause = resolved(clause, subject, names)
            if refusal(clause):
                continue
            if facts and re.match(r"(?:it|they) ", clause, re.I) and "you" not in clause:
                if not refusal(longer := f"{facts[-1]}, and {clause[0].lower()}{clause[1:]}"):
                    facts[-1] = longer
            elif _is_about_life(clause, names):
                facts.append(clause)
                names |= {m.name for m in words.mentions(words.split(clause)) if m.name and m.role}
                subject = subject_of(clause, names) or subject
    return [fact[0].upper() + fact[1:] for fact in facts[:MAX_FACTS_PER_TURN]]


def _clauses(sentence: str) -> list[str]:
    for joint in _CLAUSE.finditer(sentence):
        left, right = sentence[: joint.start()], sentence[joint.end() :]
        if _is_clause(left) and _is_clause(right):
            return [left, *_clauses(right)]
    return [sentence]


def _is_clause(text: str) -> bool:
    """True of "I like tea", but not of the "my sister Joan" in "my sister Joan and I"."""
    parts = text.lower().split()
    if len(parts) < 3:
        return False
    has_verb = any(part in _VERBS or part.endswith(("ed", "s")) for part in parts[1:-1])
    return has_verb or parts[0] in ("i", "we", "he", "she")


def _is_about_life(clause: str, known: Collection[str]) -> bool:
    parts = words.split(clause)
    if len(parts) < 3 or not words.content(parts) or _NOT_ABOUT_LIFE.search(clause):
        return False
    said = {word.text for word in parts}
    people = words.mentions(parts, known)
    if _UNCLEAR.match(clause) or (len(words.content(parts)) < 2 and not _DESCRIBES.match(clause)):
        return False
    is_named = people and people[0].position == 0 and people[0].name
    if said & {"i", "we"} or _PLACED.match(clause) or is_named:
        return True
    # Not "Fetch my slippers", which begins with its verb and has no other.
    is_statement = parts[0].text in FUNCTION_WORDS - {"get", "call", "use"} or said & _VERBS
    return bool(is_statement and (said & {"my", "our"} or any(each.name for each in people)))
