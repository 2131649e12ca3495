"""Who is where, from picture to picture, and which of them the robot attends to."""

import math
from dataclasses import dataclass

from companiond_plugins.face_tracking.gaze import Direction, nearest

# A new face counts after this many sightings, one of them clear. Lookalikes flicker.
SIGHTINGS, CLEAR_SCORE = 3, 0.6
UNCONFIRMED_FOR_S = 1.0
KEPT_FOR_S = 3.0  # the person followed may turn away this long before another is chosen
LEAP_S = 1.0
STEADY = math.radians(1)  # a face's box trembles by less than this
WALKING_FACES_PER_S = 6  # a metre a second, in widths of a face
# The reach grows only this far, or someone hidden would be mistaken for their neighbour.
FURTHEST_FACES = 2.5
SIZE_RATIO = 1.7
MOST_FACES = 8  # matching a crowd would hold up the event loop


@dataclass(frozen=True)
class Sighting:
    where: list[Direction]  # for each pose that the head may have had, oldest first
    size: float  # radians across
    score: float


@dataclass(eq=False)
class Person:
    direction: Direction
    size: float
    first_seen_at: float
    seen_at: float
    sightings: int = 0
    best_score: float = 0.0

    @property
    def confirmed(self) -> bool:
        return self.sightings >= SIGHTINGS and self.best_score >= CLEAR_SCORE

    def mismatch(self, sighting: Sighting, pose: int, time: float) -> float:
        """How unlike this person the sighting is, or infinity if it cannot be them."""
        apart = math.dist(self.direction, sighting.where[pose]) / self.size
        reach = min(FURTHEST_FACES, 1 + WALKING_FACES_PER_S * (time - self.seen_at))
        growth = abs(math.log(sighting.size / self.size))
        return apart + 4 * growth if apart < reach and growth < math.log(SIZE_RATIO) else math.inf

    def continues(self, lost: "Person") -> bool:
        """A like face that came as the other went is the same one, after a jolt or a leap."""
        alike = 1 / SIZE_RATIO < self.size / lost.size < SIZE_RATIO
        return alike and 0 < self.first_seen_at - lost.seen_at <= LEAP_S

    def see(self, sighting: Sighting, time: float) -> None:
        # Moving no further than the picture proves necessary is what keeps the head from hunting:
        # a late picture taken in mid-turn allows many directions, the present one among them.
        self.direction = nearest(self.direction, sighting.where, STEADY)
        self.size, self.seen_at = sighting.size, time
        self.sightings += 1
        self.best_score = max(self.best_score, sighting.score)


class People:
    def __init__(self) -> None:
        self.followed: Person | None = None
        self.known: list[Person] = []

    @property
    def anyone(self) -> bool:
        """Whether there is a face worth watching closely, confirmed or not yet."""
        return any(each.best_score >= CLEAR_SCORE for each in self.known)

    def update(self, time: float, sightings: list[Sighting], gaze: Direction) -> int | None:
        """Take in one picture, and return which sighting is of the person followed, if any."""
        self.known = [
            each
            for each in self.known
            if time - each.seen_at < (KEPT_FOR_S if each.confirmed else UNCONFIRMED_FOR_S)
        ]
        sightings = sightings[:MOST_FACES]
        matched = self._match(time, sightings)
        for index, sighting in enumerate(sightings):
            if index not in matched:
                matched[index] = Person(nearest(gaze, sighting.where), sighting.size, time, time)
                self.known.append(matched[index])
            matched[index].see(sighting, time)
        in_view = [each for each in matched.values() if each.confirmed]
        if self.followed and self.followed in self.known:
            self.followed = next((p for p in in_view if p.continues(self.followed)), self.followed)
        else:
            self.followed = max(in_view, key=lambda each: each.size, default=None)  # the nearest
        return next((index for index, each in matched.items() if each is self.followed), None)

    def _match(self, time: float, sightings: list[Sighting]) -> dict[int, Person]:
        """The faces in one picture share one pose, so the pose that explains most is taken."""
        poses = reversed(range(len(sightings[0].where))) if sightings else ()
        trials = (self._match_at(pose, time, sightings) for pose in poses)
        return min(trials, key=lambda trial: (-len(trial[0]), trial[1]), default=({}, 0))[0]

    def _match_at(
        self, pose: int, time: float, sightings: list[Sighting]
    ) -> tuple[dict[int, Person], float]:
        pairs = [
            (person.mismatch(sighting, pose, time), index, person)
            for index, sighting in enumerate(sightings)
            for person in self.known
        ]
        matched: dict[int, Person] = {}
        total = 0.0
        for mismatch, index, person in sorted(pairs, key=lambda pair: pair[0]):
            if mismatch < math.inf and index not in matched and person not in matched.values():
                matched[index] = person
                total += mismatch
        return matched, total
