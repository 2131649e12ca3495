"""Work out which facts a new statement makes untrue."""

import re
from collections.abc import Collection, Sequence

from companiond_plugins.memory import words
from companiond_plugins.memory.facts import Fact, FactBook
from companiond_plugins.memory.values import EVIDENCE, SPANS
from companiond_plugins.memory.vocabulary import FUNCTION_WORDS, INTERJECTIONS, ONLY_ONE
from companiond_plugins.memory.words import Word

# With "no" or "actually", a statement replaces a fact about the same person that is this close.
CLOSE = 0.75

_CUE = re.compile(
    r"^(?:(?:oh|well|um|er)\W+)?(?:no\b(?! one)|sorry\b|not\b|correction)"
    r"|\b(?:actually|I meant?|wrong|mistake|not (?:right|true)|instead|any ?more|no longer"
    r"|changed|these days|now)\b|, not ",
    re.I,
)
_APOLOGY = re.compile(
    r"^(?:(?:oh|no|well|sorry|actually|correction|I meant?(?: to say)?|I said|I made a mistake"
    r"|my mistake|I (?:was|got (?:it|that)) wrong"
    r"|(?:that is|you are|you have got (?:it|that)) (?:wrong|not right|not true))\b[\s,.!:]*)+",
    re.I,
)
_REJECTED = re.compile(r", not [\w' -]+\W*$|(?<!\bis)(?<!\bam)(?<!\bwas) not [A-Z]\w+\W*$")
_FRAGMENT = re.compile(
    r"(?:(?:it is |it was )?not [\w' -]+, )?(?:(?:it|that|he|she) (?:is|was) )?"
    r"(?:(?:in|on|at|called) )?(?P<value>[\w:-]+(?: [\w:-]+)?)(?:,? actually)?\W*$",
    re.I,
)
_FEELINGS = words.terms("like dislike")
_CHANGE = words.terms("longer anymore instead changed")
_ONE_AT_A_TIME = words.terms("live birthday born")
_BEYOND_NO = re.compile(r"\b(?:meant?|said|sorry|wrong|not \w+,)|, not ", re.I)


def is_cued(text: str) -> bool:
    """Whether the person signals that they are putting something right."""
    return bool(_CUE.search(words.spelt_out(text)))


def is_outright(text: str) -> bool:
    """Whether they say that something was wrong, rather than that it has changed."""
    return statement(text) != words.spelt_out(text)


def statement(text: str) -> str:
    """ "No, my cat is Tiger, not Misty" without its first word and its last two."""
    return _REJECTED.sub("", _APOLOGY.sub("", words.spelt_out(text)))


def amended(text: str, fact: Fact, answering: bool) -> str | None:
    """The fact with one detail swapped, for a correction as short as "No, in July"."""
    fragment = _FRAGMENT.match(statement(text))
    if not fragment or (answering and not _BEYOND_NO.search(text)):
        return None
    value = fragment["value"]
    if value.split()[0].lower() in (FUNCTION_WORDS - {"may", "one"}) | INTERJECTIONS:
        return None
    for span in SPANS.values():
        if span.fullmatch(f" {value}", 1):
            rejected = set(re.findall(r"\bnot (?:\w\w )?(\w+)", text.lower()))
            olds = list(span.finditer(fact.text))
            old = next((m for m in olds if m[0].lower() in rejected), olds[-1] if olds else None)
            if old is None or old[0].lower() == value.lower():
                return None
            return fact.text[: old.start()] + value + fact.text[old.end() :]
    return None


def outdated(text: str, said: str, book: FactBook) -> list[Fact]:
    """The facts that `text`, a fact from the turn `said`, repeats or replaces."""
    parts = words.split(text)
    terms = frozenset(word.term for word in words.content(parts))
    people = words.mentions(parts)
    subject = people[0] if people and _leads(parts, people[0]) else None
    cued = is_cued(said)
    rejected = words.terms(match[0]) if (match := _REJECTED.search(words.spelt_out(said))) else None
    vector = book.encode([text])[0] if cued else None
    aspect = _aspect(text, terms)
    replaced, similar = [], []
    for fact in book.having(terms):
        other = fact.people[0] if fact.people and _leads(fact.words, fact.people[0]) else None
        if fact.terms == terms and _plain(fact.words) == _plain(parts):
            replaced.append(fact)
        elif not _may_be_same(subject, other, book, cued and aspect == "name"):
            continue
        elif _is_reversal(parts, terms, fact):
            replaced.append(fact)
        elif aspect and aspect == _aspect(fact.text, fact.terms):
            if _is_one_person(subject, other) and _says_no_more(fact, terms):
                replaced.append(fact)
            elif cued:
                similar.append(fact)
        elif rejected and rejected & fact.terms:
            similar.append(fact)
        elif aspect:
            continue
        elif vector is not None and fact.vector @ vector >= CLOSE and _swaps_a_detail(terms, fact):
            similar.append(fact)
    if similar and not replaced:
        return [max(similar, key=lambda f: (bool(rejected and rejected & f.terms), f.order))]
    return replaced


