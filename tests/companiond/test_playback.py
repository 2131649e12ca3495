import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from companiond.hal.playback import EchoReference, Playback


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 40)), max_size=8))
def test_pausing_never_loses_sound(pauses):
    playback = Playback()
    playback.play(np.repeat(np.arange(1, 101, dtype="f") / 100, 160), 16_000)
    heard = []
    for paused, blocks in [*pauses, (False, 200)]:
        playback.set_paused(paused)
        heard += [pair[0].max() for _ in range(blocks) if (pair := playback.next_block())]
    assert {round(100 * float(level)) for level in heard} >= set(range(1, 101))
    assert playback.clear() == 1.0


def test_the_echo_reference_sheds_a_standing_backlog():
    reference = EchoReference()
    for index in range(200):
        reference.add(index)
        if index >= 60:  # the microphone opened late
            taken = reference.take()
    assert taken >= 198
