"""Whether the robot is listening, thinking or speaking, and how each of these shows."""

import math
from enum import Enum, auto

from companiond import events
from companiond.hal.motion.pose import Pose
from companiond.motion_events import Colour


class Mood(Enum):
    IDLE = auto()
    LISTENING = auto()
    THINKING = auto()
    SPEAKING = auto()


COLOURS: dict[Mood, Colour] = {
    Mood.IDLE: (0.25, 0.25, 0.25),
    Mood.LISTENING: (0.0, 1.0, 0.2),
    Mood.THINKING: (1.0, 0.6, 0.0),
    Mood.SPEAKING: (0.1, 0.4, 1.0),
}
MOOD_EVENTS = (
    events.SpeechStarted,
    events.SpeechDismissed,
    events.TurnEnded,
    events.TurnIgnored,
    events.ReplySounded,
    events.ReplyEnded,
    events.BackgroundChanged,
    events.SleepChanged,
)


def offsets(mood: Mood, time: float) -> Pose:
    """Radians to add to the pose. Listening holds still, since motors are loud to a microphone.

    The head stays within two degrees, so that it keeps its eyes on the person.
    """
    match mood:
        case Mood.LISTENING:
            return {"head_pitch": 0.03}
        case Mood.THINKING:
            return {"head_pitch": 0.025, "head_yaw": 0.02}
        case Mood.SPEAKING:
            pose = {"head_pitch": 0.03 * math.sin(5 * time), "head_yaw": 0.015 * math.sin(2 * time)}
            for side, rate in (("left", 1.9), ("right", 2.6)):
                # Only ever away from rest, where an arm may lie close to a leg.
                lift = (1 + math.sin(rate * time)) / 2
                pose |= {f"{side}_shoulder_pitch": 0.07 * lift, f"{side}_elbow": 0.12 * lift}
            return pose
    return {}


class Moods:
    def __init__(self) -> None:
        self._hearing = self._background = False
        self._thinking: int | None = None
        self._speaking: int | None = None

    def after(self, event: events.Event) -> Mood:
        match event:
            case events.SpeechStarted() | events.SpeechDismissed():
                self._hearing = isinstance(event, events.SpeechStarted)
            case events.TurnEnded():
                self._hearing, self._thinking = False, event.turn
            case events.ReplySounded():
                self._speaking = event.turn
            case events.ReplyEnded() | events.TurnIgnored():
                self._thinking = None if self._thinking == event.turn else self._thinking
                self._speaking = None if self._speaking == event.turn else self._speaking
            case events.BackgroundChanged():
                self._background = event.talking
        attentive = not self._background  # or it would hang on a television's every word
        if self._hearing and attentive:
            return Mood.LISTENING
        if self._speaking is not None:
            return Mood.SPEAKING
        return Mood.THINKING if self._thinking is not None and attentive else Mood.IDLE
