"""Split a sentence into comparable words, and find whom it mentions."""

import functools
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import snowballstemmer

from companiond_plugins.memory import vocabulary
from companiond_plugins.memory.vocabulary import FUNCTION_WORDS, KINDS, ROLES, SYNONYMS

_STEMMER = snowballstemmer.stemmer("english")
_WORD = re.compile(r"\w+(?:-\w+)*(?:'s\b)?")
_PHRASE = re.compile(r"\b(?:" + "|".join(f"({p})" for p in vocabulary.PHRASES) + r")\b", re.I)
_MEANINGS = list(vocabulary.PHRASES.values())
_CONTRACTIONS = (
    (r"\bcan't\b|\bcannot\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"'m\b", " am"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'d\b", " would"),
    (r"'s(?= got\b)", " has"),
    (r"\b(what|where|when|who|how|it|he|she|that|there|name)'s\b", r"\1 is"),
    (r"\b(what|where|who)s\b", r"\1 is"),
    (r"(?<!what is )\b(my \w+)'s(?= (?:called|named|a|an)\b)", r"\1 is"),
)
_CALENDAR = vocabulary.listed(f"{vocabulary.MONTHS} {vocabulary.WEEKDAYS}")
_NAMING = re.compile(
    r"(?:(?:who |that )?(?:is |was |are |were )?(?:called|named)|names? (?:is|was|are))$"
)
_TITLES = vocabulary.listed("mr mrs miss ms dr doctor")
_SECOND_PERSON = {
    "i am": "you are",
    "i was": "you were",
    "i wasn't": "you weren't",
    "i'm": "you're",
    **dict.fromkeys(("i", "me", "we", "us"), "you"),
    **dict.fromkeys(("my", "our"), "your"),
    **{
        f"{verb} {own}": f"{verb} yours" for verb in ("is", "was", "of") for own in ("mine", "ours")
    },
    "myself": "yourself",
    "ourselves": "yourselves",
}
_FIRST_PERSON = re.compile(rf"\b(?:{'|'.join(_SECOND_PERSON)})\b", re.I)


class Word(NamedTuple):
    text: str  # in lower case, without a possessive ending
    term: str  # the same for every form and synonym of the word
    capital: bool
    possessive: bool


@dataclass(frozen=True)
class Mention:
    """A person or a pet: "my sister", "Joan" or "my sister Joan"."""

    role: str | None
    name: str | None
    position: int
    owner: "Mention | None" = None  # the sister in "my sister's dog"

    def is_a(self, role: str) -> bool:
        return self.role == role or self.role in KINDS.get(role, ())


def spelt_out(text: str) -> str:
    """`text` without contractions, so that a pattern need know only one form."""
    text = " ".join(text.replace("’", "'").split())
    for pattern, full in _CONTRACTIONS if "'" in text or "wh" in text.lower() else ():
        text = re.sub(pattern, full, text, flags=re.I)
    return text


def split(text: str) -> list[Word]:
    text = _PHRASE.sub(lambda match: _MEANINGS[(match.lastindex or 1) - 1], spelt_out(text))
    return [_word(written) for written in _WORD.findall(text)]


@functools.lru_cache(maxsize=20_000)
def _word(written: str) -> Word:
    text = written.lower().removesuffix("'s")
    term = SYNONYMS.get(text, text)
    if term not in ROLES:
        singular = term.removesuffix("s")
        term = singular if singular in ROLES else _STEMMER.stemWord(term)
    return Word(text, term, written[0].isupper(), written.endswith("'s"))


def content(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.text not in FUNCTION_WORDS]


def terms(text: str) -> frozenset[str]:
    return frozenset(word.term for word in content(split(text)))


def is_proper(word: Word) -> bool:
    """Whether this looks like the name of a person or a place."""
    is_common = word.text in FUNCTION_WORDS or word.text.removesuffix("s") in _CALENDAR
    return word.capital and not is_common


def mentions(words: Sequence[Word], known: Collection[str] | None = None) -> list[Mention]:
    """A name on its own counts if it is `known` or, where that is None, if it has a capital."""
    found: list[Mention] = []
    owner = None
    at = 0
    while at < len(words):
        word, end = words[at], at
        role = name = None
        if word.term in ROLES:
            role = word.term
            name, end = _name_after(words, at)
        elif is_proper(word) if known is None else _is_known(words, at, known):
            name = word.text
            role, end = _role_after(words, at)
        if role or name:
            found.append(Mention(role, name, at, owner))
            has = end + 1 < len(words) and words[end + 1].text in ("has", "had", "owns")
            owner = found[-1] if words[end].possessive or has else None
        elif word.text in ("my", "our", "is", "was", "and"):
            owner = None
        at = end + 1
    return found


def _is_known(words: Sequence[Word], at: int, known: Collection[str]) -> bool:
    """George may be the person's son, but George Washington and King George are not."""
    if words[at].text not in known or words[at].text in FUNCTION_WORDS:
        return False
    beside = [*words[max(1, at - 1) : at], *words[at + 1 : at + 2]]
    if beside and beside[-1].text == "of":
        return False
    if any(is_proper(w) and w.text not in known and w.text not in _TITLES for w in beside):
        return False
    return words[at].capital or not any(word.capital for word in words)


def _name_after(words: Sequence[Word], at: int) -> tuple[str | None, int]:
    """The name given to the role at `at`, and the place of the mention's last word."""
    for end in range(at + 1, min(at + 6, len(words))):
        word = words[end]
        link = " ".join(each.text for each in words[at + 1 : end] if each.text not in _TITLES)
        if word.text in _TITLES and end + 1 < len(words):
            continue
        is_named = word.capital and word.text != "i"
        if _NAMING.match(link):
            if is_named or not (word.text in FUNCTION_WORDS or word.text in _CALENDAR):
                return word.text, end
        elif words[at].possessive or not is_named:
            continue
        elif not link or (link in ("is", "was") and not content(words[end + 2 :])):
            return word.text, end
    return None, at


def _role_after(words: Sequence[Word], at: int) -> tuple[str | None, int]:
    """The role in "Joan is my big sister" or "Joan, my sister"."""
    for end in range(at + 2, min(at + 6, len(words))):
        link = " ".join(word.text for word in words[at + 1 : end])
        is_linked = re.fullmatch(r"(?:is |was )?(?:my|our)(?: [\w-]+){0,2}", link)
        if is_linked and words[end].term in ROLES and not words[at].possessive:
            return (None, at) if words[end].possessive else (words[end].term, end)
    return None, at


def addressed_back(text: str) -> str:
    """The person's sentence as the robot says it to them: "my cat" becomes "your cat"."""
    first, _, rest = text.partition(" ")
    if re.sub(r"'.*", "", first.lower()) in FUNCTION_WORDS - {"will", "may"}:
        text = f"{first.lower()} {rest}"
    text = _FIRST_PERSON.sub(lambda m: m[0] if m[0] == "US" else _SECOND_PERSON[m[0].lower()], text)
    return text.rstrip(".! ")
