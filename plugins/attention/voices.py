"""Weigh whether sound holds the person's voice or only the background's.

Both are learnt in this room, as Gaussians over `timbre`, so there is no model to fetch.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from companiond_plugins.attention.timbre import SIZE, Floats

# Amounts of speech are in voiced frames, 50 to the second.
ENOUGH = 150
PERSON_MEMORY = 6_000
BACKGROUND_MEMORY = 6_000
ONE_SPEAKER = 300
WINDOW = 40
PRIOR = 30
# The person speaks over the background, so how much louder a moment is counts as well.
PER_DECIBEL = 0.5
PER_MISFIT = 0.3
# With no voice to go by, being this much louder makes it an open question, and no more.
STANDS_OUT_DB = 5


@dataclass(frozen=True, eq=False)
class Voice:
    frames: float
    mean: Floats
    covariance: Floats

    @classmethod
    def of(cls, features: Floats) -> "Voice":
        centred = features - features.mean(0)
        return cls(len(features), features.mean(0), centred.T @ centred / len(features))

    @classmethod
    def load(cls, record: Any) -> "Voice | None":
        try:
            mean, covariance = (np.array(record[key], float) for key in ("mean", "covariance"))
            voice = cls(float(record["frames"]), mean.reshape(SIZE), covariance.reshape(SIZE, SIZE))
            usable = np.isfinite(voice.fit(voice.mean[None], voice)).all()
        except (TypeError, KeyError, ValueError):  # it is simply learnt again
            return None
        return voice if usable else None

    def dump(self) -> dict[str, Any]:
        arrays = {"mean": self.mean.tolist(), "covariance": self.covariance.tolist()}
        return {"frames": self.frames, **arrays}

    def joined(self, other: "Voice") -> "Voice":
        frames = min(self.frames, PERSON_MEMORY) + other.frames
        share, apart = other.frames / frames, other.mean - self.mean
        covariance = (1 - share) * (self.covariance + share * np.outer(apart, apart))
        return Voice(frames, self.mean + share * apart, covariance + share * other.covariance)

    def fit(self, features: Floats, prior: "Voice") -> Floats:
        """Each frame's log likelihood. The prior's spread steadies a voice of few frames."""
        spread = np.diag(prior.covariance.diagonal() + 1e-6)
        root = np.linalg.cholesky(
            (self.frames * self.covariance + PRIOR * spread) / (self.frames + PRIOR)
        )
        distances = ((features - self.mean) @ np.linalg.inv(root).T) ** 2
        return np.asarray(-distances.sum(1) / 2 - np.log(root.diagonal()).sum())


class Voices:
    def __init__(self, person: Voice | None = None) -> None:
        self.person = person
        self._background: Floats = np.zeros((0, SIZE + 1))

    def hear_background(self, frames: Floats) -> None:
        self._background = np.vstack([self._background, frames])[-BACKGROUND_MEMORY:]

    def forget_background(self) -> None:
        self._background = self._background[:0]

    def hear_person(self, frames: Floats) -> None:
        if len(self._background):
            frames = frames[self._louder_db(frames) >= STANDS_OUT_DB]
        if len(frames) >= WINDOW:
            voice = Voice.of(frames[:, :SIZE])
            self.person = self.person.joined(voice) if self.person else voice

    def evidence(self, frames: Floats) -> float:
        """For the person, in the best 0.8 s. Below zero it is against."""
        if len(self._background) < ENOUGH or not len(frames):
            return -np.inf
        each = PER_DECIBEL * self._louder_db(frames).clip(-10, 10)
        if self.person and self.person.frames >= ENOUGH:
            each += self._likeness(frames[:, :SIZE], self.person)
        else:
            each -= PER_DECIBEL * STANDS_OUT_DB
        sums = np.convolve(each, np.ones(min(WINDOW, len(each))), "valid")
        return float(sums.max() / WINDOW)

    def _louder_db(self, frames: Floats) -> Floats:
        return np.asarray(frames[:, SIZE] - np.median(self._background[:, SIZE]))

    def _likeness(self, features: Floats, person: Voice) -> Floats:
        heard = self._background[:, :SIZE]
        parts = [heard, *np.array_split(heard, max(1, len(heard) // ONE_SPEAKER))]
        others = np.logaddexp.reduce([Voice.of(part).fit(features, person) for part in parts])
        own = person.fit(features, person)
        # A voice that is new to the background may be unlike it, and still not be the person's.
        misfit = own - (person.fit(person.mean[None], person) - SIZE / 2)
        better = own - others + np.log(len(parts))
        return np.asarray(better.clip(-6, 6) + PER_MISFIT * misfit.clip(-20, 5))
