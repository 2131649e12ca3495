"""Synthetic turns with a pause in the middle, at a word chosen by chance."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr

from companiond_models import catalogue
from companiond_models.voice import Voice

RATE = 16_000
VOICES = ("en_US-kristin-medium", "en_US-norman-medium", "en_US-ljspeech-medium")


@dataclass(frozen=True)
class Hesitation:
    first: str
    rest: str
    start: np.ndarray
    end: np.ndarray
    pause_s: float
    # Whether the voice slows and drops before the pause, or breaks off in mid-flow.
    trails_off: bool

    @property
    def sound(self) -> np.ndarray:
        return np.concatenate([self.start, np.zeros(round(self.pause_s * RATE), "f"), self.end])


def sentences(name: str) -> list[str]:
    return (Path(__file__).parent / "sentences" / f"{name}.txt").read_text().splitlines()


def load_voice(name: str) -> Voice:
    model = catalogue.voice(name)
    if model.problem():
        model.fetch(lambda *_: None)
    return Voice(model.locate(), threads=2)


def utter(voice: Voice, text: str, **options) -> np.ndarray:
    """16 kHz speech that ends where its sound ends."""
    sound = soxr.resample(voice.speak(text, **options), voice.rate, RATE) * 0.7
    return sound[: np.flatnonzero(np.abs(sound) > 0.004)[-1] + 1]


def hesitations(lines: list[str], voices: tuple[str, ...] = VOICES) -> Iterator[Hesitation]:
    chance = random.Random(0)
    for voice in map(load_voice, voices):
        for words in (line.split() for line in lines if len(line.split()) > 5):
            cut = chance.randrange(2, len(words))
            first, rest = " ".join(words[:cut]), " ".join(words[cut:])
            pace, trails_off = chance.uniform(0.8, 1.05), chance.random() < 0.5
            if trails_off:
                start, end = utter(voice, f"{first},", pace=pace), utter(voice, rest, pace=pace)
            else:
                start = utter(voice, first, after=rest, pace=pace)
                end = utter(voice, rest, before=first, pace=pace)
            yield Hesitation(first, rest, start, end, chance.uniform(0.6, 3), trails_off)
