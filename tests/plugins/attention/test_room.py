from hypothesis import given
from hypothesis import strategies as st

from companiond_plugins.attention.room import Mood, Room


def turns(talk_s, gap_s, count):
    return st.lists(st.tuples(st.floats(*talk_s), st.floats(*gap_s)), min_size=count, max_size=99)


def play(room, script, after_each=lambda: None):
    moods, now = [], 0.0
    for talk_s, gap_s in script:
        moods.append(room.mood(now, talk_s))
        room.heard(now, now + talk_s, talk_s)
        after_each()
        now += talk_s + gap_s
    return moods, now


@given(turns((0.2, 70), (4.6, 60), 1))
def test_someone_who_hears_each_answer_out_is_never_doubted(script):
    room = Room()
    moods, _ = play(room, script, room.listened)
    assert set(moods) == {Mood.QUIET}


@given(turns((2, 20), (0, 2), 50))
def test_unbroken_talk_is_doubted_after_three_turns_and_then_taken_for_background(script):
    moods, _ = play(Room(), script)
    assert Mood.QUIET not in moods[3:]
    assert set(moods[45:]) == {Mood.BACKGROUND}


@given(turns((0, 90), (0, 10), 1))
def test_half_a_minute_of_silence_makes_any_room_quiet(script):
    room = Room()
    _, now = play(room, script)
    assert room.mood(now + 30, talk_s=60) is Mood.QUIET


def test_a_dramatic_pause_does_not_switch_the_television_off():
    moods, _ = play(Room(), [(3, 0.5)] * 40 + [(3, 15)] + [(3, 0.5)] * 3)
    assert set(moods[-4:]) == {Mood.BACKGROUND}
