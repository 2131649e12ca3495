"""How long to wait in a silence before taking it for the end of the turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from companiond_plugins.hearing import words

QUICKEST_S = 0.45
SLOWEST_LEARNT_S = 2.5
REMEMBERED_TURNS = 40
# A habit is a pause that more than one turn in five needs, judged over ten turns at least.
HABIT_QUANTILE, FEWEST_TURNS = 0.8, 10
SPARE_S = 0.2

# Log-odds that the turn is over: a logistic regression on benchmarks/sentences/tuning.txt, with
# the bias lowered by 0.6. The thresholds lean further, since cutting in is worse than waiting.
BIAS, WHISPER, LANGUAGE, INTONATION, LENGTH, LAST_WORD = 1.7, 0.42, 0.55, 0.3, -0.21, 1.3
INTONATION_LIMIT = 0.03
SURE, DOUBTFUL = 1.4, 0.5


def _log_odds(probability: float, limit: float) -> float:
    probability = min(max(probability, limit), 1 - max(limit, 0.005))
    return math.log(probability / (1 - probability))


@dataclass(frozen=True)
class Evidence:
    text: str
    whisper: float  # each of these is a probability that the sentence has ended
    language: float = 0.2
    intonation: float = 0.5
    last_word: float = 1.0  # how sure Whisper is of it: it makes words up to finish a sentence

    @property
    def score(self) -> float:
        if words.is_whole_answer(self.text):
            return math.inf
        if words.is_dangling(self.text):
            return -math.inf
        length = min(len(self.text.split()), 12)
        return (
            BIAS
            + WHISPER * _log_odds(self.whisper, 0.01)
            + LANGUAGE * _log_odds(self.language, 1e-4)
            + INTONATION * _log_odds(self.intonation, INTONATION_LIMIT)
            + LENGTH * math.log(length)
            + LAST_WORD * math.log(max(self.last_word, 0.1))
        )

    @property
    def intonation_matters(self) -> bool:
        reach = -INTONATION * _log_odds(0, INTONATION_LIMIT)
        return DOUBTFUL - reach < self.score < SURE + reach


class Patience:
    """`pauses` holds, for each recent turn, the longest pause that followed a finished sentence."""

    def __init__(self, pauses: Sequence[float], fixed_s: float | None, unfinished_s: float) -> None:
        self.pauses = list(pauses)
        self._fixed_s, self._unfinished_s = fixed_s, unfinished_s

    @property
    def finished_s(self) -> float:
        if self._fixed_s is not None:
            return self._fixed_s
        pauses = self.pauses + [0.0] * (FEWEST_TURNS - len(self.pauses))
        habit_s = float(np.quantile(pauses, HABIT_QUANTILE, method="lower"))
        return min(max(habit_s + SPARE_S, QUICKEST_S), SLOWEST_LEARNT_S)

    def wait_s(self, evidence: Evidence) -> float:
        doubt = min(max((SURE - evidence.score) / (SURE - DOUBTFUL), 0), 1)
        shortest_s = self.finished_s
        return shortest_s + math.pow(doubt, 1.5) * max(0, self._unfinished_s - shortest_s)

    def turn_ended(self, longest_pause_s: float) -> None:
        self.pauses = [*self.pauses, round(longest_pause_s, 2)][-REMEMBERED_TURNS:]

    def cut_off(self, pause_s: float) -> None:
        """The last turn was not over after all: the person went on after this long."""
        self.pauses[-1:] = [round(max([pause_s, *self.pauses[-1:]]), 2)]