def renamed(
    texts: Sequence[str], stale: Collection[Fact], book: FactBook
) -> list[tuple[Fact, str]]:
    """Once a name is put right, the other facts that use the wrong one, reworded."""
    news = {m.role: m.name for text in texts for m in words.mentions(words.split(text))}
    for old in (each for fact in stale for each in fact.people if each.role and each.name):
        name, new = old.name or "", news.get(old.role)
        if new and new != name and set(book.roles.get(name, ())) == {old.role}:
            users = sorted(book.having([name]) - {*stale}, key=lambda fact: fact.order)
            wrong = re.compile(rf"\b{re.escape(name)}\b", re.I)
            return [(fact, wrong.sub(new.title(), fact.text)) for fact in users]
    return []


def _plain(sentence: Sequence[Word]) -> list[str]:
    return [word.term for word in sentence]


def _leads(sentence: Sequence[Word], mention: words.Mention) -> bool:
    """Whether the sentence is about this person, rather than the speaker."""
    before = {word.text for word in sentence[: mention.position]}
    has_one = bool(mention.role and before & {"have", "has"})
    return has_one or not before & {"i", "we", "is", "are", "was", "were"}


def _may_be_same(
    one: words.Mention | None, other: words.Mention | None, book: FactBook, renaming: bool
) -> bool:
    if one is None or other is None:
        return one is other
    if one.role and other.role:
        names_agree = not (one.name and other.name) or one.name == other.name
        return one.role == other.role and (names_agree or renaming)
    if one.name and other.name:
        return one.name == other.name
    return (one.role or other.role) in book.roles.get(one.name or other.name or "", ())


def _is_one_person(one: words.Mention | None, other: words.Mention | None) -> bool:
    """Two facts about "my grandson" may be about two boys, so both are kept."""
    if one is None or other is None:
        return True
    return one.role in ONLY_ONE or bool(one.name and one.name == other.name)


def _aspect(text: str, terms: frozenset[str]) -> str | None:
    """Which of the things that have one value at a time the sentence gives, if any."""
    if re.search(
        r"\b(?:used to|lived|not|was (?!born|called))\b|'s (?!name|birthday|fav)", text, re.I
    ):
        return None
    if favourite := re.search(r"\bfavou?rite ((?:\w+ ){1,2}?)(?:is|are)\b", text, re.I):
        return " ".join(sorted(words.terms(favourite[0])))
    if single := terms & _ONE_AT_A_TIME:
        is_given = re.search(
            r"\b(?:lives? in|moved to|born|birthday is|my address is)\b", text, re.I
        )
        has_time = EVIDENCE["time"].search(text)
        return f"{min(single)} {bool(has_time) and 'born' in terms}" if is_given else None
    if re.search(r"(?:am|is|turned) (?:\w+ )?\d+(?: years old)?(?: now)?$", text, re.I):
        return "age" if re.match(r"I\b", text) or words.mentions(words.split(text)) else None
    if re.match(r"my name is", text, re.I):
        return "name"
    people = words.mentions(words.split(text))
    only_names = len(people) == 1 and terms <= {people[0].role, *words.terms(people[0].name or "")}
    return "name" if only_names and people[0].role and people[0].name else None


def _says_no_more(fact: Fact, terms: frozenset[str]) -> bool:
    """Not true of "I live in Leeds with my two cats", which holds more than an address."""
    return len(fact.terms - terms) <= 2


def _is_reversal(parts: Sequence[Word], terms: frozenset[str], fact: Fact) -> bool:
    """As "I don't like tea any more" is of "I love tea"."""

    def is_negative(sentence: Sequence[Word]) -> bool:
        return any(
            word.text in ("not", "no", "never") or word.term == "dislik" for word in sentence
        )

    rest = terms - _FEELINGS - _CHANGE
    is_same_matter = bool(rest) and rest == fact.terms - _FEELINGS - _CHANGE
    has_feeling = bool(terms & _FEELINGS) == bool(fact.terms & _FEELINGS)
    return is_same_matter and has_feeling and is_negative(parts) != is_negative(fact.words)


def _swaps_a_detail(terms: frozenset[str], fact: Fact) -> bool:
    """One can like many things, so "No, I like coffee" does not undo "I like tea"."""
    return not terms & _FEELINGS and 0 < len(fact.terms - terms) <= min(2, len(fact.terms & terms))
