import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companiond_plugins.face_tracking.gaze import AHEAD, Direction, View
from companiond_plugins.face_tracking.people import STEADY, People, Sighting


def face(*yaws, size=0.12, score=0.9):
    return Sighting([Direction(yaw, 0) for yaw in yaws], size, score)


def watch(pictures):
    """Ten pictures a second. Returns the index of the face followed in each."""
    people = People()
    return [people.update(n / 10, picture, AHEAD) for n, picture in enumerate(pictures)], people


def test_a_flicker_or_a_lookalike_is_nobody():
    assert set(watch(([[face(0)]] + [[]] * 12) * 5)[0]) == {None}
    assert set(watch([[face(0, score=0.55)]] * 50)[0]) == {None}


def test_the_nearest_is_chosen_and_kept_when_a_nearer_one_comes():
    far, near, nearer = face(-0.3, size=0.06), face(0.1), face(0.5, size=0.3)
    assert watch([[far, near]] * 5 + [[nearer, far, near]] * 100)[0][4:] == [1] + [2] * 100


def test_a_neighbour_is_followed_only_once_the_first_has_been_gone_a_while():
    first, neighbour = face(0, size=0.13), face(0.2)
    both, hidden = [[first, neighbour]] * 5, [[neighbour]] * 20
    assert watch(both + hidden + both)[0][5:] == [None] * 20 + [0] * 5
    assert watch(both + hidden * 2)[1].followed.direction.yaw == pytest.approx(0.2, abs=0.02)


def test_someone_walking_behind_does_not_take_the_gaze_along():
    walk = [[face(0.6 - 0.03 * n, size=0.08), face(0, size=0.14)] for n in range(40)]
    assert set(watch(walk)[0][2:]) == {1}


def test_a_face_that_leaps_is_followed_at_once():
    assert watch([[face(0)]] * 5 + [[face(0.5)]] * 3)[0][-1] == 0


def test_two_like_faces_are_not_swapped_in_mid_turn():
    # The head turned by just their distance apart, so each picture allows either at 0.3.
    still = [[face(0.3, size=0.121), face(0, size=0.119)]] * 5
    turning = [[face(0, 0.15, 0.3, size=0.121), face(0.3, 0.45, 0.6, size=0.119)]] * 3
    followed, people = watch(still + turning)
    assert followed[-1] == 1 and len(people.known) == 2


@given(st.lists(st.tuples(st.floats(0, 0.5), st.floats(0, 0.5)), min_size=3, max_size=20))
def test_the_gaze_never_passes_a_still_face_however_unsure_the_pictures(doubts):
    people = People()
    for n, (less, more) in enumerate(doubts):
        people.update(n / 10, [face(0.4 - less, 0.4, 0.4 + more)], AHEAD)
        assert all(each.direction.yaw <= 0.4 + STEADY for each in people.known)


def test_a_pixel_is_turned_into_head_angles():
    view = View(640, 480, math.pi / 2, [AHEAD, Direction(1, 0.5)])
    assert view.directions(0, 240)[0] == pytest.approx((math.pi / 4, 0))
    assert view.directions(320, 240 - 320 * math.tan(0.2))[1] == pytest.approx((1, 0.7))
