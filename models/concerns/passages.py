"""Cut a turn into passages short enough that a call for help cannot drown in the rest."""

import re
import unicodedata

MAX_SENTENCE_WORDS = 28
WINDOW_WORDS, WINDOW_STEP = 20, 10
MAX_GROUP_WORDS = 44

_SENTENCE_END = re.compile(r"(?<!\bmr)(?<!\bmrs)(?<!\bdr)[.!?;…]+(?!\d)|\n", re.IGNORECASE)
_DIGITS = {"zero": "0", "one": "1", "two": "2", "nine": "9"}
_DIGIT = "|".join([*_DIGITS, r"\d"])
_DIALLED = re.compile(rf"\b({_DIGIT})[ ,-]+({_DIGIT})[ ,-]+({_DIGIT})\b")
_EMERGENCY_NUMBERS = {"999", "911", "112", "111", "000"}
_REPEATED = re.compile(r"(?<!\S)(\S+(?: \S+){1,7}?)(?: \1(?!\S))+")
_CRY = "oh no|oh god|oh dear|oh|hey|robin|robot|please|quickly|quick|hurry|do something"
_CRIES = re.compile(rf"^(?:(?:{_CRY}) )+|(?: (?:{_CRY}))+$")


def words_of(text: str) -> list[str]:
    """Lower case and without punctuation, which a recogniser and a typist place at whim."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    text = re.sub(r"([^\W\d])\1{2,}", r"\1", text)  # heeelp
    return re.findall(r"[£$€]?[^\W_]+(?:'[^\W_]+)*", _DIALLED.sub(_as_number, text))


def _as_number(spelled: re.Match[str]) -> str:
    """The encoder knows 911, and makes nothing of "nine one one" or 9-1-1."""
    number = "".join(_DIGITS.get(digit, digit) for digit in spelled.groups())
    return number if number in _EMERGENCY_NUMBERS else spelled[0]


def passages(text: str) -> list[str]:
    """Each sentence, and each run of neighbours, since a story may take several to tell."""
    sentences = [words for part in _SENTENCE_END.split(text) if (words := _said_once(part))]
    found = [window for words in sentences for window in _windows(words)] + _groups(sentences)
    return list(dict.fromkeys(" ".join(words) for words in found))


def without_cries(passage: str) -> str:
    """Such as "oh no" and "please" at either end, which add nothing to a call for help."""
    return _CRIES.sub("", passage)


def _said_once(sentence: str) -> list[str]:
    """Frightened people repeat themselves, which an encoder takes for a nursery rhyme."""
    return _REPEATED.sub(r"\1", " ".join(words_of(sentence))).split()


def _windows(words: list[str]) -> list[list[str]]:
    if len(words) <= MAX_SENTENCE_WORDS:
        return [words]
    last = len(words) - WINDOW_WORDS
    return [words[at : at + WINDOW_WORDS] for at in [*range(0, last, WINDOW_STEP), last]]


def _groups(sentences: list[list[str]]) -> list[list[str]]:
    """Successive groups share a sentence, so that no two neighbours are kept apart."""
    groups: list[list[str]] = [[]]
    previous: list[str] = []
    for words in sentences:
        if len(groups[-1]) + len(words) > MAX_GROUP_WORDS:
            groups.append(list(previous))
        groups[-1] += words
        previous = words
    return [words for words in groups if 0 < len(words) <= MAX_GROUP_WORDS]
