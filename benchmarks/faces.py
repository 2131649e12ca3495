"""Faces found, false faces and the time for a VGA frame, beside the network used as published."""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from companiond_models.catalogue import FACE_DETECTOR
from companiond_models.faces import FaceDetector, Image
from companiond_models.faces_network import SIDE, Network

Box = tuple[float, float, float, float]
Photos = list[tuple[Image, list[Box]]]
Finder = Callable[[Image], list[Box]]
VGA = 640, 480
FACE_M, FOCAL_PX = 0.16, 453  # a VGA frame that is 70.4 degrees across


def as_published() -> Finder:
    """The baseline: one pass over a padded square, keeping scores above a half."""
    network = Network(FACE_DETECTOR.locate())

    def find(image: Image) -> list[Box]:
        scale = SIDE / max(image.shape)
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        top, left = ((SIDE - side) // 2 for side in small.shape[:2])
        square = cv2.warpAffine(small, np.array([[1.0, 0, left], [0, 1, top]]), (SIDE, SIDE))
        squares, scores = network.run(square, 0.5)
        boxes = [
            (x - size / 2, y - size / 2, size, size)
            for x, y, size in ((squares - [left, top, 0]) / scale).tolist()
        ]
        return [boxes[index] for index in cv2.dnn.NMSBoxes(boxes, scores.tolist(), 0, 0.3)]

    return find


def manifest(folder: Path) -> Iterator[dict]:
    return map(json.loads, (folder / "manifest.jsonl").read_text().splitlines())


def labelled(folder: Path, source: str) -> Photos:
    rows = [row for row in manifest(folder) if row["source"] == source]
    return [(cv2.imread(str(folder / row["path"])), row["boxes"]) for row in rows]


def without_people(folder: Path) -> Photos:
    rows = [row for row in manifest(folder) if row["objects"]]
    empty = [row for row in rows if all(each["label"] != "person" for each in row["objects"])]
    return [(cv2.imread(str(folder / row["path"])), []) for row in empty]


def moved_away(photos: Photos, metres: float) -> Photos:
    """Each one-face photo, shrunk into a grey VGA frame until its face looks that far away."""
    frames = []
    for image, ((x, y, width, height),) in photos:
        scale = FOCAL_PX * FACE_M / metres / width
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        left, top = (VGA[0] - small.shape[1]) // 2, (VGA[1] - small.shape[0]) // 2
        shift = np.array([[1.0, 0, left], [0, 1, top]])
        frame = cv2.warpAffine(small, shift, VGA, borderValue=(128, 128, 128))
        frames.append((frame, [(x * scale + left, y * scale + top, width * scale, height * scale)]))
    return frames


def score(find: Finder, photos: Photos) -> dict[str, int]:
    """A face is found by a box whose centre is in it. Each box counts for one face at most."""
    found = false = 0
    for image, truth in photos:
        left = list(truth)
        for x, y, width, height in find(image):
            x, y = x + width / 2, y + height / 2
            hits = [t for t in left if t[0] <= x <= t[0] + t[2] and t[1] <= y <= t[1] + t[3]]
            if hits:
                left.remove(min(hits, key=lambda box: box[2]))
            found, false = found + bool(hits), false + (not hits)
    faces = sum(len(truth) for _, truth in photos)
    return {"photos": len(photos), "faces": faces, "found": found, "false": false}


def milliseconds(work: Callable[[Image], object], frames: list[Image]) -> dict[str, float]:
    took = []
    for frame in frames[:5] + frames * 3:
        began = time.perf_counter()
        work(frame)
        took.append(1000 * (time.perf_counter() - began))
    median, p95 = np.percentile(took[5:], [50, 95]).round(2)
    return {"median_ms": median, "p95_ms": p95}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    data = parser.parse_args().shared / "data"
    sets = {name: labelled(data / "faces", name) for name in ("fddb", "drone", "hagrid", "coco")}
    frames = [cv2.resize(image, VGA) for photos in sets.values() for image, _ in photos]
    sets |= {f"hagrid at {m} m": moved_away(sets["hagrid"], m) for m in (2, 3, 4, 5)}
    sets["scenes without people"] = without_people(data / "scenes")
    detector = FaceDetector(FACE_DETECTOR.locate())
    finders: dict[str, Finder] = {
        "companiond": lambda image: [face.box(image) for face in detector.find(image)],
        "as published": as_published(),
    }
    for name, find in finders.items():
        for title, photos in sets.items():
            print(json.dumps({"detector": name, "set": title, **score(find, photos)}))
        print(json.dumps({"detector": name, "set": "VGA", **milliseconds(find, frames)}))
    frame = sets["drone"][0][0]
    face = detector.find(frame)[0]
    close_up = milliseconds(lambda image: detector.find_near(image, face), [frame] * 100)
    print(json.dumps({"detector": "companiond", "set": "a known face", **close_up}))


if __name__ == "__main__":
    main()
