import math

import numpy as np
import pytest

from companiond.hal.simulated_view import Person, Room

FIELD = 1.0
FOCAL = 320 / math.tan(FIELD / 2)


def person_pixels(person, yaw, pitch):
    drawn, empty = (Room(people).view(yaw, pitch, FIELD) for people in ([person], []))
    return np.argwhere((drawn != empty).any(axis=2))


@pytest.mark.parametrize(("yaw", "pitch"), [(0.2, 0), (-0.2, 0), (0, 0.2), (0, -0.2)])
def test_turning_left_or_up_moves_the_picture_right_or_down(yaw, pitch):
    person = Person(0, 0, 3)
    down, right = person_pixels(person, yaw, pitch).mean(0) - person_pixels(person, 0, 0).mean(0)
    assert (right, down) == pytest.approx((FOCAL * math.tan(yaw), FOCAL * math.tan(pitch)), abs=5)


@pytest.mark.parametrize("yaw", [1, math.pi / 2, math.pi, -2])
def test_someone_beside_or_behind_is_not_seen(yaw):
    assert not len(person_pixels(Person(yaw, 0), 0, 0))
    assert len(person_pixels(Person(yaw, 0), yaw, 0))
