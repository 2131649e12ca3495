import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import faces as benchmark
from companiond.hal.simulated_view import Person, Room
from companiond_models.errors import ModelMissingError
from companiond_models.faces import Face, FaceDetector
from companiond_models.faces_network import FILE
from tests.faces import face_model

FIELD = math.radians(70.4)


@pytest.fixture(scope="module")
def detector():
    return FaceDetector(face_model())


@pytest.mark.parametrize("size", [(640, 480), (320, 240), (1920, 1080), (480, 640), (4001, 3001)])
@pytest.mark.parametrize("metres", [0.6, 3])
def test_a_face_is_found_where_it_is(detector, size, metres):
    focal = max(size) / 2 / math.tan(FIELD / 2)  # the same lens, also when it is on its side
    across = 2 * math.atan(size[0] / 2 / focal)
    (face,) = detector.find(Room([Person(0.3, 0, metres)]).view(0, 0, across, *size))
    expected = Face(size[0] / 2 - focal * math.tan(0.3), size[1] / 2, 0.17 * focal / metres)
    assert expected.offset(face) < 0.2
    assert face.size == pytest.approx(expected.size, rel=0.3)


def test_a_known_face_is_found_again_only_near_its_place(detector):
    room = Room([Person(0, 0)])
    (face,) = detector.find(room.view(0, 0, FIELD))
    assert detector.find_near(room.view(0.05, 0, FIELD), face).x - face.x == pytest.approx(
        23, abs=4
    )
    assert detector.find_near(room.view(0.4, 0, FIELD), face) is None
    assert detector.find_near(room.view(0, 0, FIELD, 16, 12), face) is None


@settings(max_examples=25)
@given(*[st.sampled_from([1, 2, 3, 31, 193, 5000])] * 2, st.sampled_from([0, 255]))
def test_a_blank_picture_of_any_shape_has_no_face(detector, width, height, shade):
    assert detector.find(np.full((height, width, 3), shade, np.uint8)) == []


def test_a_box_ends_at_the_edge():
    assert Face(10, 95, 40).box(np.zeros((100, 200, 3), np.uint8)) == (0, 75, 30, 25)


def test_a_damaged_model_names_the_remedy(tmp_path):
    (tmp_path / FILE).write_bytes(b"no model" * 100)
    with pytest.raises(ModelMissingError, match="companiond models fetch"):
        FaceDetector(tmp_path)


def test_real_faces_near_and_far_are_found_and_few_false_ones(detector, shared):
    def score(photos):
        return benchmark.score(lambda image: [f.box(image) for f in detector.find(image)], photos)

    fddb, hagrid, coco = (
        benchmark.labelled(shared / "data/faces", name) for name in ("fddb", "hagrid", "coco")
    )
    for photos in (fddb, benchmark.moved_away(hagrid, metres=3), coco):
        result = score(photos)
        assert result["found"] >= 0.9 * result["faces"]
        assert result["false"] <= 0.1 * result["photos"]


def test_a_face_that_fills_the_picture_is_found(detector, shared):
    photos = benchmark.labelled(shared / "data/faces", "hagrid")
    crops = [image[y : y + h, x : x + w] for image, ((x, y, w, h),) in photos]
    found = [detector.find(cv2.resize(crop, (400, 400))) for crop in crops]
    assert sum(map(bool, found)) >= 0.8 * len(crops)
