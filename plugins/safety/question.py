"""One question to the person, and what each answer or a silence leads to. It reads no clock."""

from dataclasses import dataclass
from enum import Enum, auto

from companiond_plugins.safety.answers import Answer
from companiond_plugins.safety.finding import Finding

# The wait starts once the question has been spoken, or after this long if the voice has failed.
ASKING_S = 15
# Time for a turn that has just ended to be judged.
JUDGING_S = 2
# Talk that goes on for this long past the wait is no answer.
MAX_TALK_S = 60
MAX_BACKGROUND_ANSWER_WORDS = 6


class Step(Enum):
    ESCALATE = auto()
    DISMISS = auto()
    ASK_AGAIN = auto()
    MOVE_ON = auto()  # the person has twice talked calmly of something else
    KEEP_WAITING = auto()


@dataclass
class Question:
    id: str
    finding: Finding
    background: bool  # prompted by what may be a television, so silence proves nothing
    wait_s: float
    turn: int = 0
    times_asked: int = 0
    _due_s: float = 0.0
    _held_until_s: float = 0.0

    def asked(self, turn: int, now_s: float) -> None:
        self.turn, self.times_asked = turn, self.times_asked + 1
        self._due_s = now_s + ASKING_S + self.wait_s

    def spoken(self, now_s: float) -> None:
        self._due_s = now_s + self.wait_s

    def speech_ended(self, now_s: float) -> None:
        self._held_until_s = now_s + JUDGING_S

    def speech_was_background(self, now_s: float) -> None:
        """A television that never pauses must not keep putting the alert off."""
        if now_s >= self._due_s:
            self._due_s = now_s - MAX_TALK_S

    def is_overdue(self, now_s: float, speaking: bool) -> bool:
        held = speaking or now_s < self._held_until_s
        return now_s >= self._due_s + (MAX_TALK_S if held else 0)

    def step(self, answer: Answer, words: int, addressed: bool, troubled: bool) -> Step:
        """`troubled` means that the answer itself sounds like a concern."""
        if not addressed:
            # The person's voice can be taken for the television's, so a short "yes" still counts.
            agreed = answer is Answer.YES and words <= MAX_BACKGROUND_ANSWER_WORDS
            if not agreed:
                return Step.KEEP_WAITING
            # Where the call was in that voice too, it may be a drama. Actors seldom agree twice.
            return Step.ASK_AGAIN if self.background and self.times_asked < 2 else Step.ESCALATE
        if answer is Answer.NO:
            return Step.DISMISS
        if answer is Answer.YES or troubled:
            return Step.ESCALATE
        if self.background:
            return Step.KEEP_WAITING
        if self.times_asked < 2:
            return Step.ASK_AGAIN
        return Step.ESCALATE if answer is Answer.UNCLEAR else Step.MOVE_ON
