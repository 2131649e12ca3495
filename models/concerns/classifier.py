"""Judge a turn: a quick reader sees every passage, and a careful one those that it doubts."""

from dataclasses import dataclass

import numpy as np

from companiond_models.concerns.opinion import CAREFUL, KINDS, LABELS, QUICK, Opinion
from companiond_models.concerns.passages import passages, without_cries
from companiond_models.concerns.wordings import known_wordings
from companiond_models.runtime import Floats

MODELS = (QUICK.model, CAREFUL.model)
DOUBT_ABOVE = 0.05  # the quick reader's chance of a concern that calls for the careful one
# The careful reader takes about a millisecond a word. It always reads the most suspect passage.
CAREFUL_WORDS = 20


@dataclass(frozen=True)
class Judgement:
    passage: str
    chances: dict[str, float]  # for each of KINDS, plain or vague
    certainty: float  # the chance of a plain concern of any kind

    @classmethod
    def of(cls, passage: str, by_label: Floats) -> "Judgement":
        plain, vague = by_label[1:].reshape(2, len(KINDS))
        return cls(
            passage, dict(zip(KINDS, (plain + vague).tolist(), strict=True)), float(plain.sum())
        )

    @property
    def kind(self) -> str:
        """The likeliest, however unlikely."""
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def suspicion(self) -> float:
        return sum(self.chances.values())


class ConcernClassifier:
    def __init__(self) -> None:
        self._quick, self._careful = Opinion(QUICK), Opinion(CAREFUL)
        self._known = known_wordings()

    def judge(self, text: str) -> list[Judgement]:
        """One judgement for each passage of the text."""
        texts = passages(text)
        chances = {each: self._first_chances(each) for each in texts}
        doubted = [t for t in texts if not self._label(t) and 1 - chances[t][0] > DOUBT_ABOVE]
        words = 0
        for rank, each in enumerate(sorted(doubted, key=lambda each: chances[each][0])):
            words += len(each.split())
            if rank and words > CAREFUL_WORDS:
                break
            chances[each] = (chances[each] + self._careful.chances(each)) / 2
        return [Judgement.of(*each) for each in chances.items()]

    def skim(self, passage: str) -> Judgement:
        """By the quick reader alone."""
        return Judgement.of(passage, self._first_chances(passage))

    def _label(self, passage: str) -> str | None:
        bare = self._known.get(without_cries(passage))
        # "Hurry, please" is more than "please", so a harmless core settles nothing.
        return self._known.get(passage) or (bare if bare != "none" else None)

    def _first_chances(self, passage: str) -> Floats:
        # Training leaves a few of its own examples wrong, and "SOS" must not be left to chance.
        if label := self._label(passage):
            return np.array([each == label for each in LABELS], np.float32)
        return self._quick.chances(passage)
