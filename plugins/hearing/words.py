"""What the words of a transcript say about the turn."""

import dataclasses
import re
from collections.abc import Iterable

from companiond_models.recogniser import Transcript

# Whisper writes something for almost any sound. Its words are dropped when it is at once this
# inclined to call the sound no speech, and this unsure of the words.
DOUBTS = ((0.35, -1.35), (0.6, -0.7), (0, -2.5))
# A murmur has to convince it.
DOUBTS_OF_A_MURMUR = ((0.3, 0), (0, -0.9))
VITAL_NO_SPEECH_BELOW = 0.5

_NOISE = re.compile(
    r"(?:(?:a*h[aeo]+h?)+(?<!^he)|u+g*h+|a+r*g*h+|o+h+|o+|u+m+|e+r+m?|a+|h*m+"
    r"|ahem|achoo|shh+|huh|phew|pf+t?|meow|woof)"
)
_LISTENING = re.compile(r"m+ ?h+m+|uh huh|m+|h+m+|a+h+|o+h+|aha|wow|i see")
_AGREEING = re.compile(r"yeah|yep|ok|okay|right|sure|really|good|nice|lovely")
_STOP = re.compile(
    r"(?:stop(?: it| that| talking| speaking)?|(?:be )?quiet|hush|shush|shut up|(?:that's )?enough)"
)
_AROUND_STOP = re.compile(r"\b(?:please|now|oh|no|ok|okay|just|hey|can you|could you)\b")
# No sentence ends in one of these.
_DANGLING = re.compile(
    r"\b(?:a|an|the|my|your|our|their|and|or|but|because|if|than|whether|very|i|we|they|he|she"
    r"|um|uh|erm?|i'm|i've|i'd|i'll|we're|they're|it's|there's)$"
)
# But "So do I" and "Who is she?" are whole.
_INVERTED = re.compile(
    r"\b(?:am|is|are|was|were|do|does|did|have|has|can|could|shall|should|will|would|\w+n't)"
    r" (?:i|we|they|he|she)$"
)
_HUMMED_YES = ("mm hmm", "mhm", "uh huh")
_WHOLE_ANSWER = re.compile(
    r"(?:(?:yes|yeah|no|nope|ok|okay|all right|alright|please|thanks|thank you|hello|hi|"
    r"good ?bye|bye|good (?:morning|afternoon|evening|night)|help|help me|sure|pardon|"
    r"not really|i (?:don't )?think so|i don't know|of course(?: not| i do)?|that's (?:right|true)|"
    r"maybe later|tell me more|why not|why is that|never mind|fine|lovely|me too|"
    r"(?:yes|no) i (?:do|did|can|am|don't|didn't|can't))(?: |$))+"
)


def normal(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", text.lower()))


def believed(transcript: Transcript, clear: bool) -> Transcript:
    """The transcript, or an empty one if it is Whisper's guess at a noise."""
    text = " ".join(re.sub(r"\[.*?\]|\(.*?\)|\*.*?\*", " ", transcript.text).split())
    words = normal(text)
    doubted = any(
        transcript.no_speech >= no_speech and transcript.confidence < confidence
        for no_speech, confidence in (DOUBTS if clear else DOUBTS_OF_A_MURMUR)
    )
    only_noises = all(_NOISE.fullmatch(word) for word in words.split())
    # A lost "stop" or "help" costs more than a false one.
    is_vital = words in ("stop", "help") or (clear and sounds_like_stop(text))
    always_kept = (clear and words in (*_HUMMED_YES, "stop", "help")) or (
        is_vital and transcript.no_speech < VITAL_NO_SPEECH_BELOW
    )
    if (doubted or only_noises) and not always_kept:
        return Transcript()
    return dataclasses.replace(transcript, text=text)


def join(transcripts: Iterable[Transcript]) -> str:
    """Stretches as one text, less the stops that Whisper puts wherever a stretch breaks off."""
    text = ""
    for transcript in transcripts:
        if transcript.text:
            text = (text.rstrip(".-") if is_dangling(text) else text) + " " + transcript.text
    return re.sub(r"\.\.\.(?= )", "", text).strip()


def is_dangling(text: str) -> bool:
    words = normal(text)
    breaks_off = text.endswith(("...", "-", ","))
    return breaks_off or bool(_DANGLING.search(words) and not _INVERTED.search(words))


def is_whole_answer(text: str) -> bool:
    return bool(_WHOLE_ANSWER.fullmatch(normal(text)))


def is_stop(text: str, robot_name: str) -> bool:
    words = _AROUND_STOP.sub(" ", normal(text).replace(normal(robot_name), " "))
    return bool(_STOP.search(words)) and not _STOP.sub("", words).strip()


def sounds_like_stop(text: str) -> bool:
    """What Whisper makes of a lone "stop" whose start or end was lost under the robot's voice."""
    return bool(re.fullmatch(r"s?t[aou]r?[pbtf]\w{0,3}|[uo]p|pop|drop", normal(text)))


def is_backchannel(text: str, after_question: bool) -> bool:
    """Whether the words only show that the person is listening."""
    words = normal(text)
    if after_question and words in _HUMMED_YES:
        return False
    patterns = _LISTENING.pattern if after_question else f"{_LISTENING.pattern}|{_AGREEING.pattern}"
    return not re.sub(rf"\b(?:{patterns})\b", "", words).strip()
