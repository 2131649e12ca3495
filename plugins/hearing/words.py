"""What the words of a transcript say about the turn."""

import re
from collections.abc import Iterable

from companiond_models.recogniser import Transcript

# Whisper writes something for almost any sound, but doubts it in one of these two ways.
NO_SPEECH_FROM, DOUBTED_BELOW = 0.5, -0.7
GUESSED_BELOW = -1.6

_NOISE = re.compile(
    r"(?:(?:a*h[aeo]+h?)+|u+g*h+|a+r*g*h+|o+h+|o+|u+m+|e+r+m?|a+|h*m+|ahem|achoo|shh+|huh|phew|pf+t?|meow|woof)"
)
_LISTENING = re.compile(r"m+ ?h+m+|uh huh|m+|h+m+|a+h+|o+h+|aha|wow|i see")
_AGREEING = re.compile(r"yeah|yep|ok|okay|right|sure|really|good|nice|lovely")
_STOP = re.compile(
    r"(?:stop(?: it| that| talking| speaking)?|(?:be )?quiet|hush|shush|shut up|(?:that's )?enough)"
)
_AROUND_STOP = re.compile(r"\b(?:please|now|oh|no|ok|okay|just|hey|can you|could you)\b")
# No sentence ends in one of these.
_DANGLING = frozenset(
    [
        "a",
        "an",
        "the",
        "my",
        "your",
        "our",
        "their",
        "and",
        "or",
        "but",
        "because",
        "if",
        "than",
        "whether",
        "very",
        "i",
        "we",
        "they",
        "he",
        "she",
        "um",
        "uh",
        "er",
        "erm",
        "i'm",
        "i've",
        "i'd",
        "i'll",
        "we're",
        "they're",
        "it's",
        "there's",
    ]
)
_INVERTS = frozenset(
    [
        "am",
        "is",
        "are",
        "was",
        "were",
        "do",
        "does",
        "did",
        "have",
        "has",
        "can",
        "could",
        "shall",
        "should",
        "will",
        "would",
        "isn't",
        "aren't",
        "wasn't",
        "don't",
        "didn't",
        "haven't",
        "can't",
        "won't",
    ]
)
_HUMMED_YES = ("mm hmm", "mhm", "uh huh")
_WHOLE_ANSWER = re.compile(
    r"(?:(?:yes|yeah|no|nope|ok|okay|all right|alright|please|thanks|thank you|hello|hi|"
    r"good ?bye|bye|good (?:morning|afternoon|evening|night)|help|help me|sure|pardon)(?: |$))+"
)


def normal(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", text.lower()))


def believed(transcript: Transcript) -> Transcript:
    """The transcript, or an empty one if it is Whisper's guess at a noise."""
    text = " ".join(re.sub(r"\[.*?\]|\(.*?\)|\*.*?\*", " ", transcript.text).split())
    words = normal(text)
    doubted = transcript.no_speech > NO_SPEECH_FROM and transcript.confidence < DOUBTED_BELOW
    only_noises = all(_NOISE.fullmatch(word) for word in words.split())
    agrees = words in _HUMMED_YES
    if doubted or transcript.confidence < GUESSED_BELOW or (only_noises and not agrees):
        return Transcript()
    return Transcript(text, transcript.ending, transcript.confidence, transcript.no_speech)


def join(transcripts: Iterable[Transcript]) -> str:
    """Stretches as one text, less the stops that Whisper puts wherever a stretch breaks off."""
    text = ""
    for transcript in transcripts:
        if transcript.text:
            text = (text.rstrip(".-") if is_dangling(text) else text) + " " + transcript.text
    return re.sub(r"\.\.\.(?= )", "", text).strip()


def is_dangling(text: str) -> bool:
    words = normal(text).split()
    # "So do I" and "Who is she?" are whole.
    inverted = (
        len(words) > 1 and words[-1] in ("i", "we", "they", "he", "she") and words[-2] in _INVERTS
    )
    return text.endswith(("...", "-", ",")) or (
        bool(words) and words[-1] in _DANGLING and not inverted
    )


def is_whole_answer(text: str) -> bool:
    return bool(_WHOLE_ANSWER.fullmatch(normal(text)))


def is_stop(text: str, robot_name: str) -> bool:
    words = _AROUND_STOP.sub(" ", normal(text).replace(normal(robot_name), " "))
    return bool(_STOP.search(words)) and not _STOP.sub("", words).strip()


def is_backchannel(text: str, after_question: bool) -> bool:
    """Whether the words only show that the person is listening."""
    words = normal(text)
    if after_question and words in _HUMMED_YES:
        return False
    patterns = _LISTENING.pattern if after_question else f"{_LISTENING.pattern}|{_AGREEING.pattern}"
    return not re.sub(rf"\b(?:{patterns})\b", "", words).strip()
