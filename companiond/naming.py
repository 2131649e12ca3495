"""Find the robot's name in what the recogniser wrote, however it was spelled."""

import re

_SPELLINGS = (("ph", "f"), ("ck", "k"), ("c", "k"), ("q", "k"), ("z", "s"), ("y", "i"))
_GREETINGS = {"hey", "hi", "hello", "oh", "ok", "okay", "please", "morning", "thanks", "help"}
# After the name these show that it is talked about ("Robin was late"), not called.
_NARRATING = {"s", "was", "had", "has", "said", "says", "and", "of", "hood", "went", "who"}


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def without_name(text: str, name: str) -> str:
    """The words in lower case, without punctuation and without the name."""
    spoken = words(text)
    for start, end in reversed(_mentions(spoken, name)):
        del spoken[start:end]
    return " ".join(spoken)


def calls_by_name(text: str, name: str) -> bool:
    """Whether the name opens a sentence, follows a greeting or stands apart between commas."""
    for sentence in re.split(r"[.?!]", text):
        spoken = words(sentence)
        for start, end in _mentions(spoken, name):
            opens = not start or spoken[start - 1] in _GREETINGS
            if opens and not _NARRATING.intersection(spoken[end : end + 1]):
                return True
        if any(words(part) and not without_name(part, name) for part in sentence.split(",")):
            return True
    return False


def _mentions(spoken: list[str], name: str) -> list[tuple[int, int]]:
    wanted = [_sound(word) for word in words(name)]
    sounds = [_sound(word) for word in spoken]
    spans = ((start, start + len(wanted)) for start in range(len(spoken)))
    return [(start, end) for start, end in spans if wanted and sounds[start:end] == wanted]


def _sound(word: str) -> str:
    """Alike for Robin, Robyn and Robben: later vowels of a long word are hardly heard."""
    for spelling, sound in _SPELLINGS:
        word = word.replace(spelling, sound)
    word = re.sub(r"(.)\1+", r"\1", word)
    return re.sub(r"(?<=[aeiou])([^aeiou]+)[aeiou]+(?=[^aeiou])", r"\1-", word)
