"""Finds faces with MediaPipe's full-range BlazeFace network.

One pass reads the whole picture, shrunk. The likeliest of its doubtful finds then get a second look
from closer, which is what confirms a face across a room and dismisses most lookalikes.
"""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import numpy.typing as npt

from companiond_models.faces_network import SIDE, STEP, Network

Image = npt.NDArray[np.uint8]

SURE, WORTH_A_LOOK = 0.65, 0.1
LIKELY = 0.5
# People come in groups and hide each other, whereas a doubtful face in an empty room is a cushion.
LIKELY_IN_COMPANY = 0.35
SECOND_LOOKS = 2  # each costs a fifth of the first pass
CLOSE_UP, CLOSE_UP_FACE_PX = (96, 64), 24
SAME_FACE_OVERLAP = 0.3
SMALLEST_PX = 4
TO_CORNER_AND_SIDES = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [-0.5, -0.5, 1, 1]])


@dataclass(frozen=True)
class Face:
    """A square from brow to chin, in pixels. It may reach past the picture's edge."""

    x: float  # of its centre
    y: float
    size: float
    score: float = 1.0

    def box(self, image: Image) -> tuple[int, int, int, int]:
        """Left, top, width and height of the part that is in the picture."""
        corners = np.array([self.x, self.y]) + np.array([[-0.5], [0.5]]) * self.size
        (left, top), (right, bottom) = np.clip(corners, 0, image.shape[1::-1]).round().tolist()
        return int(left), int(top), int(right - left), int(bottom - top)

    def offset(self, other: "Face") -> float:
        """How far away the other's centre is, in widths of this face."""
        return math.hypot(self.x - other.x, self.y - other.y) / self.size


class FaceDetector:
    """Pictures are in BGR order. It runs on the caller's thread, one call at a time."""

    def __init__(self, folder: Path) -> None:
        cv2.setNumThreads(1)  # or OpenCV's pool would fight the speech models for the cores
        self._network = Network(folder)
        self._network.prepare(*CLOSE_UP)

    def find(self, image: Image) -> list[Face]:
        """Every face, the surest first."""
        height, width = image.shape[:2]
        scale = SIDE / max(width, height)
        across, down = (STEP * math.ceil(max(1, round(n * scale)) / STEP) for n in (width, height))
        found = self._look(image, width / 2, height / 2, scale, (across, down))
        company = any(face.score >= SURE for face in found)
        # With no sure face, one of the second looks is kept for stepping back.
        looks, enough = (SECOND_LOOKS, LIKELY_IN_COMPANY) if company else (SECOND_LOOKS - 1, LIKELY)
        doubtful = [face for face in found if face.score < SURE][:looks]
        faces = [face for face in found if face.score >= LIKELY and face not in doubtful]
        for first in doubtful:
            second = self._look_closely(image, first, within=0.5)
            if second and (score := (first.score + second.score) / 2) >= enough:
                faces.append(Face(second.x, second.y, second.size, score))
        kept = _distinct([(f.x, f.y, f.size) for f in faces], [f.score for f in faces])
        return [faces[index] for index in kept] or self._step_back(image)

    def find_near(self, image: Image, expected: Face) -> Face | None:
        """The face within a face's width of this one, for a fifth of the cost of `find`."""
        face = self._look_closely(image, expected, within=1)
        return face if face and face.score >= LIKELY else None

    def _step_back(self, image: Image) -> list[Face]:
        """The first pass misses a face that fills the picture, as a child's at the lens does."""
        height, width = image.shape[:2]
        whole = Face(width / 2, height / 2, min(width, height))
        found = self._look(image, whole.x, whole.y, 2 * CLOSE_UP_FACE_PX / whole.size, CLOSE_UP)
        return [face for face in found if face.score >= SURE and face.size > whole.size / 2]

    def _look_closely(self, image: Image, near: Face, within: float) -> Face | None:
        found = self._look(image, near.x, near.y, CLOSE_UP_FACE_PX / near.size, CLOSE_UP)
        return next((face for face in found if near.offset(face) < within), None)

    def _look(
        self, image: Image, x: float, y: float, scale: float, window: tuple[int, int]
    ) -> list[Face]:
        squares, scores = self._network.run(_cut(image, x, y, scale, window), WORTH_A_LOOK)
        kept = _distinct(squares, scores)
        placed = (squares[kept] - [window[0] / 2, window[1] / 2, 0]) / scale + [x, y, 0]
        height, width = image.shape[:2]
        return [
            Face(x, y, size, score)
            for (x, y, size), score in zip(placed.tolist(), scores[kept].tolist(), strict=True)
            if 0 <= x < width and 0 <= y < height and size >= SMALLEST_PX
        ]


def _distinct(squares: npt.ArrayLike, scores: npt.ArrayLike) -> list[int]:
    """The index of the surest in each overlapping group, surest first."""
    boxes = np.reshape(squares, (-1, 3)) @ TO_CORNER_AND_SIDES
    return list(cv2.dnn.NMSBoxes(boxes.tolist(), np.ravel(scores).tolist(), 0, SAME_FACE_OVERLAP))


def _cut(image: Image, x: float, y: float, scale: float, window: tuple[int, int]) -> Image:
    """A window of this width and height, centred on x and y. The edges run on outwards."""
    reach_x, reach_y = (side / 2 / scale + 1 for side in window)
    left, top = max(0, int(x - reach_x)), max(0, int(y - reach_y))
    part = image[top : max(0, math.ceil(y + reach_y)), left : max(0, math.ceil(x + reach_x))]
    if not part.size:
        return np.zeros((window[1], window[0], 3), np.uint8)
    x, y = x - left, y - top
    # A warp does not smooth, and smoothing is several times quicker by halves than by any ratio.
    while scale < 0.6 and min(part.shape[:2]) > 1:
        even = part[: part.shape[0] // 2 * 2, : part.shape[1] // 2 * 2]
        part = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        x, y, scale = x / 2, y / 2, scale * 2
    shift = [(side - 1) / 2 - (at - 0.5) * scale for side, at in zip(window, (x, y), strict=True)]
    warp = np.array([[scale, 0, shift[0]], [0, scale, shift[1]]])
    return np.asarray(cv2.warpAffine(part, warp, window, borderMode=cv2.BORDER_REPLICATE), np.uint8)
