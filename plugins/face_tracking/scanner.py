"""How much of which pictures is searched, so that tracking costs the conversation little."""

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from companiond_models.faces import Face, FaceDetector, Image

WATCHING_PER_S, EMPTY_ROOM_PER_S = 12, 3
WHOLE_PICTURE_EVERY_S = 0.5
MOST_CLOSE_UPS = 3  # more would cost as much as the whole picture


class Scanner:
    def __init__(self, detector: "FaceDetector") -> None:
        self._detector = detector
        self._faces: list[Face] = []
        self._due = self._searched_at = -math.inf

    def admits(self, time: float, anyone: bool) -> bool:
        """Whether to search the picture that has come now. The rate holds for any faster camera."""
        period_s = 1 / (WATCHING_PER_S if anyone else EMPTY_ROOM_PER_S)
        if time < self._due + period_s:
            return False
        self._due = max(self._due + period_s, time - 1 / WATCHING_PER_S)
        return True

    def scan(self, image: "Image", time: float, following: bool) -> "list[Face]":
        """Between searches for newcomers, known faces are sought only where they last were."""
        recent = time - self._searched_at < WHOLE_PICTURE_EVERY_S
        if not (following and recent and self._find_again(image)):
            self._faces, self._searched_at = self._detector.find(image), time
        return self._faces

    def _find_again(self, image: "Image") -> bool:
        if not 0 < len(self._faces) <= MOST_CLOSE_UPS:
            return False
        found: list[Face] = []
        for last in self._faces:
            face = self._detector.find_near(image, last)
            if face is None or any(face.offset(other) < 0.5 for other in found):
                return False
            found.append(face)
        self._faces = found
        return True
