"""The sound of one turn, cut at its pauses into stretches that are quick to transcribe."""

from collections import deque

import numpy as np

from companiond.events import BLOCK_S, Samples
from companiond_plugins.hearing.activity import level

LEAD_BLOCKS = 40  # kept from before the detector notices speech
TAIL_BLOCKS = 8  # of quiet, after which a stretch can be transcribed
KEPT_PAUSE_BLOCKS = 15
# A stretch this long, in seconds, is closed at a pause this long.
CLOSE_AT = ((2.5, 0.3), (4.5, 0.15), (8, TAIL_BLOCKS * BLOCK_S))
LONGEST_BLOCKS = 1_500
SEARCH_BLOCKS = 300


class Stretch:
    def __init__(self, blocks: list[Samples]) -> None:
        self.blocks = blocks
        self.speech_end = len(blocks)

    @property
    def sound(self) -> Samples:
        return np.concatenate(self.blocks[: self.speech_end + TAIL_BLOCKS])


class Utterance:
    def __init__(self) -> None:
        self._lead: deque[Samples] = deque(maxlen=LEAD_BLOCKS)
        self.clear()

    def clear(self) -> None:
        self.stretches: list[Stretch] = []
        self.speech_s = self.length_s = 0.0
        self._quiet = 0

    @property
    def quiet_s(self) -> float:
        return self._quiet * BLOCK_S

    @property
    def paused(self) -> bool:
        return self._quiet >= TAIL_BLOCKS

    @property
    def sound(self) -> Samples:
        return np.concatenate([stretch.sound for stretch in self.stretches])

    def add(self, block: Samples, speech: bool) -> None:
        self.length_s += BLOCK_S * bool(self.stretches)
        if not speech:
            self._quiet += 1
            in_tail = self.stretches and self._quiet <= KEPT_PAUSE_BLOCKS
            (self.stretches[-1].blocks if in_tail else self._lead).append(block)
            return
        if not self.stretches:
            self.stretches.append(Stretch([]))
        elif self._closes(last := self.stretches[-1]):
            self._split(last, last.speech_end + TAIL_BLOCKS)
        stretch = self.stretches[-1]
        stretch.blocks += [*self._lead, block]
        stretch.speech_end = len(stretch.blocks)
        self._lead.clear()
        self._quiet = 0
        self.speech_s += BLOCK_S
        if len(stretch.blocks) >= LONGEST_BLOCKS:
            levels = [level(each) for each in stretch.blocks[-SEARCH_BLOCKS:-LEAD_BLOCKS]]
            quietest = int(np.convolve(levels, np.ones(5), "valid").argmin()) + 2
            self._split(stretch, len(stretch.blocks) - SEARCH_BLOCKS + quietest)

    def _closes(self, stretch: Stretch) -> bool:
        length_s = stretch.speech_end * BLOCK_S
        return any(length_s >= long_s and self.quiet_s >= pause_s for long_s, pause_s in CLOSE_AT)

    def _split(self, stretch: Stretch, at: int) -> None:
        self.stretches.append(Stretch(stretch.blocks[at:]))
        del stretch.blocks[at:]
        stretch.speech_end = min(stretch.speech_end, at)
